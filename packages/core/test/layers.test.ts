// Parameters and the layers built on them. The ops themselves are tested elsewhere.
import { afterEach, expect, test } from 'vitest';
import {
  embeddingLayer,
  gruLayer,
  layerNormLayer,
  linearLayer,
  ModelError,
  Packing,
  Parameters,
  Random,
  type Weights,
} from '../src/index.ts';
import { testGpu } from './gpu.ts';

const gpu = await testGpu();
afterEach(() => expect(gpu.liveBytes).toBe(0));

function network(source: Random | Weights, hidden = 4) {
  const parameters = new Parameters(gpu, source);
  const embedding = embeddingLayer(parameters, 'embedding', { count: 7, size: 3 });
  const encoder = gruLayer(parameters, 'encoder', { input: 3, hidden, directions: 2 });
  const norm = layerNormLayer(parameters, 'norm', { size: 2 * hidden });
  const output = linearLayer(parameters, 'output', { input: 2 * hidden, output: 5, bias: false });
  const run = () => gpu.scope(() => output(norm(encoder(embedding(Uint32Array.of(1, 6, 2)), new Packing([3])))).read());
  return { parameters, run };
}

async function outcome(source: Random | Weights) {
  // Parameters outlive the scope in which they are made.
  const { parameters, run } = gpu.scope(() => network(source));
  const result = { weights: await parameters.read(), output: await run() };
  parameters.dispose();
  return result;
}

test('layers name and shape their weights', async () => {
  const { weights } = await outcome(new Random(1));
  expect(Object.fromEntries([...weights].map(([name, { shape }]) => [name, shape]))).toEqual({
    'embedding.weight': [7, 3],
    'encoder.inputWeight': [24, 3],
    'encoder.inputBias': [24],
    'encoder.hiddenWeight': [24, 4],
    'encoder.hiddenBias': [24],
    'norm.gain': [8],
    'norm.bias': [8],
    'output.weight': [5, 8],
  });
});

test('the same seed, or the weights read back, give the same network', async () => {
  const first = await outcome(new Random(1));
  expect(await outcome(new Random(1))).toEqual(first);
  expect(await outcome(first.weights)).toEqual(first);
  expect((await outcome(new Random(2))).output).not.toEqual(first.output);
});

test('a linear layer applies its bias and activation', async () => {
  const stored = new Map([
    ['layer.weight', { shape: [2, 2], data: Float32Array.of(1, 2, -3, -4) }],
    ['layer.bias', { shape: [2], data: Float32Array.of(10, 1) }],
  ]);
  const parameters = new Parameters(gpu, stored);
  const layer = linearLayer(parameters, 'layer', { input: 2, output: 2, activation: 'relu' });
  expect([...(await gpu.scope(() => layer(gpu.upload(Float32Array.of(1, 2), [1, 2])).read()))]).toEqual([15, 0]);
  expect(() => linearLayer(parameters, 'layer', { input: 2, output: 2 })).toThrow('Two parameters are called');
});

test('stored weights that do not fit are refused by name, and nothing leaks', async () => {
  const { weights } = await outcome(new Random(1));
  expect(() => network(weights, 5)).toThrow('"encoder.inputWeight" has shape [24,3], but its settings need [30,3]');
  weights.delete('norm.bias');
  expect(() => network(weights)).toThrow(new ModelError('The model has no weight "norm.bias".'));
});
