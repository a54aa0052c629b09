// Turns punctuated corpora into passages of speech: sentence after sentence, with nothing to show where one ends.

import type { Corpus } from '@foreword/core';
import { splitSentences } from '@foreword/text';
import { unitsOf } from './units.ts';

export interface Passage {
  keys: string[];
  /** The places in `keys` at which a sentence begins, but for the first. */
  beginnings: number[];
}

/** Headings and the items of lists are not spoken as sentences. */
const HAS_STOP = /[.!?…।。！？]["'”’“»«」』)\]]*$/;

/** Each has at least `length` units, unless its corpus ends sooner. */
export async function* passagesOf(
  corpora: readonly Corpus[],
  language: string,
  length: number,
  signal: AbortSignal,
): AsyncGenerator<Passage> {
  for (const corpus of corpora) {
    let passage: Passage = { keys: [], beginnings: [] };
    for await (const line of corpus) {
      signal.throwIfAborted();
      for (const { text } of splitSentences(line, language)) {
        const units = HAS_STOP.test(text) ? unitsOf(text, language) : [];
        if (units.length > 0 && passage.keys.length > 0) passage.beginnings.push(passage.keys.length);
        for (const { key } of units) passage.keys.push(key);
        if (passage.keys.length < length) continue;
        yield passage;
        passage = { keys: [], beginnings: [] };
      }
    }
    if (passage.keys.length > 0) yield passage;
  }
}
