// Fits the weights to n-best lists by maximising the metric of their expected statistics (Smith and Eisner 2006).
// Unlike the best candidate's own score this is smooth, so gradient ascent works, and overfits a small dev set less.

import { softmaxInPlace } from '@foreword/core';
import type { Score } from '@foreword/text';
import { FEATURES, type Feature, PLACE, STARTING_WEIGHTS, toVector } from '../features.ts';

export interface Scored {
  features: Float64Array;
  statistics: readonly number[];
}

const STEPS = 40;
const LEARNING_RATE = 0.01;
/** The softmax over each list gets sharper from step to step, until it is nearly the choice of the best. */
const [FIRST_SHARPNESS, LAST_SHARPNESS] = [4, 16];
const LOG_PROBABILITIES = [
  'tupleLm',
  'targetLm',
  'posLm',
  'lexiconForward',
  'lexiconBackward',
  'direct',
  'inverse',
  'context',
] as const;

const sizeOf = (weights: Float64Array) =>
  LOG_PROBABILITIES.reduce((sum, name) => sum + Math.abs(weights[PLACE[name]]!), 0);

/** Scaling all weights changes no ranking, but the pruning threshold needs one scale. */
export function normalised(weights: Float64Array): Float64Array {
  const scale = sizeOf(toVector(STARTING_WEIGHTS)) / (sizeOf(weights) || sizeOf(toVector(STARTING_WEIGHTS)));
  return weights.map((weight) => weight * scale);
}

class Lists {
  readonly #ends: number[] = [];
  readonly #width: number;
  /** [candidates, FEATURES] and [candidates, width]. */
  readonly #features: Float32Array;
  readonly #statistics: Float32Array;
  readonly #probabilities: Float64Array;

  constructor(lists: readonly Scored[][]) {
    const all = lists.flat();
    for (const { length } of lists) this.#ends.push((this.#ends.at(-1) ?? 0) + length);
    this.#width = all[0]!.statistics.length;
    this.#features = new Float32Array(all.length * FEATURES.length);
    this.#statistics = new Float32Array(all.length * this.#width);
    this.#probabilities = new Float64Array(all.length);
    for (const [at, { features, statistics }] of all.entries()) {
      this.#features.set(features, at * FEATURES.length);
      this.#statistics.set(statistics, at * this.#width);
    }
  }

  /** The statistics summed over all lists, with each candidate weighted by its softmax. */
  expect(weights: Float64Array, sharpness: number): number[] {
    const [probabilities, totals] = [this.#probabilities, new Float64Array(this.#width)];
    let start = 0;
    for (const end of this.#ends) {
      for (let at = start; at < end; at++) probabilities[at] = sharpness * rowDot(this.#features, at, weights);
      softmaxInPlace(probabilities, start, end);
      for (let at = start; at < end; at++) addRow(totals, this.#statistics, at, probabilities[at]!);
      start = end;
    }
    return [...totals];
  }

  /** The gradient, up to a factor, of the last expectation's product with `slopes`. */
  gradient(slopes: Float64Array): Float64Array {
    const [probabilities, gradient] = [this.#probabilities, new Float64Array(FEATURES.length)];
    let start = 0;
    for (const end of this.#ends) {
      let mean = 0;
      for (let at = start; at < end; at++) mean += probabilities[at]! * rowDot(this.#statistics, at, slopes);
      for (let at = start; at < end; at++) {
        if (probabilities[at]! < NEGLIGIBLE) continue;
        addRow(gradient, this.#features, at, probabilities[at]! * (rowDot(this.#statistics, at, slopes) - mean));
      }
      start = end;
    }
    return gradient;
  }
}

const NEGLIGIBLE = 1e-5;

function rowDot(matrix: Float32Array, row: number, vector: Float64Array): number {
  let sum = 0;
  for (let column = 0, at = row * vector.length; column < vector.length; column++)
    sum += matrix[at++]! * vector[column]!;
  return sum;
}

function addRow(totals: Float64Array, matrix: Float32Array, row: number, factor: number): void {
  for (let column = 0, at = row * totals.length; column < totals.length; column++)
    totals[column]! += factor * matrix[at++]!;
}

/** Adam from `start`, in the weights of `features` only. The metric's own slopes are found numerically. */
export function optimise(lists: readonly Scored[][], score: Score, start: Float64Array, features: readonly Feature[]) {
  const packed = new Lists(lists);
  const [mean, square] = [new Float64Array(FEATURES.length), new Float64Array(FEATURES.length)];
  let weights = start.slice() as Float64Array;
  for (let step = 1; step <= STEPS; step++) {
    const totals = packed.expect(weights, FIRST_SHARPNESS * (LAST_SHARPNESS / FIRST_SHARPNESS) ** (step / STEPS));
    const here = score(totals);
    const slopes = Float64Array.from(totals, (total, at) => (score(totals.with(at, total + 1e-3)) - here) / 1e-3);
    const gradient = packed.gradient(slopes);
    for (const at of features.map((name) => PLACE[name])) {
      mean[at] = 0.7 * mean[at]! + 0.3 * gradient[at]!;
      square[at] = 0.95 * square[at]! + 0.05 * gradient[at]! ** 2;
      const direction = mean[at]! / (1 - 0.7 ** step) / (Math.sqrt(square[at]! / (1 - 0.95 ** step)) + 1e-6);
      weights[at]! += LEARNING_RATE * (1 - step / STEPS) * direction;
    }
    weights = normalised(weights);
  }
  return weights;
}
