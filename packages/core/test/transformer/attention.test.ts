// Attention and RMS normalisation against float64 twins and numeric gradients.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attention, checkGradients, type Gpu, rmsNorm } from '../../src/index.ts';
import {
  dot,
  eachVariant,
  expectTwin,
  type Matrix,
  randomMatrix,
  seeds,
  sum,
  times,
  upload,
} from '../rowwise/harness.ts';
import { logSoftmax } from './plain-search.ts';

const zerosLike = (matrix: Matrix) => matrix.map((row) => row.map(() => 0));

/** Without `memoryLengths` it is self-attention on one joined tensor. */
function check(gpu: Gpu, options, { reach = -1, seed = 1, size = 1, tolerance = 5e-5 } = {}) {
  const { heads, headSize, lengths, memoryLengths, causal, scale = headSize ** -0.5 } = options;
  const inner = heads * headSize;
  const query = randomMatrix(sum(lengths), (memoryLengths ? 1 : 3) * inner, seed, size);
  const memory = memoryLengths ? randomMatrix(sum(memoryLengths), 2 * inner, seed + 1, size) : query;
  const [bias] = randomMatrix(1, Math.max(0, 2 * reach + 1) * heads, seed + 2);
  const part = (row: number[], start: number) => row.slice(start, start + headSize);

  const looks = lengths.flatMap((length, sequence) =>
    times(length * heads, (item) => {
      const [position, head] = [Math.floor(item / heads), item % heads];
      const row = sum(lengths.slice(0, sequence)) + position;
      const first = sum((memoryLengths ?? lengths).slice(0, sequence));
      const [queryAt, valueAt] = [head * headSize, memory[0].length - inner + head * headSize];
      const others = times(causal ? position + 1 : (memoryLengths ?? lengths)[sequence], (other) => ({
        other: first + other,
        biasAt: (Math.max(-reach, Math.min(reach, other - position)) + reach) * heads + head,
      }));
      const score = ({ other, biasAt }) =>
        scale * dot(part(query[row], queryAt), part(memory[other], valueAt - inner)) + (bias[biasAt] ?? 0);
      return { row, queryAt, valueAt, others, weights: logSoftmax(others.map(score)).map(Math.exp) };
    }),
  );
  const addTo = (row: number[], start: number, values: number[], factor: number) => {
    for (const [at, value] of values.entries()) row[start + at] += factor * value;
  };
  const output = query.map(() => times(inner, () => 0));
  for (const { row, queryAt, valueAt, others, weights } of looks) {
    for (const [at, { other }] of others.entries())
      addTo(output[row], queryAt, part(memory[other], valueAt), weights[at]);
  }
  const given = (q, m, b) => [q, ...(memoryLengths ? [m] : []), ...(reach < 0 ? [] : [b])];
  const backward = (gradient: Matrix) => {
    const [forQuery, forBias] = [zerosLike(query), bias.map(() => 0)];
    const forMemory = memoryLengths ? zerosLike(memory) : forQuery;
    for (const { row, queryAt, valueAt, others, weights } of looks) {
      const incoming = part(gradient[row], queryAt);
      const byWeight = others.map(({ other }) => dot(incoming, part(memory[other], valueAt)));
      for (const [at, { other, biasAt }] of others.entries()) {
        const byScore = weights[at] * (byWeight[at] - dot(weights, byWeight));
        addTo(forMemory[other], valueAt, incoming, weights[at]);
        addTo(forMemory[other], valueAt - inner, part(query[row], queryAt), byScore * scale);
        addTo(forQuery[row], queryAt, part(memory[other], valueAt - inner), byScore * scale);
        forBias[biasAt] += byScore;
      }
    }
    return given(forQuery, forMemory, forBias);
  };
  const op = (...inputs) =>
    attention(inputs[0], inputs[memoryLengths ? 1 : 0], { ...options, bias: reach < 0 ? undefined : inputs.at(-1) });
  return expectTwin(gpu, given(query, memory, bias), op, { output, backward }, tolerance);
}

eachVariant((devices) => {
  test('random ragged batches', () => {
    const length = fc.integer({ min: 1, max: 12 });
    const kinds = fc.constantFrom('self', 'causal', 'cross');
    const inputs = [fc.array(fc.tuple(length, length), { minLength: 1, maxLength: 4 }), kinds, seeds] as const;
    const property = fc.asyncProperty(...inputs, (pairs, kind, seed) => {
      const lengths = pairs.map(([own]) => own);
      const memoryLengths = kind === 'cross' ? pairs.map(([, other]) => other) : undefined;
      const options = { heads: 1 + (seed % 3), headSize: 8, lengths, memoryLengths, causal: kind === 'causal' };
      return check(devices.gpu, options, { seed, reach: (seed % 5) - 1 });
    });
    return fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('long sequences with heads of 64', () =>
    check(devices.gpu, { heads: 2, headSize: 64, lengths: [70, 1], causal: true }));

  test.each([40, 256])('heads of %i, over sequences that share tiles', (headSize) =>
    check(devices.gpu, { heads: 1, headSize, lengths: [3, 20, 2], memoryLengths: [19, 1, 35] }, { reach: 2 }),
  );

  test('scores in the hundreds', () =>
    check(devices.gpu, { heads: 2, headSize: 8, lengths: [9], scale: 1 }, { size: 8, tolerance: 5e-3 }));

  test('numeric gradients', async () => {
    const values = [
      randomMatrix(5, 16, 1),
      randomMatrix(5, 32, 2),
      randomMatrix(1, 6, 3)[0],
      randomMatrix(1, 16, 4)[0],
    ];
    const [query, memory, bias, gain] = values.map((value) => upload(devices.gpu, value));
    const options = { heads: 2, headSize: 8, lengths: [2, 3], causal: true, bias };
    await checkGradients([query, memory, bias, gain], () => rmsNorm(attention(query, memory, options), gain));
    for (const tensor of [query, memory, bias, gain]) tensor.dispose();
  });

  test.each([
    [{ headSize: 6 }, 'multiple of 4'],
    [{ lengths: [3, 0] }, 'none may be empty'],
    [{ lengths: [2] }, 'query has shape [3,24], not [2,24]'],
    [{ memoryLengths: [4], causal: true }, 'same lengths'],
  ])('%o is refused', (change, message) => {
    const { gpu } = devices;
    const attend = (x) => attention(x, x, { heads: 1, headSize: 8, lengths: [3], ...change });
    expect(() => gpu.scope(() => attend(gpu.zeros([3, 24])))).toThrow(message);
  });

  test.each([
    [3, 516, 'gpu'],
    [333, 37, 'cramped'],
  ])('RMS normalisation of %i x %i', (rows, columns, device) => {
    const [input, [gain]] = [randomMatrix(rows, columns, 1, 1, 2), randomMatrix(1, columns, 2)];
    const roots = input.map((row) => Math.sqrt(dot(row, row) / columns + 1e-6));
    const unit = input.map((row, r) => row.map((value) => value / roots[r]));
    const gained = (row: number[]) => row.map((value, c) => value * gain[c]);
    const backward = (gradient: Matrix) => [
      gradient
        .map(gained)
        .map((row, r) => row.map((value, c) => (value - (unit[r][c] * dot(row, unit[r])) / columns) / roots[r])),
      gain.map((_, c) => sum(gradient.map((row, r) => row[c] * unit[r][c]))),
    ];
    return expectTwin(devices[device], [input, gain], rmsNorm, { output: unit.map(gained), backward }, 1e-4);
  });
});
