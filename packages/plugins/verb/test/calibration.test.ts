import { Random } from '@foreword/core';
import { expect, test } from 'vitest';
import { Regression } from '../src/model/regression.ts';
import { calibrated, fitCalibration } from '../src/train/calibration.ts';

function logSoftmax(logits: number[]): number[] {
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
  return logits.map((logit) => logit - Math.log(total));
}

test.each([0.4, 1, 2])('recovers the scale %d and the shifts with which the labels were drawn', (scale) => {
  const random = new Random(1);
  const observations = Array.from({ length: 10_000 }, () => {
    const stated = logSoftmax(Array.from({ length: 6 }, () => 1.5 * random.normal()));
    const truth = logSoftmax(stated.map((value, column) => scale * value + [0, 0, 0, 0, 1, -0.5][column]));
    const draw = random.float();
    const upTo = (last: number) => truth.slice(0, last + 1).reduce((sum, value) => sum + Math.exp(value), 0);
    return {
      logProbabilities: Float32Array.from(stated),
      label: truth.findIndex((_, column) => upTo(column) > draw),
    };
  });
  const fit = fitCalibration(observations);
  expect(fit.scale / scale).toBeCloseTo(1, 1);
  expect(Math.max(Math.abs(fit.otherShift - 1), Math.abs(fit.noneShift + 0.5))).toBeLessThan(0.1);
});

test('one sure and right answer does not swing it', () => {
  const { scale } = fitCalibration([{ logProbabilities: Float32Array.from([0.9, 0.05, 0.05], Math.log), label: 0 }]);
  expect(scale).toBeGreaterThan(1);
  expect(scale).toBeLessThan(1.1);
});

test('folding it into the weights scales and shifts the logits', () => {
  const weights = new Map([
    ['output.weight', { shape: [1, 3], data: Float32Array.of(1, 2, 3) }],
    ['output.bias', { shape: [3], data: Float32Array.of(1, 0, 1) }],
  ]);
  const folded = new Regression(
    { tokens: 1, classes: 3 },
    calibrated(weights, { scale: 0.5, otherShift: 1, noneShift: -2 }),
  );
  expect([...folded.logProbabilities([0])]).toEqual(logSoftmax([1, 2, 0]).map((value) => expect.closeTo(value, 5)));
  expect([...weights.get('output.bias')!.data]).toEqual([1, 0, 1]);
});
