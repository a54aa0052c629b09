// Attention for runs of queries, alone and followed by padding, against a float64 twin.
import fc from 'fast-check';
import { test } from 'vitest';
import { attendPadded, attendRuns, PADDING_STRIDE } from '../../src/ops/attention-runs.ts';
import { dot, eachVariant, expectClose, randomMatrix, seeds, sum, times, upload } from '../rowwise/harness.ts';
import { logSoftmax } from './plain-search.ts';

const [heads, headSize] = [2, 8];
const inner = heads * headSize;
const POSITIONS = 24 * PADDING_STRIDE;

function twin(query: number[], memory: number[][]): number[] {
  return times(heads, (head) => {
    const part = (row: number[], start = 0) => row.slice(start + head * headSize, start + (head + 1) * headSize);
    const weights = logSoftmax(memory.map((row) => dot(part(query), part(row)) / Math.sqrt(headSize))).map(Math.exp);
    return times(headSize, (at) => sum(memory.map((row, key) => weights[key] * part(row, inner)[at])));
  }).flat();
}

eachVariant((devices) => {
  test('runs of any size, with padding from any position or none', () => {
    const size = fc.integer({ min: 1, max: POSITIONS });
    const sizes = fc.array(fc.tuple(size, size), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(sizes, seeds, async (pairs, seed) => {
      const { gpu } = devices;
      const before = (at: number) => sum(pairs.slice(0, at).map(([, count]) => count));
      const runs = pairs.map(([queries, count], at) => ({ queries, count, first: before(at) }));
      const runOf = runs.flatMap((run) => times(run.queries, () => run));
      const query = randomMatrix(runOf.length, inner, seed, 2);
      const memory = randomMatrix(before(pairs.length), 2 * inner, seed + 1);
      const padding = randomMatrix(POSITIONS / PADDING_STRIDE, 2 * inner, seed + 2);
      const [plain, padded] = await gpu.scope(() => {
        const [q, m, p] = [query, memory, padding].map((matrix) => upload(gpu, matrix));
        return Promise.all([
          attendRuns(q, m, runs, { heads, headSize }).output.read(),
          attendPadded(q, { memory: m, padding: p }, runs, { heads, headSize }).read(),
        ]);
      });
      const expected = (later: number[][]) =>
        runOf.map(({ first, count }, row) =>
          twin(query[row], [
            ...memory.slice(first, first + count),
            ...later.slice(Math.ceil(count / PADDING_STRIDE)).flatMap((own) => times(PADDING_STRIDE, () => own)),
          ]),
        );
      expectClose(plain, expected([]), 5e-5);
      expectClose(padded, expected(padding), 5e-5);
    });
    const examples = [
      [[[POSITIONS, POSITIONS]], 1],
      [
        [
          [1, 1],
          [1, POSITIONS],
        ],
        2,
      ],
    ];
    return fc.assert(property, { seed: 1, numRuns: 8, examples });
  });
});
