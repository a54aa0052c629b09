// AdamW in every variant, against PyTorch and against a float64 twin.
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { AdamW, type AdamWSettings, type Gpu, initialisers, Parameters, Random } from '../src/index.ts';
import oracle from './fixtures/adamw.json';
import { TARGETS } from './gpu.ts';

interface Run {
  settings: AdamWSettings;
  shapes: number[][];
  start: number[][];
  steps: { learningRate: number; gradients: number[][] }[];
}
type Outcome = { norm: number; weights: number[][] }[];

function twin({ settings: { beta1, beta2, weightDecay, clipNorm }, shapes, start, steps }: Run): Outcome {
  const states = start.map((values) => values.map((weight) => ({ weight, mean: 0, variance: 0 })));
  return steps.map(({ learningRate, gradients }, step) => {
    const norm = Math.sqrt(gradients.flat().reduce((sum, value) => sum + value * value, 0));
    const weights = states.map((tensor, which) =>
      tensor.map((state, index) => {
        const gradient = gradients[which][index] * Math.min(1, clipNorm / (norm + 1e-6));
        state.mean = beta1 * state.mean + (1 - beta1) * gradient;
        state.variance = beta2 * state.variance + (1 - beta2) * gradient ** 2;
        if (shapes[which].length > 1) state.weight *= 1 - learningRate * weightDecay;
        const deviation = Math.sqrt(state.variance / (1 - beta2 ** (step + 1)));
        state.weight -= (learningRate * state.mean) / (1 - beta1 ** (step + 1)) / (deviation + 1e-8);
        return state.weight;
      }),
    );
    return { norm, weights };
  });
}

async function onGpu(gpu: Gpu, { settings, shapes, start, steps }: Run): Promise<Outcome> {
  const stored = new Map(shapes.map((shape, which) => [`${which}`, { shape, data: Float32Array.from(start[which]) }]));
  const parameters = new Parameters(gpu, stored);
  for (const [name, { shape }] of stored) parameters.add(name, shape, initialisers.constant(0));
  const optimiser = new AdamW(parameters, settings);
  const outcome: Outcome = [];
  for (const [step, { learningRate, gradients }] of steps.entries()) {
    const [squaredNorm] = await gpu.scope(() => {
      const tensors = shapes.map((shape, which) => {
        // Leaves NaN in the padding of the buffer that the gradient then gets.
        gpu.upload(new Float32Array(4 * Math.ceil(gradients[which].length / 4)).fill(Number.NaN)).dispose();
        return gpu.upload(Float32Array.from(gradients[which]), shape);
      });
      return optimiser.update(tensors, step + 1, learningRate).read();
    });
    const weights = [...(await parameters.read()).values()].map(({ data }) => [...data]);
    outcome.push({ norm: Math.sqrt(squaredNorm), weights });
  }
  optimiser.dispose();
  parameters.dispose();
  return outcome;
}

function expectSame(actual: Outcome, expected: Outcome) {
  for (const [step, { norm, weights }] of expected.entries()) {
    expect(Math.abs(actual[step].norm - norm)).toBeLessThanOrEqual(1e-5 * norm);
    const values = actual[step].weights.flat();
    const worst = weights.flat().reduce((most, value, index) => Math.max(most, Math.abs(value - values[index])), 0);
    expect(worst).toBeLessThan(3e-6);
  }
}

function randomRun(shapes: number[][], scale: number, seed: number): Run {
  const random = new Random(seed);
  const draw = (size: number) =>
    shapes.map((shape) =>
      Array.from({ length: shape.reduce((a, b) => a * b) }, () => Math.fround(size * random.normal())),
    );
  const steps = [0.01, 0.02].map((learningRate) => ({ learningRate, gradients: draw(scale) }));
  return { settings: oracle.settings, shapes, start: draw(0.5), steps };
}

test('the twin agrees with PyTorch', () => expectSame(twin(oracle), oracle.steps));

describe.each(Object.entries(TARGETS))('%s', async (_, open) => {
  const gpu = await open({ maxBindingBytes: 2 ** 15 });
  afterAll(() => gpu.destroy());

  test('agrees with PyTorch', async () => expectSame(await onGpu(gpu, oracle), oracle.steps));

  test('agrees with the twin on odd shapes, in pieces, and on tiny and huge gradients', async () => {
    const shape = fc.oneof(
      fc.tuple(fc.integer({ min: 1, max: 10_000 })),
      fc.tuple(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 70 })),
    );
    const shapes = fc.array(shape, { minLength: 1, maxLength: 3 });
    const scale = fc.constantFrom(0, 1e-12, 1e-3, 1, 1e15);
    const property = fc.asyncProperty(shapes, scale, fc.nat(), async (shapes, scale, seed) => {
      const run = randomRun(shapes, scale, seed);
      expectSame(await onGpu(gpu, run), twin(run));
    });
    await fc.assert(property, {
      seed: 1,
      numRuns: 15,
      examples: [
        [[[1]], 1, 0],
        [[[2001, 67], [4097]], 1, 0],
      ],
    });
    expect(gpu.liveBytes).toBe(0);
  });

  test('an update drops layouts derived from the old weights, and refuses a gradient of another shape', () => {
    const parameters = new Parameters(gpu, new Random(1));
    const weight = parameters.add('weight', [2, 3], initialisers.uniform(1));
    const optimiser = new AdamW(parameters, oracle.settings);
    gpu.scope(() => {
      const layout = () => weight.derived('layout', () => gpu.zeros([3, 2]));
      const before = layout();
      optimiser.update([gpu.zeros([2, 3])], 1, 0.1);
      expect(layout() === before).toBe(false);
      expect(() => optimiser.update([gpu.zeros([3, 2])], 2, 0.1)).toThrow('its gradient has [3,2]');
    });
    optimiser.dispose();
    parameters.dispose();
  });
});
