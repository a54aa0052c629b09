// Runs a network over many token sequences, in batches of similar lengths.

import { batchesByLength, embed } from '@foreword/core';
import type { VerbNetwork } from './network.ts';

export interface Scored {
  /** [classes] */
  logProbabilities: Float32Array;
  /** [tokens, views], before the softmax. Empty for a model without attention. */
  attentionScores: Float32Array;
}

/** Fills a hardware GPU, and keeps every activation of the paper's largest model within one default binding. */
const BATCH_TOKENS = 8192;

/** One run of the network. It answers for `sequences[i]`, for each `i` of `members`: `ids`, or a prefix of them. */
interface Pass {
  ids: ArrayLike<number>;
  members: number[];
}

function startsWith(ids: ArrayLike<number>, prefix: ArrayLike<number>): boolean {
  for (let step = 0; step < prefix.length; step++) if (ids[step] !== prefix[step]) return false;
  return true;
}

/** Left to right, a sequence that the next one continues needs no pass of its own. */
function passesOver(sequences: readonly ArrayLike<number>[], leftToRight: boolean): Pass[] {
  const passes: Pass[] = [];
  for (const [index, ids] of sequences.entries()) {
    const last = passes.at(-1);
    if (leftToRight && last && startsWith(ids, last.ids)) {
      last.ids = ids;
      last.members.push(index);
    } else passes.push({ ids, members: [index] });
  }
  return passes;
}

/** One result for each sequence, in order. No sequence may be empty. */
export async function scoreSequences(
  network: VerbNetwork,
  sequences: readonly ArrayLike<number>[],
  signal?: AbortSignal,
): Promise<Scored[]> {
  const { classes, views, encoder } = network.shape;
  const batches = batchesByLength(passesOver(sequences, encoder === 'gru'), ({ ids }) => ids.length, BATCH_TOKENS);
  const results = new Array<Scored>(sequences.length);
  for (const batch of batches) {
    const asked = batch.flatMap(({ members }, pass) =>
      members.map((index) => ({ index, pass, length: sequences[index]!.length })),
    );
    const [logProbabilities, scores, packing] = await network.parameters.gpu.scope(() => {
      const encoding = network.read(batch.map((pass) => pass.ids));
      const { packing } = encoding;
      const lastRows = Uint32Array.from(asked, ({ pass, length }) => packing.row(pass, length - 1));
      const features = encoder === 'gru' ? embed(network.everyPrefix(encoding), lastRows) : network.whole(encoding);
      return Promise.all([network.logProbabilities(features).read(), encoding.scores?.read(), packing]);
    });
    signal?.throwIfAborted();
    const attention = batch.map(({ ids }, pass) =>
      new Float32Array(ids.length * views).map(
        (_, at) => scores![packing.row(pass, Math.floor(at / views)) * views + (at % views)]!,
      ),
    );
    for (const [row, { index, pass, length }] of asked.entries()) {
      results[index] = {
        logProbabilities: logProbabilities.subarray(row * classes, (row + 1) * classes),
        attentionScores: attention[pass]!.subarray(0, length * views),
      };
    }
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
