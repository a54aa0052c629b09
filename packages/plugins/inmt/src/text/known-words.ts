// The words that a model met in training, so that a name that it never met can be carried over and not guessed at.
// A Bloom filter of fixed size: a very large corpus fills it, and its model has learnt to copy names by then.

import type { Span } from '@foreword/text';

export const KNOWN_WORDS_BYTES = 2 ** 15;
/** Words count as known by their first letters, so that a new inflection or compound is still translated. */
const STEM_LENGTH = 6;
const HASH_SEEDS = [0x811c9dc5, 0x9e3779b9, 0x7f4a7c15];
const LETTERS = /[\p{L}\p{M}]+/gu;
/** A name in another script has to be transliterated, not copied. */
const LATIN_NAME = /^(?=\p{Lu})\p{Script=Latin}{3,}$/u;

function bitsOf(word: string): number[] {
  const stem = [...word.normalize('NFC').toLowerCase().slice(0, STEM_LENGTH)];
  return HASH_SEEDS.map((seed) => {
    const hash = stem.reduce((mixed, letter) => Math.imul(mixed ^ letter.charCodeAt(0), 0x01000193), seed);
    return (Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 8) % (8 * KNOWN_WORDS_BYTES);
  });
}

export function addKnownWords(filter: Uint8Array, text: string): void {
  for (const bit of (text.match(LETTERS) ?? []).flatMap(bitsOf)) filter[bit >> 3]! |= 1 << (bit & 7);
}

export function unknownNames(filter: Uint8Array, text: string): Span[] {
  return [...text.matchAll(LETTERS)]
    .filter(
      ([word]) =>
        LATIN_NAME.test(word.normalize('NFC')) && bitsOf(word).some((bit) => !(filter[bit >> 3]! & (1 << (bit & 7)))),
    )
    .map(({ 0: word, index }) => ({ text: word, start: index, end: index + word.length }));
}
