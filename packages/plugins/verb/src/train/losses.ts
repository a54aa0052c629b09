// What each encoder is trained on: the paper's five prefixes for the BiGRU, and every prefix for the other.

import {
  add,
  concatenate,
  crossEntropy,
  defineKernel,
  embed,
  embedSum,
  initialisers,
  linearLayer,
  logSoftmax,
  type Packing,
  type Random,
  type Tensor,
  topK,
} from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import type { VerbNetwork } from '../model/network.ts';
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
    const encoding = network.read(
      batch.map(({ ids }) => ids),
      { noise: { ...options, random } },
    );
    const logits = network.classify(network.whole(encoding));
    const labels = Uint32Array.from(batch, ({ label }) => label);
    return verbLoss(logits, labels, new Float32Array(batch.length).fill(1 / batch.length), options.synonymSets);
  };
}

const NEXT_TOKEN_LAYER = 'nextToken';
const CLAUSE_BIAS = 'clauseBias';
export const isForLossOnly = (weight: string) => weight === CLAUSE_BIAS || weight.startsWith(`${NEXT_TOKEN_LAYER}.`);

/** With two heads, the weight of a token that comes after the verb's start, when there is nothing left to guess. */
const HEARD_WEIGHT = 0.2;

/** One prediction to be scored. */
interface Target {
  /** In the packed batch. */
  row: number;
  label: number;
  weight: number;
  /** The verb of an earlier clause shows which verb these words call for, but not whether the sentence ends in one. */
  ofClause: boolean;
  verbIsNext: boolean;
  /** How many tokens it stands for, in the side losses. */
  tokens: number;
  nextToken: number | undefined;
}

/** The weights are in tokens, so that a sentence's weight does not depend on the batch that it is in. */
function targetsOf(
  { shape }: VerbNetwork,
  batch: readonly EncodedSentence[],
  packing: Packing,
  options: LossOptions & { random: Random },
): Target[] {
  const { endWeight, clauseWeight, positionShare, random } = options;
  const targets: Target[] = [];
  for (const [index, { ids, preverbLength, label, clauses }] of batch.entries()) {
    const hasVerb = label < shape.classes - 1;
    for (let step = 0; step < ids.length; step++) {
      const [row, nextToken] = [packing.row(index, step), ids[step + 1]];
      const isEnd = step === preverbLength - 1;
      const chance = isEnd ? 1 : positionShare;
      if (chance === 1 || random.float() < chance) {
        const usual = ((1 - endWeight) / chance) * (shape.twoHeads && step >= preverbLength ? HEARD_WEIGHT : 1);
        const weight = usual + (isEnd && (hasVerb || !shape.twoHeads) ? endWeight * ids.length : 0);
        targets.push({
          row,
          label,
          weight,
          ofClause: false,
          verbIsNext: isEnd && hasVerb,
          tokens: 1 / chance,
          nextToken,
        });
      }
      const verb = clauses?.get(step + 1);
      if (verb === undefined) continue;
      targets.push({ row, label: verb, weight: clauseWeight, ofClause: true, verbIsNext: true, tokens: 0, nextToken });
    }
  }
  return targets;
}

const numbers = (targets: readonly Target[], value: (target: Target) => number | boolean) =>
  Uint32Array.from(targets, (target) => Number(value(target)));

/** Gives the verbs' logits for targets, of which those whose verb is next come last. */
function logitsOf(network: VerbNetwork): (features: Tensor, targets: readonly Target[]) => Tensor {
  const { heads, classify, parameters, shape } = network;
  if (!heads) {
    return (features, targets) => {
      const ofClause = numbers(targets, (target) => target.ofClause);
      return ofClause.includes(1) ? withoutNone(classify(features), ofClause) : classify(features);
    };
  }
  // Earlier clauses favour other verbs than the last does.
  const clauseBias = parameters.add(CLAUSE_BIAS, [1, shape.classes], initialisers.constant(0));
  return (features, targets) => {
    const places = (field: 'verbIsNext' | 'ofClause', wanted: boolean) =>
      Uint32Array.from(targets.keys()).filter((place) => targets[place]![field] === wanted);
    const byHead = [heads.later, heads.next].map((head, at) => head(embed(features, places('verbIsNext', at === 1))));
    const ofClauses = places('ofClause', true);
    const biases = embedSum(clauseBias, new Uint32Array(ofClauses.length), ofClauses, targets.length);
    return add(classify(concatenate(byHead)), biases);
  };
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
  const verbLogits = logitsOf(network);

  return (batch, random) => {
    const noise = { ...options, random };
    const encoding = network.read(
      batch.map(({ ids }) => ids),
      { noise },
    );
    const targets = targetsOf(network, batch, encoding.packing, noise);
    if (network.heads) targets.sort((a, b) => Number(a.verbIsNext) - Number(b.verbIsNext));
    const weighted = (weight: (target: Target) => number) =>
      Float32Array.from(targets, (target) => weight(target) / encoding.packing.rows);
    const features = embed(
      network.everyPrefix(encoding),
      numbers(targets, ({ row }) => row),
    );
    const labels = numbers(targets, ({ label }) => label);
    let loss = verbLoss(
      verbLogits(features, targets),
      labels,
      weighted(({ weight }) => weight),
      options.synonymSets,
    );
    if (network.heads) {
      const isNext = numbers(targets, ({ verbIsNext }) => verbIsNext);
      loss = add(
        loss,
        crossEntropy(network.heads.gate(features), isNext, { weights: weighted(({ tokens }) => tokens) }),
      );
    }
    if (!predictNext) return loss;
    // Ids go by frequency, so the rare tokens are those past `nextClasses`.
    const next = numbers(targets, ({ nextToken = nextClasses }) =>
      nextToken < nextClasses ? nextToken : Vocabulary.UNKNOWN,
    );
    const weights = weighted(({ tokens, nextToken }) =>
      nextToken === undefined ? 0 : options.nextTokenWeight * tokens,
    );
    return add(loss, crossEntropy(predictNext(features), next, { weights }));
  };
}
