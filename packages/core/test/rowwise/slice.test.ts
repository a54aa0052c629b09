// Slices, joins and element-wise products, against nested arrays.
import { expect, test } from 'vitest';
import { concatenate, multiply, slice } from '../../src/index.ts';
import { eachVariant, expectTwin, randomMatrix, times } from './harness.ts';

eachVariant((devices) => {
  test.each(['gpu', 'cramped'])('rows and columns (%s)', async (device) => {
    const gpu = devices[device];
    const [tall, low, narrow] = [randomMatrix(333, 37, 1), randomMatrix(150, 37, 2), randomMatrix(333, 5, 3)];
    await expectTwin(gpu, [low, tall], (a, b) => concatenate([a, b]), {
      output: [...low, ...tall],
      backward: (gradient) => [gradient.slice(0, 150), gradient.slice(150)],
    });
    await expectTwin(gpu, [tall, narrow], (a, b) => concatenate([a, b], { axis: 1 }), {
      output: tall.map((row, at) => [...row, ...narrow[at]]),
      backward: (gradient) => [gradient.map((row) => row.slice(0, 37)), gradient.map((row) => row.slice(37))],
    });
    await expectTwin(gpu, [tall], (x) => slice(x, 70, 301), {
      output: tall.slice(70, 301),
      backward: (gradient) => [tall.map((row, at) => gradient[at - 70] ?? row.map(() => 0))],
    });
    await expectTwin(gpu, [tall], (x) => slice(x, 3, 10, { axis: -1 }), {
      output: tall.map((row) => row.slice(3, 10)),
      backward: (gradient) => [gradient.map((row) => times(37, (at) => row[at - 3] ?? 0))],
    });
    const other = randomMatrix(333, 37, 4);
    const product = (a, b) => a.map((row, r) => row.map((value, c) => value * b[r][c]));
    await expectTwin(gpu, [tall, other], multiply, {
      output: product(tall, other),
      backward: (gradient) => [product(gradient, other), product(gradient, tall)],
    });
  });

  test('any axis of three, with an empty part', async () => {
    const { gpu } = devices;
    const turned = await gpu.scope(() => {
      const x = gpu.upload(Float32Array.from(times(12, (at) => at)), [2, 2, 3]);
      const turn = (axis: number) => {
        const parts = [slice(x, 1, x.shape[axis], { axis }), slice(x, 1, 1, { axis }), slice(x, 0, 1, { axis })];
        return concatenate(parts, { axis }).read();
      };
      return Promise.all([0, 1, 2].map(turn));
    });
    expect(turned.map((values) => values.join(' '))).toEqual([
      '6 7 8 9 10 11 0 1 2 3 4 5',
      '3 4 5 0 1 2 9 10 11 6 7 8',
      '1 2 0 4 5 3 7 8 6 10 11 9',
    ]);
  });

  test('what does not fit is refused', () => {
    const { gpu } = devices;
    gpu.scope(() => {
      const [a, b] = [gpu.zeros([2, 3]), gpu.zeros([2, 4])];
      expect(() => concatenate([a, b])).toThrow('tensor 1 has shape [2,4], not [2,3]');
      expect(() => concatenate([])).toThrow('no tensors');
      expect(() => slice(a, 1, 3)).toThrow('not within axis 0');
      expect(() => slice(a, 0, 1, { axis: 2 })).toThrow('has no axis 2');
      expect(() => multiply(a, b)).toThrow('has shape [2,4], not [2,3]');
    });
  });
});
