// A back-off n-gram model as a trie of flat arrays, and the counting of a corpus into one.

import { ModelError } from '@foreword/core';
import { histogram, type Rows, rowCount, rowOf, sortedBy } from '../data/rows.ts';

/** The first three symbols of every model. */
export const [UNKNOWN, BEGIN, END] = [0, 1, 2];
export const MARKERS = ['<unk>', '<s>', '</s>'];
export const MAX_ORDER = 8;

/**
 * The n-grams of one length, sorted by context and then by symbol. Level 0 has every symbol, in order.
 * An n-gram's context (all but its last symbol) and suffix (all but its first) are indices into the level before.
 */
export interface Level {
  contexts: Int32Array;
  suffixes: Int32Array;
  symbols: Int32Array;
}

export interface CountedLevel extends Level {
  counts: Int32Array;
}

/** Natural logarithms. */
export interface ScoredLevel extends Level {
  logProbabilities: Float32Array;
  backoffs: Float32Array;
}

export function firstLevel(size: number): Level {
  const symbols = new Int32Array(size).map((_, symbol) => symbol);
  return { contexts: new Int32Array(size), suffixes: new Int32Array(size), symbols };
}

/** For each n-gram of `level`, how many in `next` continue it. */
export function childCounts(level: Level, next: Level | undefined): Int32Array {
  return histogram(next?.contexts ?? new Int32Array(), level.symbols.length);
}

export function assertIntact(holds: boolean): void {
  if (!holds) throw new ModelError('A language model is damaged: its tables do not fit together.');
}

/** Counts by sorting, in linear time. The sentences hold symbols below `size`, and no `BEGIN` or `END`. */
export function countNgrams(sentences: Rows, size: number, order: number): CountedLevel[] {
  const text = new Int32Array(sentences.ids.length + 2 * rowCount(sentences));
  for (let row = 0, at = 0; row < rowCount(sentences); row++) {
    const sentence = rowOf(sentences, row);
    text[at] = BEGIN;
    text.set(sentence, at + 1);
    at += sentence.length + 2;
    text[at - 1] = END;
  }
  const levels: CountedLevel[] = [{ ...firstLevel(size), counts: histogram(text, size) }];
  const bySymbol = sortedBy(
    text.map((_, at) => at),
    text,
    size,
  );
  // The n-gram of the last level that ends at each place, or -1 if it would start before its sentence.
  let ending = text;
  while (levels.length < order) {
    const shorter = ending;
    const contextAt = text.map((symbol, at) => (symbol === BEGIN ? -1 : shorter[at - 1]!));
    const places = sortedBy(
      bySymbol.filter((at) => contextAt[at]! >= 0),
      contextAt,
      levels.at(-1)!.symbols.length,
    );
    const [firsts, counts] = [new Int32Array(places.length), new Int32Array(places.length)];
    ending = new Int32Array(text.length).fill(-1);
    let ngrams = 0;
    for (let index = 0; index < places.length; index++) {
      const [at, before] = [places[index]!, places[Math.max(0, index - 1)]!];
      if (index === 0 || contextAt[at] !== contextAt[before] || text[at] !== text[before]) firsts[ngrams++] = at;
      counts[ngrams - 1]!++;
      ending[at] = ngrams - 1;
    }
    if (ngrams === 0) break;
    const pick = (values: Int32Array) => firsts.subarray(0, ngrams).map((at) => values[at]!);
    const level = { contexts: pick(contextAt), suffixes: pick(shorter), symbols: pick(text) };
    levels.push({ ...level, counts: counts.slice(0, ngrams) });
  }
  return levels;
}

/** The n-grams at `chosen[n]` of each level, in that order. They must include their own contexts and suffixes. */
export function selectNgrams(levels: ScoredLevel[], chosen: (level: number, newIndices: Int32Array) => Int32Array) {
  let newIndices = new Int32Array(1);
  return levels.map((level, n): ScoredLevel => {
    const kept = chosen(n, newIndices);
    const shorter = newIndices;
    newIndices = new Int32Array(level.symbols.length);
    for (let index = 0; index < kept.length; index++) newIndices[kept[index]!] = index;
    const floats = (values: Float32Array) => new Float32Array(kept.length).map((_, index) => values[kept[index]!]!);
    return {
      contexts: kept.map((ngram) => shorter[level.contexts[ngram]!]!),
      suffixes: kept.map((ngram) => shorter[level.suffixes[ngram]!]!),
      symbols: kept.map((ngram) => level.symbols[ngram]!),
      logProbabilities: floats(level.logProbabilities),
      backoffs: floats(level.backoffs),
    };
  });
}
