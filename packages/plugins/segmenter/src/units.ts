// Reads text as the network does: as words, or as characters where there are no spaces, without case or punctuation.

import { writesSpaces } from '@foreword/text';

export interface Unit {
  key: string;
  end: number;
}

/** Punctuation that shows a sentence's structure. Not a mark inside a word or a number, or the dot of `3.` and `z.B.` */
export const MARK =
  /(?:(?<!\d|(?<!\p{L})\p{L})\.|[,;:!?…])(?![\p{LC}\p{N}/])|(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー])[,.!?]|[、。，！？]/gu;
const ENDING_LETTERS = 3;

export function unitsOf(text: string, language: string, offset = 0): Unit[] {
  const units: Unit[] = [];
  for (const { 0: found, index } of text.matchAll(writesSpaces(language) ? /\S+/g : /[a-z]+|[\d.,]+|\S\p{M}*/giu)) {
    const key = found
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]/gu, '')
      .replace(/\p{N}+/gu, '0');
    const end = offset + index + found.length;
    if (key !== '') units.push({ key, end });
    else if (units.length > 0) units.at(-1)!.end = end;
  }
  return units;
}

/** What else the network looks a unit up by: a word's ending, which shows its inflection, or two characters together. */
export function secondKey(keys: readonly string[], at: number, language: string): string {
  return `+${writesSpaces(language) ? keys[at]!.slice(-ENDING_LETTERS) : (keys[at - 1] ?? '^') + keys[at]}`;
}
