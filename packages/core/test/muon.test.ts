// Muon in every variant, against a float64 twin that is itself held to PyTorch.
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { AdamW, initialisers, Parameters, Random } from '../src/index.ts';
import oracle from './fixtures/muon.json';
import { TARGETS } from './gpu.ts';
import { multiplied, rowDots } from './products/algebra.ts';

const { learningRate, weightDecay } = oracle;
const combine = (a, x, b, y) => x.map((row, i) => row.map((value, j) => a * value + b * y[i][j]));
const norm = (x) => Math.hypot(...x.flat());
const worst = (x, y) => Math.max(...combine(1, x, -1, y).flat().map(Math.abs));

function twin({ start, gradients }, clipNorm = Number.POSITIVE_INFINITY) {
  let [weights, mean] = [start, combine(0, start, 0, start)];
  const stepSize = learningRate * 0.2 * Math.sqrt(Math.max(start.length, start[0].length));
  for (const gradient of gradients) {
    const share = 0.05 * Math.min(1, clipNorm / (norm(gradient) + 1e-6));
    mean = combine(0.95, mean, share, gradient);
    let x = combine(0.95, mean, share, gradient);
    x = combine(1 / Math.max(norm(x), 1e-7), x, 0, x);
    for (let step = 0; step < 5; step++) {
      const gram = rowDots(x, x);
      x = combine(3.4445, x, 1, multiplied(combine(-4.775, gram, 2.0315, multiplied(gram, gram)), x));
    }
    weights = combine(1 - learningRate * weightDecay, weights, -stepSize, x);
  }
  return weights;
}

async function onGpu(gpu, { start, gradients }, clipNorm) {
  const shape = [start.length, start[0].length];
  const parameters = new Parameters(gpu, new Map([['matrix', { shape, data: Float32Array.from(start.flat()) }]]));
  const weights = parameters.add('matrix', shape, initialisers.constant(0));
  const optimiser = new AdamW(parameters, { beta1: 0.9, beta2: 0.98, weightDecay, clipNorm }, () => true);
  for (const [step, gradient] of gradients.entries()) {
    gpu.scope(() => optimiser.update([gpu.upload(Float32Array.from(gradient.flat()), shape)], step + 1, learningRate));
  }
  const values = await weights.read();
  optimiser.dispose();
  parameters.dispose();
  return start.map((row, i) => [...values.subarray(i * row.length, (i + 1) * row.length)]);
}

// PyTorch orthogonalises in bfloat16.
test.each(oracle.cases)('the twin agrees with PyTorch (%#)', (run) => {
  expect(worst(twin(run), run.end)).toBeLessThan(0.05 * worst(run.start, run.end));
});

describe.each(Object.entries(TARGETS))('%s', async (_, open) => {
  const gpu = await open();
  afterAll(() => gpu.destroy());

  test('agrees with the twin on odd shapes, and on zero, small and huge gradients', async () => {
    const side = fc.integer({ min: 1, max: 40 });
    const scales = fc.constantFrom(0, 1e-5, 1, 1e15);
    const property = fc.asyncProperty(side, side, scales, fc.nat(), async (rows, columns, scale, seed) => {
      const random = new Random(seed);
      const draw = (size) =>
        Array.from({ length: rows }, () => Array.from({ length: columns }, () => Math.fround(size * random.normal())));
      const run = { start: draw(0.1), gradients: [draw(scale), draw(scale)] };
      expect(worst(await onGpu(gpu, run, 1), twin(run, 1))).toBeLessThan(1e-5);
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
    expect(gpu.liveBytes).toBe(0);
  });
});
