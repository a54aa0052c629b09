// The re-ranker: a log-linear model over a shortlist and "any other word", whose weights are fitted on dev data.

import { type Candidate, logSumExp, solvePositiveDefinite } from '@foreword/core';
import { RERANKER_FEATURES, type RerankerWeights, type Shortlist, UNTUNED } from './shortlist.ts';

const SIZE = RERANKER_FEATURES.length;
const NEWTON_STEPS = 8;
/** Pulls towards the untuned weights, which is where little dev data should leave them. */
const PRIOR = 2;

const asVector = (weights: RerankerWeights) => RERANKER_FEATURES.map((name) => weights[name]);

function logProbabilities({ words, features }: Shortlist, weights: readonly number[]): Float64Array {
  const scores = new Float64Array(words.length + 1);
  for (let row = 0; row < scores.length; row++) {
    for (let column = 0; column < SIZE; column++) scores[row]! += weights[column]! * features[row * SIZE + column]!;
  }
  const normaliser = logSumExp(scores);
  return scores.map((score) => score - normaliser);
}

/** Best first. The probabilities leave room for the words that are not listed. */
export function rerank(list: Shortlist, weights: RerankerWeights): Candidate[] {
  const scores = logProbabilities(list, asVector(weights));
  return list.words.map((text, row) => ({ text, score: scores[row]! })).sort((a, b) => b.score - a.score);
}

export interface TuningExample {
  list: Shortlist;
  /** The right word's row, which is the last if it is not listed. */
  row: number;
}

function newtonStep(examples: readonly TuningExample[], weights: readonly number[]): number[] {
  const system = asVector(UNTUNED).map((untuned, row) => {
    const equation = new Float64Array(SIZE + 1);
    equation[row] = PRIOR;
    equation[SIZE] = PRIOR * (untuned - weights[row]!);
    return equation;
  });
  for (const { list, row: right } of examples) {
    const mean = new Float64Array(SIZE);
    for (const [row, score] of logProbabilities(list, weights).entries()) {
      const probability = Math.exp(score);
      for (let a = 0; a < SIZE; a++) {
        const weighted = probability * list.features[row * SIZE + a]!;
        mean[a]! += weighted;
        if (weighted !== 0) for (let b = 0; b < SIZE; b++) system[a]![b]! += weighted * list.features[row * SIZE + b]!;
      }
    }
    for (const [a, equation] of system.entries()) {
      for (let b = 0; b < SIZE; b++) equation[b]! -= mean[a]! * mean[b]!;
      equation[SIZE]! += list.features[right * SIZE + a]! - mean[a]!;
    }
  }
  return solvePositiveDefinite(system);
}

/** Maximises the likelihood of the right words by Newton's method, halving a step that overshoots. */
export function tuneReranker(examples: readonly TuningExample[]): RerankerWeights {
  const untuned = asVector(UNTUNED);
  const fit = (weights: number[]) =>
    examples.reduce((sum, { list, row }) => sum + logProbabilities(list, weights)[row]!, 0) -
    weights.reduce((sum, weight, at) => sum + (PRIOR / 2) * (weight - untuned[at]!) ** 2, 0);
  let best = { weights: untuned, fit: fit(untuned) };
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const direction = newtonStep(examples, best.weights);
    for (let length = 1; length > 0.01; length /= 2) {
      const weights = best.weights.map((weight, at) => weight + length * direction[at]!);
      const tried = { weights, fit: fit(weights) };
      if (!(tried.fit >= best.fit)) continue;
      best = tried;
      break;
    }
  }
  return Object.fromEntries(
    RERANKER_FEATURES.map((name, at) => [name, Number(best.weights[at]!.toFixed(4))]),
  ) as RerankerWeights;
}
