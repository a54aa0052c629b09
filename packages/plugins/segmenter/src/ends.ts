// Runs the network over runs of units, and reads from it how likely each unit is to begin a sentence.

import { batchesByLength, softmax } from '@foreword/core';
import type { Network } from './network.ts';

/** A long run is read in blocks, each with some units before it, so a growing text changes only its last block. */
const BLOCK = 64;
const CONTEXT = 32;
const BATCH_UNITS = 8192;

/** For each unit, the probability that it began a sentence after 1, 2, … units were heard from it on. */
export type Beginnings = number[][];
/** By its keys: for each unit of a block, the probability for the unit itself and for each one before it. */
export type Blocks = Map<string, number[][]>;

function blocksOf(keys: readonly string[]): { keys: string[]; skipped: number }[] {
  return Array.from({ length: Math.ceil(keys.length / BLOCK) }, (_, block) => {
    const from = Math.max(0, block * BLOCK - CONTEXT);
    return { keys: keys.slice(from, (block + 1) * BLOCK), skipped: block * BLOCK - from };
  });
}

async function read({ parameters, lookahead, logits: run }: Network, batch: string[][]): Promise<number[][][]> {
  const [patterns, packing] = await parameters.gpu.scope(() => {
    const { logits, packing } = run(batch);
    return Promise.all([softmax(logits).read(), packing]);
  });
  const classes = 2 ** lookahead;
  return batch.map((keys, at) =>
    keys.map((_, step) => {
      const sums = new Array<number>(lookahead).fill(0);
      const first = packing.row(at, step) * classes;
      for (let pattern = 1; pattern < classes; pattern++) {
        for (let back = 0; back < lookahead; back++)
          if ((pattern >> back) & 1) sums[back]! += patterns[first + pattern]!;
      }
      return sums;
    }),
  );
}

/** Reads only the blocks that are not `known`, and gives all that the runs have. */
export async function findBeginnings(
  network: Network,
  runs: readonly (readonly string[])[],
  known: Blocks = new Map(),
  signal?: AbortSignal,
): Promise<{ beginnings: Beginnings[]; blocks: Blocks }> {
  const cut = runs.map((keys) => blocksOf(keys).map((block) => ({ ...block, name: block.keys.join(' ') })));
  const wanted = new Map(cut.flat().map(({ name, keys }) => [name, keys]));
  const blocks: Blocks = new Map([...known].filter(([name]) => wanted.has(name)));
  const fresh = [...wanted].filter(([name]) => !blocks.has(name));
  for (const batch of batchesByLength(fresh, ([, keys]) => keys.length, BATCH_UNITS)) {
    const rows = await read(
      network,
      batch.map(([, keys]) => keys),
    );
    signal?.throwIfAborted();
    for (const [at, [name]] of batch.entries()) blocks.set(name, rows[at]!);
  }
  const beginnings = cut.map((own) => {
    const rows = own.flatMap(({ name, skipped }) => blocks.get(name)!.slice(skipped));
    return rows.map((_, unit) => rows.slice(unit, unit + network.lookahead).map((row, back) => row[back]!));
  });
  return { beginnings, blocks };
}

/** The fewer units have been heard after an end, the surer the network has to be. */
export function isSure(probabilities: readonly number[], { lookahead }: Network, threshold: number): boolean {
  return probabilities.at(-1)! >= 1 - ((1 - threshold) * probabilities.length) / lookahead;
}
