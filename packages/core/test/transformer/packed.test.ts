// Packed weights against float64 products with the values that a saved model would hold.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeWeights, encodeWeights, type Gpu, PackedMatrix } from '../../src/index.ts';
import { dot, eachVariant, expectClose, randomMatrix, seeds, times, upload } from '../rowwise/harness.ts';

async function check(gpu: Gpu, storage, [rows, depth, outputs]: number[], seed: number) {
  const weight = { shape: [outputs, depth], data: Float32Array.from(randomMatrix(outputs, depth, seed, 0.3).flat()) };
  const stored = decodeWeights(encodeWeights(new Map([['weight', weight]]), storage)).get('weight').data;
  const lines = times(outputs, (line) => [...stored.subarray(line * depth, (line + 1) * depth)]);
  const columns = times(outputs, (line) => line).filter((line) => seed % 2 === 0 || line % 3 === 0);
  const [x, [bias]] = [randomMatrix(rows, depth, seed + 1), randomMatrix(1, outputs, seed + 2)];
  const residual = randomMatrix(rows, columns.length, seed + 3);
  const ids = times(rows, (row) => (row * 37) % outputs);
  const bare = seed % 3 === 0;

  const packed = new PackedMatrix(gpu, weight, storage);
  const [product, picked] = await gpu.scope(() => {
    const extras = bare ? {} : { bias: upload(gpu, bias), residual: upload(gpu, residual) };
    const picks = seed % 2 ? Uint32Array.from(columns) : undefined;
    const results = [
      packed.linear(upload(gpu, x), { ...extras, picks }),
      packed.rows(gpu.upload(Uint32Array.from(ids))),
    ];
    return Promise.all(results.map((tensor) => tensor.read()));
  });
  packed.dispose();
  const twin = x.map((row, r) =>
    columns.map((line, c) => dot(row, lines[line]) + (bare ? 0 : bias[line] + residual[r][c])),
  );
  expectClose(product, twin, 5e-5);
  expectClose(
    picked,
    ids.map((id) => lines[id]),
    0,
  );
  expect(gpu.liveBytes).toBe(0);
}

eachVariant((devices) => {
  describe.each(['f32', 'f16', 'int8'])('%s', (storage) => {
    test('random shapes', () => {
      const size = (max: number) => fc.integer({ min: 1, max });
      const shapes = fc.tuple(
        size(40),
        size(20).map((blocks) => 16 * blocks),
        size(70),
      );
      const property = fc.asyncProperty(shapes, seeds, (shape, seed) => check(devices.gpu, storage, shape, seed));
      return fc.assert(property, { seed: 1, numRuns: 10, examples: [[[1, 528, 33], 2]] });
    });
  });

  test.each([
    [1, 16, 3],
    [3, 272, 8],
    [30, 32, 11],
    [9, 1040, 70],
  ])(
    'rounded inputs of %i x %i x %i, with an outlier, stay close, and the largest outputs are exact',
    async (...shape) => {
      const [{ gpu }, [rows, depth, outputs]] = [devices, shape];
      const weight = { shape: [outputs, depth], data: Float32Array.from(randomMatrix(outputs, depth, 1, 0.3).flat()) };
      const packed = new PackedMatrix(gpu, weight, 'int8');
      const values = randomMatrix(rows, depth, 2).map((row, at) => (at === 1 ? row.map(() => 0) : row.with(5, 30)));
      const [exact, rounded, redone] = await gpu.scope(() => {
        const [x, bias] = [upload(gpu, values), upload(gpu, randomMatrix(1, outputs, 3)[0])];
        const forms = [{}, { rounded: true }, { rounded: true, exactTop: 2 }];
        return Promise.all(forms.map((options) => packed.linear(x, { bias, ...options }).read()));
      });
      packed.dispose();
      for (const actual of [rounded, redone]) expectClose(actual, [...exact], 3e-3);
      const largest = (all) =>
        times(rows, (row) => [
          ...all
            .slice(row * outputs, (row + 1) * outputs)
            .sort()
            .slice(-2),
        ]);
      expectClose(largest(redone).flat(), largest(exact), 5e-6);
      expect(gpu.liveBytes).toBe(0);
    },
  );

  test.each([
    [1, 16, 32],
    [5, 1040, 544],
  ])('mostly zeros, %i x %i x %i', async (rows, depth, outputs) => {
    const { gpu } = devices;
    const data = Float32Array.from(randomMatrix(outputs, depth, 1, 0.3).flat());
    const packed = new PackedMatrix(gpu, { shape: [outputs, depth], data }, 'int8');
    // The rows go from no zeros to nothing else.
    const values = randomMatrix(rows, depth, 2).map((row, at) => row.map((value) => (value > 2 * at - 4 ? value : 0)));
    const [dense, sparse] = await gpu.scope(() => {
      const extras = {
        bias: upload(gpu, values[0].concat(values[0]).slice(0, outputs)),
        residual: upload(gpu, randomMatrix(rows, outputs, 3)),
      };
      return Promise.all(
        [false, true].map((sparse) => packed.linear(upload(gpu, values), { sparse, ...extras }).read()),
      );
    });
    packed.dispose();
    expectClose(sparse, [...dense], 5e-5);
    expect(gpu.liveBytes).toBe(0);
  });

  test('more columns than one dimension of a grid has room for', async () => {
    const { gpu } = devices;
    const outputs = 2 ** 18 + 4;
    const data = new Float32Array(16 * outputs).map((_, at) => (at % 16 === 0 ? at / 16 : 0));
    const packed = new PackedMatrix(gpu, { shape: [outputs, 16], data }, 'f32');
    const result = await gpu.scope(() => packed.linear(gpu.upload(new Float32Array(16).fill(1), [1, 16])).read());
    packed.dispose();
    expect(result.findIndex((value, at) => value !== at)).toBe(-1);
  });

  test('weights, inputs and outputs in pieces', async () => {
    await check(devices.cramped, 'f32', [150, 64, 150], 1);
    await check(devices.cramped, 'f32', [150, 64, 50], 2);
  });

  test('int8 and f16 take a quarter and a half of the memory', () => {
    const { gpu } = devices;
    const [f32, f16, int8] = ['f32', 'f16', 'int8'].map((storage) => {
      const packed = new PackedMatrix(gpu, { shape: [64, 512], data: new Float32Array(64 * 512) }, storage);
      const { liveBytes } = gpu;
      packed.dispose();
      return liveBytes;
    });
    expect([f16, int8]).toEqual([f32 / 2, f32 / 4 + 4 * 64]);
  });

  test('odd rows, values too large for f16 and bad picks are refused', () => {
    const { gpu } = devices;
    const make = (depth: number, storage) =>
      new PackedMatrix(gpu, { shape: [2, depth], data: new Float32Array(2 * depth).fill(1e5) }, storage);
    expect(() => make(8, 'f32')).toThrow('multiples of 16');
    expect(() => make(16, 'f16')).toThrow('too large for f16');
    const packed = make(16, 'f32');
    const pick = (...picks) => gpu.scope(() => packed.linear(gpu.zeros([1, 16]), { picks: Uint32Array.from(picks) }));
    expect(() => pick(2)).toThrow('must be below 2');
    expect(() => pick(1, 0)).toThrow('rising order');
    packed.dispose();
  });
});
