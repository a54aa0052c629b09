// What a plugin gives the training loop, and what it gets back.

import type { Parameters } from '../layers/parameters.ts';
import type { Random } from '../layers/random.ts';
import type { Weights } from '../model/model.ts';
import type { Metrics, TrainContext } from '../plugin/contract.ts';
import type { Tensor } from '../runtime/tensor.ts';

export interface Validation {
  /** Higher is better. The weights with the best score are the ones kept. */
  score: number;
  metrics: Metrics;
}

/** Examples are plain data: numbers, strings, arrays, typed arrays, maps and objects of those. */
export interface TrainingTask<Example> {
  parameters: Parameters;
  /** Picks the matrices that Muon updates in place of AdamW: hidden layers', not embeddings or the output layer's. */
  byMuon?(name: string): boolean;
  /** What a parameter's learning rate is multiplied by, as new layers on a pretrained network need. 1 if left out. */
  rateFactor?(name: string): number;
  /** The same examples in the same order at every call. Called once if they fit in memory. */
  examples(): AsyncIterable<Example> | Iterable<Example>;
  /** In tokens; at least 1. */
  length(example: Example): number;
  /**
   * A tensor whose elements add up to the batch's mean loss. It runs inside a scope, must leave the examples
   * unchanged, and must draw all its randomness from `random`.
   */
  loss(batch: readonly Example[], random: Random): Tensor;
  /** Scores the parameters as they are now on held-out data. */
  validate(): Promise<Validation>;
  /** Plain data for whatever else decides the result, such as dropout and the dev examples. Resuming checks it. */
  identity?: unknown;
}

/** The part of a plugin's `TrainContext` that the loop uses. */
export type TrainingHost = Pick<
  TrainContext,
  'seed' | 'init' | 'maxMinutes' | 'checkpoints' | 'signal' | 'progress' | 'log'
>;

export interface TrainingResult extends Validation {
  /** Those of the best validation. The task's parameters hold them too. */
  weights: Weights;
  steps: number;
  /** Unpadded, over all steps. */
  tokens: number;
  stoppedBy: 'epochs' | 'patience' | 'time';
}
