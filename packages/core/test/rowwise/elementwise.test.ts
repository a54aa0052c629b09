// Sums against a float64 twin, and dropout against the statistics that it must have.
import { expect, test } from 'vitest';
import { add, checkGradients, dropout, type Gpu } from '../../src/index.ts';
import { testGpu } from '../gpu.ts';
import {
  eachVariant,
  expectTwin,
  forRandomShapes,
  ODD_SHAPES,
  randomMatrix,
  SHAPES_IN_PIECES,
  sum,
  upload,
} from './harness.ts';

async function keptPlaces(gpu: Gpu, [rows, columns]: number[], rate: number, seed: number): Promise<number[]> {
  const ones = new Float32Array(rows * columns).fill(1);
  return [...(await gpu.scope(() => dropout(gpu.upload(ones, [rows, columns]), rate, seed).read()))].map(Math.sign);
}

async function checkBoth(gpu: Gpu, rows: number, columns: number, seed = 0, scale = 1): Promise<void> {
  const [a, b] = [randomMatrix(rows, columns, seed, scale), randomMatrix(rows, columns, seed + 1, scale)];
  await expectTwin(gpu, [a, b], add, {
    output: a.map((row, r) => row.map((value, c) => value + b[r][c])),
    backward: (gradient) => [gradient, gradient],
  });
  // The mask comes from another device, so it cannot depend on the variant or on the pieces.
  const kept = await keptPlaces(await testGpu(), [1, rows * columns], 0.3, seed);
  const masked = (matrix: number[][]) =>
    matrix.map((row, r) => row.map((value, c) => (value * kept[r * columns + c]) / 0.7));
  await expectTwin(gpu, [a], (x) => dropout(x, 0.3, seed), {
    output: masked(a),
    backward: (gradient) => [masked(gradient)],
  });
}

eachVariant((devices) => {
  test('random shapes', () => forRandomShapes((rows, columns, seed) => checkBoth(devices.gpu, rows, columns, seed)));

  test.each(ODD_SHAPES)('%i x %i of huge values', (rows, columns) => checkBoth(devices.gpu, rows, columns, 1, 1e36));

  test.each(SHAPES_IN_PIECES)('%i x %i in pieces', (rows, columns, device) =>
    checkBoth(devices[device], rows, columns),
  );

  test.each([0.01, 0.5, 0.9])('dropout at %f is independent across places and seeds', async (rate) => {
    const size = 100_000;
    const expectShare = (hits: number[], chance: number) =>
      expect(Math.abs(sum(hits) / hits.length - chance)).toBeLessThan(4.5 * Math.sqrt((chance * (1 - chance)) / size));
    const kept = await keptPlaces(devices.gpu, [1, size], rate, 0);
    expectShare(kept, 1 - rate);
    const expectIndependent = (other: number[]) =>
      expectShare(
        other.map((value, at) => Number(value === kept[at])),
        rate ** 2 + (1 - rate) ** 2,
      );
    for (const lag of [1, 4, 256]) expectIndependent(kept.slice(lag));
    for (const seed of [1, -1, 2 ** 32]) {
      const other = await keptPlaces(devices.gpu, [1, size], rate, seed);
      expectIndependent(other);
      expectIndependent(other.slice(1));
    }
  });

  test('numeric gradients, with an input used twice', async () => {
    const x = upload(devices.gpu, randomMatrix(5, 7, 2));
    await checkGradients([x], () => add(dropout(x, 0.4, 9), x));
    x.dispose();
  });

  test('rate 0, and bad arguments', () => {
    const { gpu } = devices;
    gpu.scope(() => {
      const x = gpu.zeros([2, 3]);
      expect(dropout(x, 0, 1)).toBe(x);
      expect(() => dropout(x, 1, 1)).toThrow('rate');
      expect(() => dropout(x, 0.5, 0.25)).toThrow('seed');
      expect(() => add(x, gpu.zeros([3, 2]))).toThrow('[3,2], not [2,3]');
    });
  });
});
