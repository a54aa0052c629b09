// Hides what the translation layer would not know to copy: tags that stand for words, and the syntax of programs.
// Each becomes a placeholder such as `{1}`, which the layer shows to the model as a name or as a number.

import { findVerbatim, ICU_SELECTOR, type InlineTag } from '@foreword/text';
import type { Segment } from '../format.ts';
import { DIRECTIVE, takesArgument } from '../printf.ts';

const MARKER = /<\d+\/>/;
const SYMBOLS = '(?:(?:[A-Z][a-z]?){1,6}|[a-z])';
/** Such as H₂O, whose tags are inside one word. */
const FORMULA = new RegExp(`\\b${SYMBOLS}(?:${MARKER.source}${SYMBOLS}){1,12}\\b(?:${MARKER.source})?`, 'g');
const FIELD = '(?:[Yy]{2,4}|M{1,4}|[Dd]{1,4}|HH?|hh?|mm?|ss)';
/** `MM/DD/YYYY` and `MMM D, YYYY`, which a program may read. */
const DATE_PATTERN = new RegExp(
  `(?<![\\w'’])(?:(?:${FIELD},? ){1,3}[Yy]{4}|${FIELD}(?:[-/.:T]${FIELD}){1,5}|[Yy]{4})\\b`,
);
/** Python's and Rust's `{}` and `{:>5}`, which take the next argument. */
const EMPTY_BRACES = /(?<![{$#%])\{(?:[!:.[][^{}]{0,40})?\}/;
/** A template's condition, loop or block. The texts on its two sides may never be shown together. */
const CONTROL =
  /^\{%[-+~]?\s*(?:(?:if|el\w+|end\w*|for|empty|unless|case|when|block\w*|with|plural)\b|trans\W*$)|^\{\{~?\s*(?:[#/^]|else\b)/;
/** None of these takes in a directive, whose place has to be known. */
const SYNTAX = [
  // Templates, i18next's nesting, Vue's links, and extensions' `$NAME$`.
  /\{\{.{1,200}?\}\}\}?|\{%.{1,200}?%\}|[$%#]?\{[^{}\s%][^{}%]{0,80}\}|\$t\([^()%]{1,200}\)|@(?:\.\w+)?:[\w.]*\w|\$\w{1,40}\$|\$\d(?![\d.,])/,
  // What site generators add to Markdown.
  /\[!\w+\]|\[\[[^\][%]{1,200}\]\]|(?<![\w:]):[a-z][a-z_]{1,30}:(?!\w)|\$[^\s$\d%](?:[^$%]{0,200}[^\s$%])?\$/,
  // A quoted command that has an option, and a setting such as `core.autoCrlf`.
  /(?<=(?<!\w)["'“‘])[a-z][\w ./<>-]{0,80} --?[a-z][\w =./<>-]{0,80}(?=["'”’](?!\w))|\b[a-z]{1,40}(?:\.\w{1,40}){0,4}\.[a-z]{1,40}[A-Z]\w*/,
  // A command's options.
  /(?<![^\s[(|'"“‘])(?:--(?:\[no-\])?[a-z][\w-]*(?:\[=[^\]\s%]+\]|=[^\s,)\]%]*[^\s,.)\]%])?|-[a-zA-Z](?![\w-]))/,
];
const ANY = new RegExp(
  [MARKER, DATE_PATTERN, EMPTY_BRACES, ...SYNTAX, DIRECTIVE].map(({ source }) => source).join('|'),
  'g',
);
const IS_DIRECTIVE = new RegExp(`^${DIRECTIVE.source}$`);
const IS_EMPTY_BRACES = new RegExp(`^${EMPTY_BRACES.source}$`);
const NAMED_COUNT = /count|num|total|^\W*n\W*$/i;
const isCount = (text: string) =>
  /^%.*(?:[diu]|<PRI[diu]\w+>)$/.test(text) || (/^[%{$]/.test(text) && NAMED_COUNT.test(text));

export interface Hidden {
  standIn: string;
  original: string;
  /** What a reader is shown of it. */
  shown: string;
  /** It takes the next argument, so its place among such directives matters. */
  isOrdered: boolean;
  /** No sentence runs across it. */
  isWall: boolean;
}

/** In a plural's form, the count is `{n}`. */
export const COUNT = '{n}';

export function withStandIns({ source, tags, count, printf, braces }: Segment): { text: string; hidden: Hidden[] } {
  const words = new Map(
    tags.flatMap((tag): [string, InlineTag][] => (tag.text === undefined ? [] : [[tag.marker, tag]])),
  );
  const selector = ICU_SELECTOR.exec(source)?.[0];
  const verbatim = new Map(findVerbatim(source).map((span) => [span.start, span]));
  const addresses = [...verbatim.values()].filter(({ kind }) => kind === 'url');
  const isUnnumbered = (text: string) =>
    IS_DIRECTIVE.test(text)
      ? takesArgument(text) && !/^%(?:\d+\$|\()/.test(text)
      : (braces || !printf) && IS_EMPTY_BRACES.test(text);

  const matchesOf = (pattern: RegExp) =>
    Array.from(source.matchAll(pattern), ({ 0: text, index }) => ({ text, index }));
  const syntax = matchesOf(selector ? new RegExp(MARKER, 'g') : ANY).filter(({ text, index }) => {
    if (text.startsWith('<')) return words.has(text);
    // Unless the file says that it is a format string, `50%off`, `a % b` and `%PATH%` hold no directive.
    if (printf || !IS_DIRECTIVE.test(text)) return true;
    return (
      !text.includes(' ') &&
      !/\d/.test(source[index - 1] ?? '') &&
      !/\w/.test(source[index + text.length] ?? '') &&
      !addresses.some(({ start, end }) => start <= index && index < end)
    );
  });
  // Short words with a line break or a variable between them are no formula.
  const formulas = matchesOf(FORMULA).filter(
    ({ text, index }) =>
      !selector &&
      !tags.some(({ marker, breaks }) => breaks && text.includes(marker)) &&
      !syntax.some((own) => own.index < index + text.length && index < own.index + own.text.length),
  );
  const found = [...syntax, ...formulas].sort((a, b) => a.index - b.index);
  const mayReorder = found.filter(({ text }) => isUnnumbered(text)).length > 1;
  const counts = count === undefined || selector ? [] : found.filter(({ text }) => isCount(text));
  const counted = counts.find(({ text }) => NAMED_COUNT.test(text)) ?? counts[0];
  // The one variable of a plural whose variables are tags, as Angular's are, is its number.
  const isPluralOfTag =
    /plural/.test(selector ?? '') &&
    !source.includes('#') &&
    new Set(Array.from(words.values(), ({ text }) => text)).size === 1;
  const variable = isPluralOfTag ? `{${/[\p{L}\p{N}_.]+/u.exec(selector!)![0]}}` : undefined;

  const hidden: Hidden[] = [];
  let [text, from, number] = ['', 0, 0];
  for (const piece of found) {
    const isOrdered = mayReorder && isUnnumbered(piece.text);
    const isWall = CONTROL.test(piece.text);
    const isKnown = verbatim.get(piece.index)?.text === piece.text && !words.has(piece.text);
    if (isKnown && !counted && !isOrdered && !isWall) continue;
    const shown = words.get(piece.text)?.text ?? piece.text;
    // The layer takes a bare number for a count only before a plural, and a `name` never.
    const kind = isCount(shown) ? 'num' : /^(?:$|[%{$])/.test(shown) ? '' : 'name';
    do number++;
    while (source.includes(`${number}}`));
    const standIn =
      piece === counted ? COUNT : variable && !source.includes(variable) ? variable : `{${kind}${number}}`;
    hidden.push({ standIn, original: piece.text, shown: shown || piece.text, isOrdered, isWall });
    text += source.slice(from, piece.index) + standIn;
    from = piece.index + piece.text.length;
  }
  return { text: text + source.slice(from), hidden };
}
