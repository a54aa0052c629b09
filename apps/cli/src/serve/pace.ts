// How much of a model's work to run as one piece. Larger pieces are more efficient, and keep others waiting longer.

import { BATCH_INPUTS } from '../outcomes.ts';

/** The aim for the longest stretch in which a piece cannot pause, such as a Transformer's encoder. */
const STRETCH_MS = 150;
/** Some eight sentences. With fewer, a step is spent on reading the weights. */
const LEAST_SIZE = 1000;
/** A plugin tokenises a batch in one go, and no request is read meanwhile. */
export const MOST_SIZE = 32_768;
/** What even an empty input costs, in characters. */
const OVERHEAD = 8;

export const sizeOf = (characters: number): number => characters + OVERHEAD;

export class Pace {
  /** The most that a piece may have, unless it is a single item. */
  size = LEAST_SIZE;
  /** The model has been seen to cut its calls into pieces, so it can be given large ones. */
  cutsPieces = false;

  learn(size: number, longestStretchMs: number): void {
    // Small pieces are mostly fixed costs, which say nothing about large ones.
    if (2 * size < this.size) return;
    const fitting = (size * STRETCH_MS) / longestStretchMs;
    this.size = Math.max(LEAST_SIZE, Math.min(fitting, 2 * this.size, MOST_SIZE));
  }
}

/** How many of `sizes` from `start` on make up a piece: at least one. */
export function countFitting(sizes: readonly number[], start: number, most: number): number {
  let count = 1;
  for (let total = sizes[start]!; start + count < sizes.length && count < BATCH_INPUTS; count++) {
    total += sizes[start + count]!;
    if (total > most) break;
  }
  return count;
}
