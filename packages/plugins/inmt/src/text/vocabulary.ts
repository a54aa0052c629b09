// What a model's subwords say about a text: which signs it needs in a plainer form, what it cannot read at all, and how
// a word is usually spelt.

import { type Span, type Subwords, spanOf } from '@foreword/text';
import type { Familiarity } from '@foreword/translation';
import type { Specification } from '../settings.ts';
import { unknownNames } from './known-words.ts';

/** A model that lacks a sign does better with the plain one than with a stand-in. OPUS-MT learnt from these. */
const PLAIN_SIGNS = new Map(
  Object.entries({
    "'": '’‘‚',
    '"': '“”„«»「」『』《》〈〉',
    '-': '‑–—−',
    '.': '。',
    ',': '、',
    '[': '【',
    ']': '】',
  }).flatMap(([plain, signs]) => Array.from(signs, (sign) => [sign, plain])),
);
const SIGN = new RegExp(`[${[...PLAIN_SIGNS.keys()].join('')}]`, 'g');
/** In a script with no spaces, a word's edges do not show, and all its other characters are still worth reading. */
const WORD_PART =
  /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{M}]/u;
/** Ids are in order of frequency, so by Zipf's law a subword's probability is about 1 in 8 times its id. */
const ZIPF = { offset: 100, factor: 8 };

/** The text with plain spaces, and plain signs where the model needs them. Offsets stay as they are. */
export function readable(text: string, subwords: Subwords): string {
  const lacks = (sign: string) => subwords.unknownSpans(sign).length > 0;
  return text
    .replace(/[\s\u0085]/g, ' ')
    .replace(SIGN, (sign) => (lacks(sign) && !lacks(PLAIN_SIGNS.get(sign)!) ? PLAIN_SIGNS.get(sign)! : sign));
}

/** Words with a character that the model lacks, and names that its training never showed it. */
export function unreadable(text: string, { source, knownWords }: Specification): Span[] {
  const unknown = source.unknownSpans(readable(text, source)).map(({ start, end }) => {
    while (WORD_PART.test(text[start]!) && WORD_PART.test(text[start - 1] ?? '')) start--;
    while (WORD_PART.test(text[end - 1]!) && WORD_PART.test(text[end] ?? '')) end++;
    return spanOf(text, start, end);
  });
  return [...unknown, ...(knownWords ? unknownNames(knownWords, text) : [])];
}

/** With `knownWords`, a word that training never showed is taken for a name, which is then copied. */
export function familiarityIn(subwords: Subwords, knownWords?: Uint8Array): Familiarity {
  return (word) => {
    const ids = subwords.encode(word);
    if (ids.includes(subwords.unknownId)) return Number.NEGATIVE_INFINITY;
    if (knownWords && /^.\p{Ll}+$/u.test(word) && unknownNames(knownWords, word).length > 0) return 0;
    return ids.reduce((sum, id) => sum - Math.log(ZIPF.factor * (id + ZIPF.offset)), 0);
  };
}
