// Softmax, log-softmax and cross-entropy against float64 twins.
import { expect, test } from 'vitest';
import { checkGradients, crossEntropy, type Gpu, logSoftmax, Random, softmax } from '../../src/index.ts';
import {
  dot,
  eachVariant,
  expectClose,
  expectTwin,
  forRandomShapes,
  largest,
  type Matrix,
  ODD_SHAPES,
  randomMatrix,
  SHAPES_IN_PIECES,
  sum,
  upload,
} from './harness.ts';

function logProbabilities(row: number[]): number[] {
  const peak = largest(row);
  const logMass = Math.log(sum(row.map((logit) => Math.exp(logit - peak))));
  return row.map((logit) => logit - peak - logMass);
}

async function checkAll(gpu: Gpu, logits: Matrix, seed = 0): Promise<void> {
  const logs = logits.map(logProbabilities);
  const probabilities = logs.map((row) => row.map(Math.exp));
  await expectTwin(gpu, [logits], softmax, {
    output: probabilities,
    backward: (gradient) => [
      probabilities.map((row, r) => {
        const mean = dot(row, gradient[r]);
        return row.map((p, c) => p * (gradient[r][c] - mean));
      }),
    ],
  });
  const logTwin = {
    output: logs,
    backward: (gradient: Matrix) => [
      gradient.map((row, r) => {
        const total = sum(row);
        return row.map((g, c) => g - probabilities[r][c] * total);
      }),
    ],
  };
  await expectTwin(gpu, [logits], logSoftmax, logTwin, 5e-5);

  const random = new Random(seed);
  const classes = logits[0].length;
  const targets = Uint32Array.from(logits, () => random.integer(classes));
  const weights = Float32Array.from(logits, () => random.integer(4) / 2);
  for (const options of [{}, { weights, smoothing: 0.1 }]) {
    const { smoothing = 0 } = options;
    const weight = (r: number) => options.weights?.[r] ?? 1;
    const wanted = logs.map((row, r) =>
      row.map((_, c) => smoothing / classes + (c === targets[r] ? 1 - smoothing : 0)),
    );
    await expectTwin(gpu, [logits], (x) => crossEntropy(x, targets, options), {
      output: logs.map((row, r) => [-weight(r) * dot(wanted[r], row)]),
      backward: (gradient) => [
        probabilities.map((row, r) => row.map((p, c) => gradient[r][0] * weight(r) * (p - wanted[r][c]))),
      ],
    });
  }
}

eachVariant((devices) => {
  test('random shapes', () =>
    forRandomShapes((rows, columns, seed) => checkAll(devices.gpu, randomMatrix(rows, columns, seed, 3), seed)));

  test.each(ODD_SHAPES)('%i x %i', (rows, columns) => checkAll(devices.gpu, randomMatrix(rows, columns, 1, 3)));

  test.each(SHAPES_IN_PIECES)('%i x %i in pieces', (rows, columns, device) =>
    checkAll(devices[device], randomMatrix(rows, columns, 2, 3)),
  );

  test.each([299, 300])('%i logits that are huge, far from zero, masked, rising or equal', async (columns) => {
    await checkAll(devices.gpu, randomMatrix(3, columns, 3, 1e30));
    await checkAll(devices.gpu, [...randomMatrix(2, columns, 4, 2, 1e5), ...randomMatrix(2, columns, 5, 2, -1e5)]);
    const [row] = randomMatrix(1, columns, 6);
    const masked = row.map((logit, c) => (c < 200 ? Math.fround(-1e30) : logit));
    await checkAll(devices.gpu, [masked, row.map((_, c) => c), row.map(() => 0)]);
  });

  test('masks whose sum overflows leave the loss alone', async () => {
    const { gpu } = devices;
    const loss = gpu.scope(() => crossEntropy(upload(gpu, [[-3e38, -3e38, 1, 1]]), Uint32Array.of(2)).read());
    expectClose(await loss, [Math.LN2]);
  });

  test('a NaN logit leaves no finite loss, so that divergence is seen', async () => {
    const { gpu } = devices;
    const loss = gpu.scope(() => crossEntropy(upload(gpu, [[0, Number.NaN, 1]]), Uint32Array.of(2)).read());
    expect(Number.isFinite((await loss)[0])).toBe(false);
  });

  test('more rows than a dimension has workgroups', async () => {
    const { gpu } = devices;
    const logits = randomMatrix(65_600, 2, 7);
    expectClose(await gpu.scope(() => logSoftmax(upload(gpu, logits)).read()), logits.map(logProbabilities));
  });

  test('numeric gradients', async () => {
    const logits = upload(devices.gpu, randomMatrix(3, 5, 8));
    const options = { weights: Float32Array.of(1, 0.5, 2), smoothing: 0.2 };
    await checkGradients([logits], () => softmax(logits));
    await checkGradients([logits], () => logSoftmax(logits));
    await checkGradients([logits], () => crossEntropy(logits, Uint32Array.of(4, 0, 2), options));
    logits.dispose();
  });

  test('no rows, and bad arguments', async () => {
    const { gpu } = devices;
    expect(await gpu.scope(() => crossEntropy(gpu.empty([0, 5]), Uint32Array.of()).read())).toHaveLength(0);
    gpu.scope(() => {
      const logits = gpu.zeros([2, 3]);
      expect(() => crossEntropy(logits, Uint32Array.of(0, 3))).toThrow('targets[1] is 3');
      expect(() => crossEntropy(logits, Uint32Array.of(0))).toThrow('2 rows have 1 targets');
      expect(() => crossEntropy(logits, Uint32Array.of(0, 1), { weights: Float32Array.of(1) })).toThrow('1 weights');
      expect(() => crossEntropy(logits, Uint32Array.of(0, 1), { smoothing: 2 })).toThrow('smoothing');
      expect(() => softmax(gpu.zeros([3]))).toThrow('not [rows, columns]');
    });
  });
});
