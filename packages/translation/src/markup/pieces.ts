// Finds all in a line that is not text to translate: tags, code, addresses, placeholders and escapes.

import { baseLanguage, findVerbatim, spanOf } from '@foreword/text';
import { decodeHTMLStrict } from 'entities/decode';
import { inOrder, Rewrite } from '../rewrite.ts';
import { SLOT } from '../slots.ts';
import { findCodeSpans, findEmphasis, findLinks } from './markdown.ts';
import type { Piece } from './piece.ts';
import { findTags, findTerminalCodes } from './tags.ts';

export const isMark = ({ role }: Piece): boolean => role === 'open' || role === 'close' || role === 'alone';

const AUTOLINK = /<(?:[a-z][a-z\d+.-]{1,31}:[^\s<>]{1,2000}|[^\s<>@]{1,64}@[^\s<>]{1,255})>/gi;
const ESCAPE = /&(?:[a-zA-Z][a-zA-Z\d]{1,31}|#\d{1,7}|#x[\da-fA-F]{1,6});|(?<![\w\\:])\\[*_`[\]]/g;
/** A tag that is written with entities is text about a tag. */
const ESCAPED_TAG = /&lt;\/?[A-Za-z][\w:.-]{0,40}\/?&gt;/g;
/** What only a number can fill: `%d`, `{n, number}`, `{fileCount}`. */
const COUNT =
  /^%.*[diuf]$|[,:] ?(?:number|[.,\d]*[dfn]\d*)\b|^\W*(?:n|nb|#|qty|num\w*|number\w*|total\w*|\w*count|amount|days|hours|minutes|seconds|size|percent)\W*$/i;
const NUMBERED = /^(?:%(?:\d+\$)?[s@]|%\d+|\{\d*\})$/;
/** After a placeholder that does not say what it holds, a plural shows that it is a count. */
const PLURAL: Record<string, RegExp> = {
  en: /^ (?:new |more |unread |selected )?(?!(?:is|was|has|does|as|its|his|this|us|says|needs|wants|requires|contains|exists|seems|likes)\b)[a-z]+(?:[^su]s|\(s\))(?![a-z])/,
  fr: /^ (?:nouveaux |nouvelles )?(?!(?:dans|vous|nous|les|des|sans|vers|sous|pas|plus|depuis|après|mais|aux)\s)\p{Ll}+[sx](?!\p{L})/u,
  es: /^ (?!(?:es|los|las|nos|les|más|tras)\s)\p{Ll}+s(?!\p{L})/u,
  de: /^ (?:neue |weitere )?\p{Lu}\p{Ll}+(?:en|e|er)(?!\p{L})/u,
};

/** In order, and without overlaps. */
export function findPieces(line: string, language: string): Piece[] {
  let pieces: Piece[] = [];
  let free = line;
  const claim = (found: Piece[]) => {
    if (found.length === 0) return;
    pieces = inOrder([...pieces, ...found]);
    free = new Rewrite(
      line,
      pieces.map((piece) => ({ ...piece, text: ' '.repeat(piece.text.length) })),
    ).text;
  };
  const matching = (pattern: RegExp, role: Piece['role']) =>
    Array.from(
      free.matchAll(pattern),
      ({ 0: text, index }): Piece => ({ ...spanOf(line, index, index + text.length), role }),
    );

  // Whichever starts first wins: a backtick in an attribute is no code, and a tag in code is no tag.
  const code = findCodeSpans(line);
  const tags = findTags(code.length > 0 ? withoutCode(line, code) : line).map((tag) =>
    Object.assign(tag, spanOf(line, tag.start, tag.end)),
  );
  claim([...code, ...matching(AUTOLINK, 'word'), ...tags, ...findTerminalCodes(line)]);
  claim([...matching(SLOT, 'word'), ...matching(ESCAPED_TAG, 'word')]);
  claim(findLinks(line, free));
  claim(
    findVerbatim(free).flatMap(({ kind, text, start }): Piece | [] => {
      if (kind === 'number' || kind === 'tag') return [];
      const span = spanOf(line, start, start + (kind === 'url' ? text.replace(/[*_~]+$/, '') : text).length);
      const isPlural = NUMBERED.test(text) && PLURAL[baseLanguage(language)]?.test(line.slice(span.end, span.end + 40));
      return { ...span, role: kind === 'placeholder' && (COUNT.test(text) || isPlural) ? 'count' : 'word' };
    }),
  );
  claim(
    matching(ESCAPE, 'escape').map((piece): Piece => {
      const means = piece.text.startsWith('\\') ? piece.text.slice(1) : decodeHTMLStrict(piece.text);
      // An entity of the document's own, such as `&product;`, is a name.
      return means === piece.text || means.search(SLOT) >= 0 ? { ...piece, role: 'word' } : { ...piece, means };
    }),
  );
  claim(findEmphasis(line, free));
  return withNestedPairs(pieces);
}

/** Code that starts outside any tag becomes spaces, so that the tags in it are not paired with those around it. */
function withoutCode(line: string, code: readonly Piece[]): string {
  const outside = code.filter(
    ({ start }) =>
      line.lastIndexOf('<', start) <= line.lastIndexOf('>', start) ||
      !/=\s*["'][^"']*$/.test(line.slice(Math.max(0, start - 200), start)),
  );
  return new Rewrite(
    line,
    outside.map((piece) => ({ ...piece, text: ' '.repeat(piece.text.length) })),
  ).text;
}

/** The marks of a pair that crosses another, or that has lost its partner, stand alone. */
function withNestedPairs(pieces: Piece[]): Piece[] {
  const open: Piece[] = [];
  const unpair = (piece: Piece) => Object.assign(piece, { role: 'alone', partner: undefined });
  const waiting = new Set<Piece>();
  for (const piece of pieces) {
    if (piece.role === 'open') waiting.add(piece) && open.push(piece);
    if (piece.role !== 'close') continue;
    if (!waiting.has(piece.partner!)) unpair(piece);
    else for (let last = open.pop()!; waiting.delete(last) && last !== piece.partner; last = open.pop()!) unpair(last);
  }
  open.forEach(unpair);
  return pieces;
}
