// Top-k against a stable sort.
import { expect, test } from 'vitest';
import { checkGradients, type Gpu, topK } from '../../src/index.ts';
import {
  eachVariant,
  expectTwin,
  forRandomShapes,
  type Matrix,
  ODD_SHAPES,
  randomMatrix,
  SHAPES_IN_PIECES,
  times,
  upload,
} from './harness.ts';

function readIndices(gpu: Gpu, matrix: Matrix, k: number): Promise<number[]> {
  return gpu.scope(() => topK(upload(gpu, matrix), k).indices.read()).then((indices) => [...indices]);
}

async function check(gpu: Gpu, matrix: Matrix, k: number): Promise<void> {
  const picks = matrix.map((row) => [...row.keys()].sort((a, b) => row[b] - row[a]).slice(0, k));
  expect(await readIndices(gpu, matrix, k)).toEqual(picks.flat());
  const twin = {
    output: picks.map((row, r) => row.map((c) => matrix[r][c])),
    backward: (gradient: Matrix) => [matrix.map((row, r) => row.map((_, c) => gradient[r][picks[r].indexOf(c)] ?? 0))],
  };
  const valuesOnly = (input: Parameters<typeof topK>[0]) => {
    const { values, indices } = topK(input, k);
    if (!gpu.tape) indices.dispose();
    return values;
  };
  await expectTwin(gpu, [matrix], valuesOnly, twin, 0);
}

eachVariant((devices) => {
  test('random shapes with many ties', () =>
    forRandomShapes((rows, columns, seed) => {
      const matrix = randomMatrix(rows, columns, seed, 3).map((row) => row.map(Math.round));
      return check(devices.gpu, matrix, 1 + (seed % Math.min(columns, 20)));
    }));

  test.each(ODD_SHAPES)('%i x %i', (rows, columns) =>
    check(devices.gpu, randomMatrix(rows, columns, 1), Math.min(columns, 9)),
  );

  test.each(SHAPES_IN_PIECES)('%i x %i in pieces', (rows, columns, device) =>
    check(devices[device], randomMatrix(rows, columns, 2), 2),
  );

  test('whole rows that rise, fall or are equal', () =>
    check(devices.gpu, [times(300, (c) => c), times(300, (c) => -c), times(300, () => 7)], 300));

  test('the best values all fall to one invocation', () =>
    check(devices.gpu, [times(4096, (c) => (c % 128 === 5 ? c : -1))], 35));

  test('infinities, both zeros, the smallest floats and NaN', async () => {
    const row = [-Infinity, -0, 0, 1e-44, Infinity, -3e38, Number.NaN, -1e-44, -Infinity];
    expect(await readIndices(devices.gpu, [row], 9)).toEqual([6, 4, 3, 1, 2, 7, 5, 0, 8]);
  });

  test('numeric gradients', async () => {
    const x = upload(devices.gpu, [
      [1, 5, 3, 2],
      [9, 7, 6, 8],
    ]);
    await checkGradients([x], () => topK(x, 2).values);
    x.dispose();
  });

  test.each([0, 4, 1.5])('k = %f is refused for three columns', (k) => {
    const { gpu } = devices;
    expect(() => gpu.scope(() => topK(gpu.zeros([2, 3]), k))).toThrow('from 1 to 3');
  });
});
