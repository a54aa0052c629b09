// What each encoder is trained on: the paper's five prefixes for the BiGRU, and every prefix for the other.

import {
  add,
  crossEntropy,
  defineKernel,
  embed,
  linearLayer,
  logSoftmax,
  type Packing,
  type Random,
  type Tensor,
  topK,
} from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import type { VerbNetwork } from '../model/network.ts';
import { packIds } from '../model/scoring.ts';
import type { TrainOptions } from '../settings.ts';
import { lengthsSeen } from '../shares.ts';
import type { SynonymSets } from '../text/synonyms.ts';

export interface EncodedSentence {
  ids: Uint32Array;
  /** How many of `ids` come before the verb; at least 1. */
  preverbLength: number;
  label: number;
  /** The verbs that end earlier clauses, by the number of `ids` before them. */
  clauses?: Map<number, number>;
}

export type Loss = (batch: readonly EncodedSentence[], random: Random) => Tensor;
export type LossOptions = Pick<
  TrainOptions,
  | 'embeddingDropout'
  | 'dropout'
  | 'endWeight'
  | 'nextTokenWeight'
  | 'nextTokenClasses'
  | 'clauseWeight'
  | 'positionShare'
> & { synonymSets?: SynonymSets };

/** The sentence cut at each of the paper's shares of its preverb. */
export function paperPrefixes({ ids, preverbLength, label }: EncodedSentence): EncodedSentence[] {
  return lengthsSeen(preverbLength).map((length) => ({ ids: ids.subarray(0, length), preverbLength: length, label }));
}

const MASKED = -1e30;

/** values [rows, 1] and weights [rows] to their products [rows]. */
const weigh = defineKernel({
  name: 'weigh',
  inputs: ['values', 'weights'],
  shape: ({ weights }) => weights.shape,
  forward: 'output[index] = values[index] * weights[index];',
  backward: { values: 'valuesGradient[index] = outputGradient[index] * weights[index];' },
});

/** Each row's weighted loss: equation 6, or with synonyms equations 7 and 8, whose target is the likeliest of them. */
export function verbLoss(logits: Tensor, labels: Uint32Array, weights: Float32Array, sets?: SynonymSets): Tensor {
  if (!sets) return crossEntropy(logits, labels, { weights });
  const { gpu, columns } = logits;
  const maskRows = new Map([...new Set(labels)].map((label, row) => [label, row]));
  const masks = new Float32Array(maskRows.size * columns).fill(MASKED);
  for (const [label, row] of maskRows) for (const synonym of sets[label] ?? [label]) masks[row * columns + synonym] = 0;
  const mask = embed(
    gpu.upload(masks, [maskRows.size, columns]),
    labels.map((label) => maskRows.get(label)!),
  );
  const { values } = topK(add(logSoftmax(logits), mask), 1);
  return weigh({ values, weights: gpu.upload(weights.map((weight) => -weight)) });
}

/** In the rows where `flags` is 1, rules out "no final verb", the last class. */
function withoutNone(logits: Tensor, flags: Uint32Array): Tensor {
  const { gpu, columns } = logits;
  return add(logits, embed(gpu.upload(new Float32Array(2 * columns).fill(MASKED, -1), [2, columns]), flags));
}

/** The loss on whole sequences, which are the prefixes. */
export function wholeSequenceLoss(network: VerbNetwork, options: LossOptions): Loss {
  return (batch, random) => {
    const { ids, packing } = packIds(batch.map((sentence) => sentence.ids));
    const logits = network.classify(network.whole(network.encode(ids, packing, { noise: { ...options, random } })));
    const labels = Uint32Array.from(batch, ({ label }) => label);
    return verbLoss(logits, labels, new Float32Array(batch.length).fill(1 / batch.length), options.synonymSets);
  };
}

/** The layer of the side loss. It is a parameter in training only. */
export const NEXT_TOKEN_LAYER = 'nextToken';

/** One prediction to be scored. */
interface Target {
  /** In the packed batch. */
  row: number;
  label: number;
  weight: number;
  /** The verb of an earlier clause shows which verb these words call for, but not whether the sentence ends in one. */
  ofClause: boolean;
  next: number;
  nextWeight: number;
}

/** The weights are in tokens, so that a sentence's weight does not depend on the batch that it is in. */
function targetsOf(
  batch: readonly EncodedSentence[],
  packing: Packing,
  options: LossOptions,
  random: Random,
): Target[] {
  const { endWeight, clauseWeight, nextTokenWeight, positionShare } = options;
  const targets: Target[] = [];
  for (const [index, { ids, preverbLength, label, clauses }] of batch.entries()) {
    for (let step = 0; step < ids.length; step++) {
      const [row, next] = [packing.row(index, step), ids[step + 1] ?? Vocabulary.UNKNOWN];
      const isEnd = step === preverbLength - 1;
      const chance = isEnd ? 1 : positionShare;
      if (chance === 1 || random.float() < chance) {
        const weight = (1 - endWeight) / chance + (isEnd ? endWeight * ids.length : 0);
        const nextWeight = step + 1 < ids.length ? nextTokenWeight / chance : 0;
        targets.push({ row, label, weight, ofClause: false, next, nextWeight });
      }
      const verb = clauses?.get(step + 1);
      if (verb !== undefined)
        targets.push({ row, label: verb, weight: clauseWeight, ofClause: true, next, nextWeight: 0 });
    }
  }
  return targets;
}

/**
 * The loss at every token, or at a sample of them. A sentence has one label but dozens of tokens, so predicting
 * the next token as well teaches the encoder much that the labels alone cannot.
 */
export function everyPrefixLoss(network: VerbNetwork, options: LossOptions): Loss {
  const nextClasses = Math.min(options.nextTokenClasses, network.shape.tokens);
  const predictNext =
    options.nextTokenWeight > 0 &&
    linearLayer(network.parameters, NEXT_TOKEN_LAYER, { input: network.width, output: nextClasses });

  return (batch, random) => {
    const { ids, packing } = packIds(batch.map((sentence) => sentence.ids));
    const everyRow = network.everyPrefix(network.encode(ids, packing, { noise: { ...options, random } }));
    const targets = targetsOf(batch, packing, options, random);
    const numbers = (value: (target: Target) => number) => Uint32Array.from(targets, value);
    const weights = (field: 'weight' | 'nextWeight') =>
      Float32Array.from(targets, (target) => target[field] / packing.rows);
    const features = embed(
      everyRow,
      numbers(({ row }) => row),
    );
    const ofClause = numbers((target) => Number(target.ofClause));
    const logits = network.classify(features);
    const labels = numbers(({ label }) => label);
    const loss = verbLoss(
      ofClause.includes(1) ? withoutNone(logits, ofClause) : logits,
      labels,
      weights('weight'),
      options.synonymSets,
    );
    if (!predictNext) return loss;
    // Ids go by frequency, so the rare tokens are those past `nextClasses`.
    const next = numbers(({ next }) => (next < nextClasses ? next : Vocabulary.UNKNOWN));
    return add(loss, crossEntropy(predictNext(features), next, { weights: weights('nextWeight') }));
  };
}
