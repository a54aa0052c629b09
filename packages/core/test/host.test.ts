// The arithmetic that runs on the host, against its definitions.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesByLength, LinearModel, logSumExp, softmaxInPlace, solvePositiveDefinite } from '../src/index.ts';

const number = fc.double({ min: -20, max: 20, noNaN: true });
const near = (values) => values.map((value) => expect.closeTo(value, 8));
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

test('softmax and logSumExp follow their definitions, however far the scores are shifted', () => {
  const property = fc.property(fc.array(number, { minLength: 1 }), fc.constantFrom(0, -1e4, 1e4), (scores, shift) => {
    const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
    const shifted = scores.map((score) => score + shift);
    expect(logSumExp(shifted)).toBeCloseTo(Math.log(total) + shift, 8);
    expect(softmaxInPlace(shifted)).toEqual(near(scores.map((score) => Math.exp(score) / total)));
  });
  fc.assert(property, { seed: 1 });
});

test('softmax keeps to its range, and gives nothing to a score that is ruled out', () => {
  expect(softmaxInPlace([9, 3, Number.NEGATIVE_INFINITY, 3, 9], 1, 4)).toEqual([9, 0.5, 0, 0.5, 9]);
});

test("a linear model adds its features' weights for a label, at their scale", () => {
  const model = new LinearModel(Int8Array.of(1, 2, 4, 8, 16, 32), 0.5);
  expect([0, 1].map((label) => model.score(Int32Array.of(0, 4), label))).toEqual([8.5, 17]);
});

test('with a power of two of weights, any hash is a feature', () => {
  const model = new LinearModel(new Float32Array(4));
  const features = Int32Array.of(-1, 2 ** 31 - 1, 9);
  model.update(features, 0.5, 1);
  expect([...model.weights]).toEqual([1, 0, 0.5, 0]);
  expect(model.score(features, 1)).toBe(2.5);
});

test('a positive definite system gives back the vector that it was made from', () => {
  const vector = fc.array(number, { minLength: 4, maxLength: 4 });
  const property = fc.property(fc.array(vector, { minLength: 4, maxLength: 4 }), vector, (factor, solution) => {
    const matrix = factor.map((a, i) => factor.map((b, j) => dot(a, b) + Number(i === j)));
    expect(solvePositiveDefinite(matrix.map((row) => [...row, dot(row, solution)]))).toEqual(near(solution));
  });
  fc.assert(property, { seed: 1 });
});

test('batches hold every item once, in order of length, and are as full as the budget lets them be', () => {
  expect(batchesByLength([3, 9, 1, 2, 2, 3], (length) => length, 5)).toEqual([[1, 2, 2], [3], [3], [9]]);
  expect(batchesByLength([], (length) => length, 5)).toEqual([]);
});
