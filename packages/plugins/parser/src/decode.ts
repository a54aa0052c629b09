// Finds the best structure that is head-final, has no crossing arcs, and uses exactly the slots that have a word.

import { chunkChoice, slotChoice } from './network/pairs.ts';

export interface StructureScores {
  /** For each chunk, the scores of its choices, in the order that pairs.ts gives. */
  arcs: readonly ArrayLike<number>[];
  /** For each slot, what having a word gains over [NPD]. Left out for a finished sentence. */
  slots?: ArrayLike<number>;
}

/** Best scores of spans [first, last], with the last chunk of each one's first part. */
class Chart {
  readonly scores: Float64Array;
  readonly splits: Int32Array;
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
    this.scores = new Float64Array(size * size).fill(Number.NEGATIVE_INFINITY);
    this.splits = new Int32Array(size * size);
  }

  score(first: number, last: number): number {
    return this.scores[first * this.#size + last]!;
  }

  split(first: number, last: number): number {
    return this.splits[first * this.#size + last]!;
  }

  offer(first: number, last: number, score: number, split: number): void {
    if (score <= this.score(first, last)) return;
    this.scores[first * this.#size + last] = score;
    this.splits[first * this.#size + last] = split;
  }
}

/**
 * Each chunk's head: a later chunk, -1, or `count + i` for the i-th head to come, nearest first. Exact, in O(n³).
 * A prefix is a row of groups, one for each head to come; a group is a row of trees whose roots share that head.
 */
export function decode({ arcs, slots }: StructureScores): number[] {
  const count = arcs.length;
  const [trees, groups, rows] = [new Chart(count), new Chart(count), new Chart(count)];
  for (let last = 0; last < count; last++) {
    const toSlot = (chunk: number) => arcs[chunk]![slotChoice(count, chunk, last)]!;
    trees.offer(last, last, 0, last);
    for (let first = last; first >= 0; first--) {
      for (let split = first; split < last; split++) {
        const left = trees.score(first, split);
        trees.offer(first, last, left + arcs[split]![chunkChoice(split, last)]! + trees.score(split + 1, last), split);
        if (slots) groups.offer(first, last, left + toSlot(split) + groups.score(split + 1, last), split);
      }
      if (!slots) continue;
      groups.offer(first, last, trees.score(first, last) + toSlot(last) + slots[last]!, last);
      rows.offer(0, last, (first > 0 ? rows.score(0, first - 1) : 0) + groups.score(first, last), first - 1);
    }
  }

  const heads = new Array<number>(count).fill(-1);
  function attach(first: number, last: number): void {
    for (let start = first; start < last; ) {
      const split = trees.split(start, last);
      heads[split] = last;
      attach(start, split);
      start = split + 1;
    }
  }
  if (!slots) attach(0, count - 1);
  for (let last = count - 1, rank = 0; slots && last >= 0; last = rows.split(0, last), rank++) {
    for (let start = rows.split(0, last) + 1; start <= last; ) {
      const root = groups.split(start, last);
      heads[root] = count + rank;
      attach(start, root);
      start = root + 1;
    }
  }
  return heads;
}

/** The chunks that depend on each head to come, in order. The last of each owns the slot. */
export function dependentsToCome(heads: readonly number[]): number[][] {
  const groups: number[][] = [];
  for (const [chunk, head] of heads.entries()) {
    if (head >= heads.length) groups[head - heads.length] = [...(groups[head - heads.length] ?? []), chunk];
  }
  return groups;
}
