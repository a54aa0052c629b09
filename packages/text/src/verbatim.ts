// Finds what a translation should carry over unchanged: URLs, e-mail addresses, placeholders, tags and numbers.

import { type Span, spanOf } from './span.ts';

export type VerbatimKind = 'url' | 'email' | 'placeholder' | 'tag' | 'number';

export interface Verbatim extends Span {
  kind: VerbatimKind;
}

// Every repeat that can fail is bounded, so that the search takes linear time on any line.
const PATTERNS: Record<VerbatimKind, RegExp[]> = {
  url: [/(?<![a-zA-Z0-9])(?:[a-zA-Z][a-zA-Z0-9+]{1,15}:\/\/|www\.|mailto:)[^\s<>"«»“”„।　-〿！-／]+/u],
  email: [
    /(?<![\p{L}\p{M}\p{N}._%+-])[\p{L}\p{M}\p{N}._%+-]{1,64}@(?:[\p{L}\p{M}\p{N}-]{1,63}\.){1,8}\p{L}[\p{L}\p{M}]+/u,
  ],
  placeholder: [
    /\{\{[^{}]{1,80}\}\}/u,
    /[$%#]?\{(?:[^{}\s][^{}\s,]{0,60}(?:, ?[\w:.#]{1,20}){0,2})?\}/u,
    // printf and its kin. After a digit, % is a percentage; before more letters, it is part of a word.
    /(?<!\p{N})%(?:\d{1,2}\$|\(\w{1,40}\))?[-+0#]?\d{0,2}(?:\.\d{1,2})?l{0,2}[sdifuxXeEgc@](?![\p{L}\p{N}])/u,
    /(?<!\p{N})%(?:[A-Za-z_]\w{0,40}%|\d{1,2}(?!\d))/u,
    /(?<![\p{L}\p{N}])\$[A-Za-z_]\w*/u,
  ],
  tag: [
    /<\/?[A-Za-z0-9][\w:.-]{0,40}(?:\s[\w:-]{1,40}=[^<>]{1,400})?\s?\/?>/u,
    /&(?:[a-zA-Z]{2,10}|#x?[\da-fA-F]{1,7});/u,
  ],
  number: [/\p{Nd}{1,3}(?:[ \u00a0\u202f\u2009]\p{Nd}{3}(?!\p{Nd}))+(?:[.,]\p{Nd}+)?/u, /\p{Nd}+(?:[.,:/'’]\p{Nd}+)*/u],
};

const KINDS = Object.keys(PATTERNS) as VerbatimKind[];
const ANY = new RegExp(
  KINDS.map((kind) => `(${PATTERNS[kind].map(({ source }) => source).join('|')})`).join('|'),
  'gu',
);
/** Every pattern needs one of these, and most sentences have none. */
const SIGNS = /[\p{Nd}:@{%$<&]|www\./u;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** In order and without overlaps: a number inside a URL belongs to the URL. */
export function findVerbatim(text: string): Verbatim[] {
  if (!SIGNS.test(text)) return [];
  return Array.from(text.matchAll(ANY), (match) => {
    const kind = KINDS.find((_, group) => match[group + 1] !== undefined)!;
    const length = kind === 'url' ? urlLength(match[0]) : match[0].length;
    return { kind, ...spanOf(text, match.index, match.index + length) };
  });
}

/** Leaves out the sentence's punctuation after a URL, and closing brackets that the URL did not open. */
function urlLength(url: string): number {
  const depths = new Map<string, number>();
  let length = 0;
  for (let at = 0; at < url.length; at++) {
    const character = url[at]!;
    const opener = OPENER_OF[character];
    const depth = (depths.get(opener ?? character) ?? 0) + (opener ? -1 : 1);
    if (depth < 0) continue;
    depths.set(opener ?? character, depth);
    if (!".,;:!?'’…".includes(character)) length = at + 1;
  }
  return length;
}
