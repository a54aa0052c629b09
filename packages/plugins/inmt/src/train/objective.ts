// What a model is taught for each pair of sentences. A plain model is taught the target's subwords and nothing else.

import type { Corpus, Model, Parameters, Random, Tensor, Weights } from '@foreword/core';
import { type SentencePair, sentencePairs } from '@foreword/text';
import { type LanguagePair, type Specification, sourceIds } from '../settings.ts';

export interface Row {
  pair: SentencePair;
  /** Whether it has nothing to teach, even if both sides have text. */
  isEmpty?: boolean;
}

/** Both sides end in their end id. */
export interface Encoded {
  source: number[];
  target: number[];
}

export interface Example extends Encoded {
  /** Whether it has a name or number that both sides spell alike. */
  copies: boolean;
}

/** A row that is kept, its pair as the model sees it, and the plain example for that. */
export interface Kept {
  row: Row;
  seen: SentencePair;
  example: Example;
}

export interface Judgement {
  kind: string;
  isRight: boolean;
}

/** Both take the decoder's last states for the batch, with a row for each target subword and each end. */
export interface AttachedHeads {
  /** Its elements are added to the loss. */
  loss(states: Tensor, batch: readonly Encoded[], random: Random): Tensor;
  judge(states: Tensor, batch: readonly Encoded[]): Promise<Judgement[]>;
}

/** Layers beside the output layer, which learn something else from the same states. */
export interface Heads {
  /** Plain data for their settings. Resuming checks it. */
  identity: object;
  /** Any weight's peak learning rate, from the network's. */
  rateOf(name: string, peak: number): number;
  /** Their first weights, when the model is fine-tuned. */
  start(model: Model): Promise<Weights>;
  attach(parameters: Parameters, specification: Specification): AttachedHeads;
  /** Moves their weights from the model's own to where they are stored. */
  stored(model: Model): Model;
}

/** It may add fields to the rows and examples that it gives, and gets them back. */
export interface Objective {
  readRows(files: readonly Corpus[], languages: LanguagePair): AsyncIterable<Row>;
  /** The model with room for all that it is to be taught. */
  extend(model: Model): Model;
  examples(specification: Specification, kept: readonly Kept[]): Promise<Example[]>;
  /** For a pair that differs from the example's in a few words. */
  reworded(specification: Specification, pair: SentencePair, example: Encoded): Encoded;
  /** The ids that the decoder is to predict. */
  sequence(example: Encoded): number[];
  /** What each of those is, such as `subword`. Validation gives an accuracy for each kind. */
  kinds(example: Encoded): string[];
  heads?: Heads;
  dispose?(): void;
}

export function encodePair(specification: Specification, pair: SentencePair): Encoded {
  const { target, network } = specification;
  return { source: sourceIds(specification, pair[0]), target: [...target.encode(pair[1]), network.endId] };
}

export const plainObjective: Objective = {
  async *readRows(files, languages) {
    for await (const pair of sentencePairs(files, languages)) yield { pair };
  },
  extend: (model) => model,
  examples: async (_, kept) => kept.map(({ example }) => example),
  reworded: encodePair,
  sequence: ({ target }) => target,
  kinds: ({ target }) => target.map(() => 'subword'),
};
