// Matrix products and linear layers against float64 twins and central differences.
import { ACTIVATIONS, CAPABILITIES, planMatmul } from '@foreword/kernels';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Activation, checkGradients, differentiate, type Gpu, linear, matmul, Random } from '../../src/index.ts';
import { testGpu } from '../gpu.ts';
import {
  eachVariant,
  expectClose,
  expectTwin,
  type Matrix,
  randomMatrix,
  seeds,
  sum,
  times,
  upload,
} from '../rowwise/harness.ts';
import { columnTotals, multiplied, rowDots, sigmoid, transposed } from './algebra.ts';

const TRANSPOSITIONS = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);
const TOLERANCE = 1e-4;

/** The normal distribution function by its Taylor series, which shares nothing with the kernel's formula. */
function normalBelow(x: number): number {
  if (Math.abs(x) > 9) return x > 0 ? 1 : 0;
  let term = x;
  const series = x + sum(times(200, (index) => (term *= (x * x) / (2 * index + 3))));
  return 0.5 + (series * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

const FUNCTIONS: Record<Activation, (x: number) => number> = {
  tanh: Math.tanh,
  relu: (x) => Math.max(x, 0),
  sigmoid,
  gelu: (x) => x * normalBelow(x),
  geluTanh: (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3))),
  swish: (x) => x * sigmoid(x),
};

function checkMatmul(gpu: Gpu, [rows, depth, columns]: number[], options = TRANSPOSITIONS[0], seed = 1) {
  const [a, b] = [randomMatrix(rows, depth, seed, 0.3), randomMatrix(depth, columns, seed + 1, 0.3)];
  const stored = (left: Matrix, right: Matrix) => [
    options.transposeA ? transposed(left) : left,
    options.transposeB ? transposed(right) : right,
  ];
  const twin = {
    output: multiplied(a, b),
    backward: (gradient: Matrix) => stored(rowDots(gradient, b), multiplied(transposed(a), gradient)),
  };
  return expectTwin(gpu, stored(a, b), (left, right) => matmul(left, right, options), twin, TOLERANCE);
}

function checkLinear(gpu: Gpu, x: Matrix, weight: Matrix, bias: number[], activation?: Activation) {
  const apply = activation ? FUNCTIONS[activation] : (value: number) => value;
  const sums = rowDots(x, weight).map((row) => row.map((value, column) => value + bias[column]));
  const twin = {
    output: sums.map((row) => row.map(apply)),
    backward(gradient: Matrix) {
      const bySum = sums.map((row, r) =>
        row.map((value, c) => (gradient[r][c] * (apply(value + 1e-6) - apply(value - 1e-6))) / 2e-6),
      );
      return [multiplied(bySum, weight), multiplied(transposed(bySum), x), columnTotals(bySum)];
    },
  };
  return expectTwin(
    gpu,
    [x, weight, bias],
    (x, weight, bias) => {
      const output = linear(x, weight, { bias, activation });
      weight.changed(); // Drops any copy of the weight, which would count as a leak.
      return output;
    },
    twin,
    TOLERANCE,
  );
}

/** For shapes too large for the twins. Sums of small integers are exact in any order. */
async function checkIntegers(gpu: Gpu, rows: number, depth: number, columns: number): Promise<void> {
  const random = new Random(4);
  const integers = (length: number) => Float32Array.from({ length }, () => random.integer(9) - 4);
  const [x, weight, bias] = [integers(rows * depth), integers(columns * depth), integers(columns)];
  const actual = await gpu.scope(() =>
    linear(gpu.upload(x, [rows, depth]), gpu.upload(weight, [columns, depth]), { bias: gpu.upload(bias) }).read(),
  );
  const wrong = actual.findIndex((value, at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    let total = bias[column];
    for (let k = 0; k < depth; k++) total += x[row * depth + k] * weight[column * depth + k];
    return value !== total;
  });
  expect([actual.length, wrong]).toEqual([rows * columns, -1]);
}

const randomLayer = (rows: number, inputs: number, outputs: number): [Matrix, Matrix, number[]] => [
  randomMatrix(rows, inputs, 1),
  randomMatrix(outputs, inputs, 2, inputs ** -0.5),
  randomMatrix(1, outputs, 3)[0],
];

eachVariant((devices) => {
  test('matmul on random shapes', () => {
    const shapes = fc.array(fc.integer({ min: 1, max: 140 }), { minLength: 3, maxLength: 3 });
    const property = fc.asyncProperty(shapes, fc.constantFrom(...TRANSPOSITIONS), seeds, (...drawn) =>
      checkMatmul(devices.gpu, ...drawn),
    );
    return fc.assert(property, { seed: 1, numRuns: 16 });
  });

  test.each([
    [1, 1, 1],
    [1, 259, 130],
    [33, 1, 17],
    [65, 17, 129],
    [19, 1500, 21],
    [1, 3001, 1],
  ])('matmul of %i x %i x %i in each transposition', async (...shape) => {
    for (const options of TRANSPOSITIONS) await checkMatmul(devices.gpu, shape, options);
  });

  test.each([
    [[333, 37, 50], TRANSPOSITIONS[0]],
    [[37, 333, 50], TRANSPOSITIONS[2]],
    [[50, 37, 64], TRANSPOSITIONS[3]],
    [[20, 64, 200], TRANSPOSITIONS[1]],
    [[20, 200, 64], TRANSPOSITIONS[0]],
  ])('matmul of %j in pieces', (shape, options) => checkMatmul(devices.cramped, shape, options));

  test.each([
    [1925, 11, 1930],
    [129, 16_390, 130],
  ])('%i x %i x %i, which a GPU does in its largest tiles', (rows, depth, columns) => {
    expect(planMatmul(CAPABILITIES.hardware, { rows, columns, depth }).tile.rows).toBe(128);
    return checkIntegers(devices.gpu, rows, depth, columns);
  });

  test('what an earlier tensor left in a buffer does not reach the result', async () => {
    const { gpu } = devices;
    gpu.scope(() => times(8, () => gpu.upload(new Float32Array(64).fill(Number.NaN))));
    await gpu.finish();
    await checkMatmul(gpu, [3, 5, 7]);
  });

  test.each([undefined, ...ACTIVATIONS])('linear with activation %s', (activation) =>
    checkLinear(devices.gpu, ...randomLayer(1, 13, 11), activation),
  );

  test.each(ACTIVATIONS)('%s at extreme values', (activation) => {
    const extremes = [-3e4, -200, -89, -12, -3, -1e-3, 1e-3, 3, 12, 89, 200, 3e4];
    return checkLinear(
      devices.gpu,
      [[1]],
      transposed([extremes]),
      extremes.map(() => 0),
      activation,
    );
  });

  test.each([
    [45, 70, 37],
    [3, 1100, 20],
  ])('linear of %i x %i x %i', (...shape) => checkLinear(devices.gpu, ...randomLayer(...shape), 'tanh'));

  test.each([
    [333, 37, 50],
    [20, 64, 200],
  ])('linear of %i x %i x %i in pieces', (...shape) => checkLinear(devices.cramped, ...randomLayer(...shape), 'tanh'));

  test('gradients match central differences', async () => {
    const { gpu } = devices;
    const [x, weight, bias] = randomLayer(35, 20, 18).map((values) => upload(gpu, values));
    await checkGradients([x, weight, bias], () => linear(x, weight, { bias, activation: 'tanh' }));
    await checkGradients([x], () => matmul(x, x, { transposeB: true }));
    for (const tensor of [x, weight, bias]) tensor.dispose();
  });

  test('an empty batch gives no rows and zero gradients', async () => {
    const { gpu } = devices;
    const results = await gpu.scope(() => {
      const [weight, bias] = [upload(gpu, [[1, 2]]), upload(gpu, [3])];
      const { value, gradients } = differentiate([weight, bias], () => linear(gpu.empty([0, 2]), weight, { bias }));
      return Promise.all([value, ...gradients].map((tensor) => tensor.read()));
    });
    expect(results.map((values) => [...values])).toEqual([[], [0, 0], [0]]);
  });

  test('shapes and names that do not fit are refused', () => {
    const { gpu } = devices;
    gpu.scope(() => {
      const [a, b] = [gpu.zeros([2, 3]), gpu.zeros([4, 3])];
      expect(() => matmul(a, b)).toThrow('cannot multiply [2,3] by [4,3]');
      expect(() => linear(a, gpu.zeros([4, 2]))).toThrow('the weight has shape [4,2], not [4,3]');
      expect(() => linear(a, b, { bias: gpu.zeros([3]) })).toThrow('the bias has shape [3], not [4]');
      expect(() => linear(a, b, { activation: 'elu' as any })).toThrow('not "elu"');
    });
  });
});

test.each([
  [3, 140_001, 2],
  [140_001, 2, 1],
  [1, 2, 140_001],
])('%i x %i x %i, which takes several dispatches', async (...shape) => checkIntegers(await testGpu(), ...shape));

test('a sum that spans dispatches gets its bias once and its activation last', async () => {
  const gpu = await testGpu();
  const halves = Float32Array.from({ length: 140_000 }, (_, at) => (at < 135_000 ? -1 : 28));
  const output = gpu.scope(() => {
    const [x, weight] = [halves, halves.map(() => 1)].map((values) => gpu.upload(values, [1, values.length]));
    return linear(x, weight, { bias: upload(gpu, [7]), activation: 'relu' }).read();
  });
  expectClose(await output, [5007], 0);
});
