// Runs a network over many token sequences, in batches of similar lengths.

import { logSoftmax, Packing } from '@foreword/core';
import type { VerbNetwork } from './network.ts';

export interface Scored {
  /** [classes] */
  logProbabilities: Float32Array;
  /** [tokens, views], before the softmax. */
  attentionScores: Float32Array;
}

/** Fills a hardware GPU, and keeps every activation of the paper's largest model within one default binding. */
const BATCH_TOKENS = 8192;

export function packIds(sequences: readonly ArrayLike<number>[]): { ids: Uint32Array; packing: Packing } {
  const packing = new Packing(sequences.map(({ length }) => length));
  return { ids: packing.pack(new Uint32Array(packing.rows), (index, step) => sequences[index]![step]!), packing };
}

async function scoreBatch(network: VerbNetwork, sequences: readonly ArrayLike<number>[]): Promise<Scored[]> {
  const { classes, views } = network.shape;
  const { ids, packing } = packIds(sequences);
  const [logProbabilities, scores] = await network.parameters.gpu.scope(() => {
    const encoding = network.encode(ids, packing);
    return Promise.all([logSoftmax(network.classify(network.whole(encoding))).read(), encoding.scores.read()]);
  });
  return sequences.map(({ length }, index) => {
    const attentionScores = new Float32Array(length * views);
    for (let step = 0; step < length; step++) {
      const row = packing.row(index, step);
      for (let view = 0; view < views; view++) attentionScores[step * views + view] = scores[row * views + view]!;
    }
    return { logProbabilities: logProbabilities.subarray(index * classes, (index + 1) * classes), attentionScores };
  });
}

/** One result for each sequence, in order. No sequence may be empty. */
export async function scoreSequences(
  network: VerbNetwork,
  sequences: readonly ArrayLike<number>[],
  signal?: AbortSignal,
): Promise<Scored[]> {
  const batches: number[][] = [];
  let tokens = Number.POSITIVE_INFINITY;
  for (const index of [...sequences.keys()].sort((a, b) => sequences[a]!.length - sequences[b]!.length)) {
    tokens += sequences[index]!.length;
    if (tokens > BATCH_TOKENS) {
      batches.push([]);
      tokens = sequences[index]!.length;
    }
    batches.at(-1)!.push(index);
  }
  const results = new Array<Scored>(sequences.length);
  for (const batch of batches) {
    const scored = await scoreBatch(
      network,
      batch.map((index) => sequences[index]!),
    );
    signal?.throwIfAborted();
    for (const [position, index] of batch.entries()) results[index] = scored[position]!;
  }
  return results;
}

/** The indices of the `top` largest among the first `count` values, largest first. Ties go to the lower index. */
export function bestIndices(values: Float32Array, count: number, top: number): number[] {
  const best: number[] = [];
  for (let index = 0; index < count; index++) {
    let place = best.length;
    while (place > 0 && values[best[place - 1]!]! < values[index]!) place--;
    if (place >= top) continue;
    best.splice(place, 0, index);
    if (best.length > top) best.pop();
  }
  return best;
}
