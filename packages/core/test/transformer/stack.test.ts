// Stacks that take embedded rows, against the layers of Transformers' Whisper (oracles/speech_stacks.py).
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  decodeWeights,
  InferenceStack,
  InferenceTransformer,
  Parameters,
  stackSettings,
  Transformer,
  TransformerStack,
  transformerSettings,
} from '../../src/index.ts';
import { testGpu } from '../gpu.ts';
import { expectClose } from '../rowwise/harness.ts';
import { oracle, tinyModel } from './models.ts';

const gpu = await testGpu();
const fixture = (name) => readFileSync(new URL(`../fixtures/speech/${name}`, import.meta.url));
const expected = JSON.parse(`${fixture('expected.json')}`);
const weights = decodeWeights(fixture('weights.safetensors'));
const frames = () => gpu.upload(weights.get('frames').data, [20, 16]);
const layers = { width: 16, heads: 2, headSize: 8, feedForward: 16, activation: 'gelu', positions: 'learned' };

test('one specification gives a speech encoder for training and for inference', async () => {
  const settings = stackSettings.parse({ ...layers, name: 'encoder', layers: 1, maxPositions: 20 });
  const parameters = new Parameters(gpu, weights);
  const packed = new InferenceStack(gpu, settings, weights);
  for (const stack of [new TransformerStack(parameters, settings), packed]) {
    expectClose(await gpu.scope(() => stack.run(frames(), [20]).read()), expected.states, 1e-4);
    expect(() => gpu.scope(() => stack.run(frames(), [19]))).toThrow('The embedded rows');
    expect(() => gpu.scope(() => stack.run(frames(), [21]))).toThrow('takes 1 to 20');
  }
  parameters.dispose();
  packed.dispose();
  expect(gpu.liveBytes).toBe(0);
});

test('a decoder attends to embedded rows, after a prefix of its own', async () => {
  const [startId, ...targetPrefix] = expected.start;
  const settings = transformerSettings.parse({
    ...{ ...layers, sourceVocabulary: 10, targetVocabulary: 10, startId, targetPrefix, endId: 0 },
    ...{ encoderLayers: 1, decoderLayers: 1, maxPositions: 12, sourcePositions: 20 },
    ...{ scaleEmbeddings: false, outputBias: false },
  });
  const model = new InferenceTransformer(gpu, settings, weights, { banned: [0] });
  const decoder = gpu.scope(() => model.encodeRows(frames(), [20], [0]));
  const [predictions] = await decoder.predict([{ sentence: 0, tokens: expected.tokens }]);
  const found = predictions.slice(0, -1).map(({ logProbability }) => logProbability);
  expectClose(found, expected.logProbabilities, 1e-4);
  expect((await decoder.attention([{ sentence: 0, tokens: expected.tokens }]))[0][0]).toHaveLength(6);
  expect((await decoder.search([{ sentence: 0 }]))[0][0].tokens).toHaveLength(10);
  decoder.dispose();
  model.dispose();
});

test('training gives the target prefix to the decoder, and does not score it', async () => {
  const parameters = new Parameters(gpu, tinyModel('marian').weights);
  const { settings } = tinyModel('marian', { targetPrefix: [4, 2] });
  const prefixed = new Transformer(parameters, settings);
  const others = new Parameters(gpu, tinyModel('marian').weights);
  const plain = new Transformer(others, tinyModel('marian').settings);
  const logits = (network, pairs) => gpu.scope(() => network.logits(pairs).read());
  const each = await Promise.all(
    oracle.pairs.map(({ source, target }) => logits(plain, [{ source, target: [4, 2, ...target] }])),
  );
  expectClose(
    await logits(prefixed, oracle.pairs),
    each.flatMap((own) => [...own.subarray(2 * 11)]),
    1e-5,
  );
  parameters.dispose();
  others.dispose();
});

test('Transformers that are loaded from one stream share their weights', async () => {
  const { settings, weights: own } = tinyModel('marian');
  let reads = 0;
  async function* weightStream() {
    reads++;
    yield* own;
  }
  const load = (changes) =>
    InferenceTransformer.load(gpu, { ...settings, ...changes }, { weights: new Map(), weightStream });
  const [first, second] = await Promise.all([load({}), load({ targetPrefix: [1] })]);
  const bytes = gpu.liveBytes;
  first.dispose();
  first.dispose();
  expect([reads, gpu.liveBytes]).toEqual([1, bytes]);
  second.dispose();
  expect(gpu.liveBytes).toBe(0);
  (await load({})).dispose();
  expect(reads).toBe(2);
  await expect(load({ decoderLayers: 3 })).rejects.toThrow('no weight "decoder.2');
  expect(gpu.liveBytes).toBe(0);
});

test('a long search takes back the cache of its dead hypotheses, and still scores as a fresh decoder does', async () => {
  const [width, maxTokens] = [8, 200];
  const { settings, weights: own } = tinyModel('marian', { maxPositions: 256 });
  const model = new InferenceTransformer(gpu, settings, own, { banned: [settings.endId] });
  const [decoder, fresh] = [model.encode([[3, 1, 0]]), model.encode([[3, 1, 0]])];
  const before = gpu.liveBytes;
  const [[best]] = await decoder.search([{ sentence: 0, maxTokens }], { width });
  const slotBytes = 4 * (2 * 32 + 16);
  expect(gpu.liveBytes - before).toBeLessThan(width * maxTokens * slotBytes * 0.75);
  for (const scorer of [decoder, fresh]) {
    const [scored] = await scorer.predict([{ sentence: 0, tokens: best.tokens }]);
    expectClose(
      scored.slice(0, -1).map(({ logProbability }) => logProbability),
      best.logProbabilities,
      1e-4,
    );
    scorer.dispose();
  }
  model.dispose();
});
