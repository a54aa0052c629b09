// What each encoder is trained on: the paper's five prefixes for the BiGRU, and every prefix for the other.

import { add, crossEntropy, linearLayer, type Random, type Tensor } from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import { SHARES_SEEN } from './evaluate.ts';
import type { VerbNetwork } from './network.ts';
import { packIds } from './scoring.ts';
import type { TrainOptions } from './settings.ts';

export interface EncodedSentence {
  ids: Uint32Array;
  /** How many of `ids` come before the verb; at least 1. */
  preverbLength: number;
  label: number;
}

export type Loss = (batch: readonly EncodedSentence[], random: Random) => Tensor;
export type LossOptions = Pick<
  TrainOptions,
  'embeddingDropout' | 'dropout' | 'endWeight' | 'nextTokenWeight' | 'nextTokenClasses'
>;

/** The sentence cut at each of `SHARES_SEEN` of its preverb, rounded up. */
export function paperPrefixes({ ids, preverbLength, label }: EncodedSentence): EncodedSentence[] {
  return SHARES_SEEN.map((share) => {
    const length = Math.ceil((share * preverbLength) / 100);
    return { ids: ids.subarray(0, length), preverbLength: length, label };
  });
}

/** Equation 6 on whole sequences, which are the prefixes. */
export function wholeSequenceLoss(network: VerbNetwork, options: LossOptions): Loss {
  return (batch, random) => {
    const { ids, packing } = packIds(batch.map((sentence) => sentence.ids));
    const logits = network.classify(network.whole(network.encode(ids, packing, { noise: { ...options, random } })));
    const labels = Uint32Array.from(batch, ({ label }) => label);
    return crossEntropy(logits, labels, { weights: new Float32Array(batch.length).fill(1 / batch.length) });
  };
}

/** The layer of the side loss. It is a parameter in training only. */
export const NEXT_TOKEN_LAYER = 'nextToken';

/**
 * Equation 6 at every token. A sentence has one label but dozens of tokens, so predicting the next token as well
 * teaches the encoder much that the labels alone cannot.
 */
export function everyPrefixLoss(network: VerbNetwork, options: LossOptions): Loss {
  const { endWeight, nextTokenWeight } = options;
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
    const verbLoss = crossEntropy(network.classify(features), labels, { weights });
    if (!predictNext) return verbLoss;

    // Ids go by frequency, so the rare tokens are those past `nextClasses`.
    const next = perRow(Uint32Array, ({ ids }, step) => {
      const id = ids[step + 1] ?? Vocabulary.UNKNOWN;
      return id < nextClasses ? id : Vocabulary.UNKNOWN;
    });
    const nextWeights = perRow(Float32Array, ({ ids }, step) =>
      step + 1 < ids.length ? nextTokenWeight / packing.rows : 0,
    );
    return add(verbLoss, crossEntropy(predictNext(features), next, { weights: nextWeights }));
  };
}
