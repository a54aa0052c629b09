// For predictors that work in batches.

import type { Predictor, Stream } from './contract.ts';

/** Batches of similar lengths, shortest first. A batch's lengths add up to at most `budget`, unless it has one item. */
export function batchesByLength<Item>(
  items: readonly Item[],
  lengthOf: (item: Item) => number,
  budget: number,
): Item[][] {
  const batches: Item[][] = [];
  let total = Number.POSITIVE_INFINITY;
  for (const item of items.toSorted((a, b) => lengthOf(a) - lengthOf(b))) {
    total += lengthOf(item);
    if (total > budget) {
      batches.push([]);
      total = lengthOf(item);
    }
    batches.at(-1)!.push(item);
  }
  return batches;
}

/** A stream whose every update is a batch of one. */
export function streamOf(predict: Predictor['predict']): Stream {
  return { update: async (input, options) => (await predict([input], options))[0]!, dispose() {} };
}
