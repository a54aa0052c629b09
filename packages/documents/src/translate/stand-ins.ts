// Hides what the translation layer would not know to copy: tags that stand for words, and the syntax of programs.
// Each becomes a placeholder such as `{1}`, which the layer shows to the model as a name or as a number.

import { findVerbatim, ICU_SELECTOR, type InlineTag } from '@foreword/text';
import type { Segment } from '../format.ts';
import { DIRECTIVE, directivesOf, takesArgument } from '../printf.ts';

const MARKER = /<\d+\/>/;
/** None of these takes in a directive, whose place has to be known. */
const SYNTAX = [
  // Templates, i18next's nesting, Vue's links, and extensions' `$NAME$`.
  /\{\{.{1,200}?\}\}\}?|\{%.{1,200}?%\}|[$%#]?\{[^{}\s%][^{}%]{0,80}\}|\$t\([^()%]{1,200}\)|@(?:\.\w+)?:[\w.]*\w|\$\w{1,40}\$|\$\d(?![\d.,])/,
  // What site generators add to Markdown.
  /^!!! \w+|:::+\w*|\[!\w+\]|\[\[[^\][%]{1,200}\]\]|(?<![\w:]):[a-z][a-z_]{1,30}:(?!\w)|\$[^\s$\d%](?:[^$%]{0,200}[^\s$%])?\$/,
  // A quoted command that has an option, and a setting such as `core.autoCrlf`.
  /(?<=(?<!\w)["'“‘])[a-z][\w ./<>-]{0,80} --?[a-z][\w =./<>-]{0,80}(?=["'”’](?!\w))|\b[a-z]{1,40}(?:\.\w{1,40}){0,4}\.[a-z]{1,40}[A-Z]\w*/,
  // A command's options.
  /(?<![^\s[(|'"“‘])(?:--(?:\[no-\])?[a-z][\w-]*(?:\[=[^\]\s%]+\]|=[^\s,)\]%]*[^\s,.)\]%])?|-[a-zA-Z](?![\w-]))/,
];
const ANY = new RegExp([MARKER, ...SYNTAX, DIRECTIVE].map(({ source }) => source).join('|'), 'g');
const IS_DIRECTIVE = new RegExp(`^${DIRECTIVE.source}$`);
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
}

/** In a plural's form, the count is `{n}`. */
export const COUNT = '{n}';

export function withStandIns({ source, tags, count, printf }: Segment): { text: string; hidden: Hidden[] } {
  const words = new Map(
    tags.flatMap((tag): [string, InlineTag][] => (tag.text === undefined ? [] : [[tag.marker, tag]])),
  );
  const selector = ICU_SELECTOR.exec(source)?.[0];
  const verbatim = new Map(findVerbatim(source).map((span) => [span.start, span]));
  const addresses = [...verbatim.values()].filter(({ kind }) => kind === 'url');
  const isUnnumbered = (text: string) => IS_DIRECTIVE.test(text) && takesArgument(text) && !/^%(?:\d+\$|\()/.test(text);
  const mayReorder = directivesOf(source).filter(isUnnumbered).length > 1;

  const found = Array.from(source.matchAll(selector ? new RegExp(MARKER, 'g') : ANY), ({ 0: text, index }) => ({
    text,
    index,
  })).filter(({ text, index }) => {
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
    if (!counted && !isOrdered && verbatim.get(piece.index)?.text === piece.text && !words.has(piece.text)) continue;
    const shown = words.get(piece.text)?.text ?? piece.text;
    // The layer takes a bare number for a count only before a plural, and a `name` never.
    const kind = isCount(shown) ? 'num' : /^(?:$|[%{$])/.test(shown) ? '' : 'name';
    do number++;
    while (source.includes(`${number}}`));
    const standIn =
      piece === counted ? COUNT : variable && !source.includes(variable) ? variable : `{${kind}${number}}`;
    hidden.push({ standIn, original: piece.text, shown: shown || piece.text, isOrdered });
    text += source.slice(from, piece.index) + standIn;
    from = piece.index + piece.text.length;
  }
  return { text: text + source.slice(from), hidden };
}
