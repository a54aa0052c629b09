// Makes a model's probabilities match how often it is right, without changing the order of its verbs:
// one temperature (Guo et al., 2017), and one shift each for "another verb" and "no final verb".

import { solvePositiveDefinite, type Weights } from '@foreword/core';
import { MIXTURE } from '../model/two-heads.ts';

export interface Calibration {
  /** Multiplies the logits: one over the temperature. */
  scale: number;
  otherShift: number;
  noneShift: number;
}

export interface Observation {
  /** [classes]: the verbs, then other and none. */
  logProbabilities: Float32Array;
  label: number;
}

/** Pulls towards no change with about the force of this many observations, so that a few cannot swing the fit. */
const PRIOR = 5;
const MAX_ROUNDS = 30;
const MAX_STEP = 0.5;
const MIN_SCALE = 0.05;
const TOLERANCE = 1e-3;

/** Maximises the likelihood of the labels, which is concave in all three values, by Newton's method. */
export function fitCalibration(observations: readonly Observation[]): Calibration {
  const start = [1, 0, 0];
  let fit = start;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [scale = 1, otherShift = 0, noneShift = 0] = fit;
    const system = fit.map((value, i) => [...fit.map((_, j) => (i === j ? PRIOR : 0)), PRIOR * (start[i]! - value)]);
    for (const { logProbabilities: logits, label } of observations) {
      const [other, none] = [logits.length - 2, logits.length - 1];
      let [total, mean, square, pOther, pNone] = [0, 0, 0, 0, 0];
      for (let column = 0; column < logits.length; column++) {
        const logit = logits[column]!;
        const mass = Math.exp(scale * logit + (column === other ? otherShift : column === none ? noneShift : 0));
        total += mass;
        mean += mass * logit;
        square += mass * logit * logit;
        if (column === other) pOther = mass;
        if (column === none) pNone = mass;
      }
      [mean, square, pOther, pNone] = [mean / total, square / total, pOther / total, pNone / total];
      const [withOther, withNone] = [pOther * (logits[other]! - mean), pNone * (logits[none]! - mean)];
      // The covariance of the three features under the model, and how far the label's are from their means.
      const terms = [
        [square - mean * mean, withOther, withNone, logits[label]! - mean],
        [withOther, pOther * (1 - pOther), -pOther * pNone, Number(label === other) - pOther],
        [withNone, -pOther * pNone, pNone * (1 - pNone), Number(label === none) - pNone],
      ];
      for (const [i, row] of terms.entries()) for (const [j, term] of row.entries()) system[i]![j]! += term;
    }
    const step = solvePositiveDefinite(system);
    const length = Math.hypot(...step);
    fit = fit.map((value, i) => value + step[i]! * Math.min(1, MAX_STEP / length));
    fit[0] = Math.max(MIN_SCALE, fit[0]!);
    if (length < TOLERANCE) break;
  }
  const [scale = 1, otherShift = 0, noneShift = 0] = fit;
  return { scale, otherShift, noneShift };
}

function withMixture(weights: Weights, change: (mixture: Float32Array) => void): Weights {
  const { shape, data } = weights.get(MIXTURE.name)!;
  const changed = data.slice();
  change(changed);
  return new Map(weights).set(MIXTURE.name, { shape, data: changed });
}

/** For a model with two heads. More than 1 makes it better just before the verb, and worse earlier. */
export function withNextOdds(weights: Weights, factor: number): Weights {
  return withMixture(weights, (mixture) => mixture.set([Math.log(factor)], MIXTURE.nextLogOdds));
}

/** Folds the calibration into the last layer, so that it costs nothing in use. */
export function calibrated(weights: Weights, { scale, otherShift, noneShift }: Calibration): Weights {
  if (weights.has(MIXTURE.name)) {
    return withMixture(weights, (mixture) => {
      mixture[MIXTURE.gain] = scale * (1 + mixture[MIXTURE.gain]!) - 1;
      mixture[MIXTURE.otherShift] = scale * mixture[MIXTURE.otherShift]! + otherShift;
      mixture[MIXTURE.noneShift] = scale * mixture[MIXTURE.noneShift]! + noneShift;
    });
  }
  const result = new Map(weights);
  for (const name of ['output.weight', 'output.bias']) {
    const { shape, data } = weights.get(name)!;
    result.set(name, { shape, data: data.map((value) => value * scale) });
  }
  const bias = result.get('output.bias')!.data;
  bias[bias.length - 2]! += otherShift;
  bias[bias.length - 1]! += noneShift;
  return result;
}
