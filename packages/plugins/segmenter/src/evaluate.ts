// Scores a segmenter on punctuated text that it is given without its punctuation.

import { type Corpus, ForewordError, type Metrics } from '@foreword/core';
import { findBeginnings, isSure } from './ends.ts';
import type { Network } from './network.ts';
import { type Passage, passagesOf } from './passages.ts';

const PASSAGE_UNITS = 500;

export async function readPassages(corpora: readonly Corpus[], language: string, signal: AbortSignal) {
  const passages: Passage[] = [];
  for await (const passage of passagesOf(corpora, language, PASSAGE_UNITS, signal)) passages.push(passage);
  if (passages.every(({ beginnings }) => beginnings.length === 0)) {
    throw new ForewordError('To score a segmenter, give it at least two sentences with their stops.');
  }
  return passages;
}

/** As a live stream decides: an end stands from the first time that the network is sure of it. */
export async function scoreSegmenter(
  network: Network,
  passages: readonly Passage[],
  threshold: number,
  signal?: AbortSignal,
): Promise<Metrics> {
  const runs = passages.map(({ keys }) => keys);
  const { beginnings } = await findBeginnings(network, runs, undefined, signal);
  let [right, found, wanted, waited] = [0, 0, 0, 0];
  for (const [at, passage] of passages.entries()) {
    const truth = new Set(passage.beginnings);
    wanted += truth.size;
    for (const [unit, probabilities] of beginnings[at]!.entries()) {
      const delay =
        1 + probabilities.findIndex((_, heard) => isSure(probabilities.slice(0, heard + 1), network, threshold));
      if (unit === 0 || delay === 0) continue;
      found++;
      if (truth.has(unit)) [right, waited] = [right + 1, waited + delay];
    }
  }
  return {
    precision: (100 * right) / Math.max(1, found),
    recall: (100 * right) / wanted,
    f1: (200 * right) / (found + wanted),
    delay: waited / Math.max(1, right),
    ends: wanted,
  };
}
