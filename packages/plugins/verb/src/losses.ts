// What each encoder is trained on: the paper's five prefixes for the BiGRU, and every prefix for the other.

import {
  add,
  crossEntropy,
  defineKernel,
  embed,
  linearLayer,
  logSoftmax,
  type Random,
  type Tensor,
  topK,
} from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import type { VerbNetwork } from './network.ts';
import { packIds } from './scoring.ts';
import type { TrainOptions } from './settings.ts';
import { lengthsSeen } from './shares.ts';
import type { SynonymSets } from './synonyms.ts';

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
  'embeddingDropout' | 'dropout' | 'endWeight' | 'nextTokenWeight' | 'nextTokenClasses' | 'clauseWeight'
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

/** Rules out "no final verb", the last class. */
function givenSomeVerb(logits: Tensor): Tensor {
  const { gpu, rows, columns } = logits;
  const mask = gpu.upload(new Float32Array(columns).fill(MASKED, -1), [1, columns]);
  return add(logits, embed(mask, new Uint32Array(rows)));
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

/**
 * The loss at every token. A sentence has one label but dozens of tokens, so predicting the next token as well
 * teaches the encoder much that the labels alone cannot.
 */
export function everyPrefixLoss(network: VerbNetwork, options: LossOptions): Loss {
  const { endWeight, nextTokenWeight, clauseWeight, synonymSets } = options;
  const nextClasses = Math.min(options.nextTokenClasses, network.shape.tokens);
  const predictNext =
    nextTokenWeight > 0 &&
    linearLayer(network.parameters, NEXT_TOKEN_LAYER, { input: network.width, output: nextClasses });

  return (batch, random) => {
    const { ids, packing } = packIds(batch.map((sentence) => sentence.ids));
    const perRow = <Values extends Float32Array | Uint32Array>(
      Values: new (rows: number) => Values,
      value: (sentence: EncodedSentence, step: number) => number,
    ) => packing.pack(new Values(packing.rows), (index, step) => value(batch[index]!, step));
    // A sentence weighs as much as it has tokens, so that its weight does not depend on the batch that it is in.
    const weights = perRow(Float32Array, ({ ids, preverbLength }, step) => {
      return (1 - endWeight + (step === preverbLength - 1 ? endWeight * ids.length : 0)) / packing.rows;
    });
    const features = network.everyPrefix(network.encode(ids, packing, { noise: { ...options, random } }));
    const labels = perRow(Uint32Array, ({ label }) => label);
    const logits = network.classify(features);
    let loss = verbLoss(logits, labels, weights, synonymSets);
    if (batch.some(({ clauses }) => clauses?.size)) {
      // The verb of an earlier clause shows which verb these words call for, but not whether the sentence ends in one.
      const verbs = perRow(Uint32Array, ({ clauses }, step) => clauses?.get(step + 1) ?? 0);
      const verbWeights = perRow(Float32Array, ({ clauses }, step) =>
        clauses?.has(step + 1) ? clauseWeight / packing.rows : 0,
      );
      loss = add(loss, verbLoss(givenSomeVerb(logits), verbs, verbWeights, synonymSets));
    }
    if (!predictNext) return loss;

    // Ids go by frequency, so the rare tokens are those past `nextClasses`.
    const next = perRow(Uint32Array, ({ ids }, step) => {
      const id = ids[step + 1] ?? Vocabulary.UNKNOWN;
      return id < nextClasses ? id : Vocabulary.UNKNOWN;
    });
    const nextWeights = perRow(Float32Array, ({ ids }, step) =>
      step + 1 < ids.length ? nextTokenWeight / packing.rows : 0,
    );
    return add(loss, crossEntropy(predictNext(features), next, { weights: nextWeights }));
  };
}
