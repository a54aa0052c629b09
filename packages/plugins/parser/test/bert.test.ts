import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Parameters } from '@foreword/core';
import { differencesBetween } from '@foreword/core/conformance';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { packedBert, trainableBert } from '../src/bert/stack.ts';
import { importFolder, linesWithOtherIds, stateError } from './checkpoints.ts';
import { open, trainToy } from './toy-model.ts';

const gpu = await testGpu();
const fixture = (name) => fileURLToPath(new URL(`fixtures/bert/${name}`, import.meta.url));
const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

test.each(Object.keys(expected))("%s has Transformers' ids and hidden states", async (name) => {
  const model = await importFolder(fixture(name));
  expect(await linesWithOtherIds(model, expected[name])).toEqual([]);
  expect(await stateError(gpu, model, expected[name])).toBeLessThan(1e-4);
  if (name !== 'mecab') expect(await stateError(gpu, model, expected[name], { packed: true })).toBeLessThan(1e-4);
});

test('an imported BERT has to be fine-tuned, and then parses', async () => {
  const init = await importFolder(fixture('mecab'));
  await expect(open(gpu, init)).rejects.toThrow('has not learnt to parse yet');
  const model = await trainToy(gpu, { frozenLayers: 1, learningRate: 0.01, epochs: 10 }, { init });
  const isChanged = (name) => `${model.weights.get(name).data}` !== `${init.weights.get(name).data}`;
  const names = ['tokens.weight', '0.inner.weight', '1.inner.weight'];
  expect(names.map((name) => isChanged(`bert.${name}`))).toEqual([false, false, true]);

  const predictor = await open(gpu, model);
  const results = await predictor.predict([{ text: '姉は家の水を飲んだ。' }, { text: '弟が水を' }]);
  expect(results.map(({ chunks }) => chunks.map(({ head }) => head))).toEqual([
    [3, 2, 3, -1],
    [2, 2],
  ]);
  await expect(predictor.predict([{ text: '姉が水を'.repeat(10) }])).rejects.toThrow('positions');
  predictor.dispose();
});

test('frozen layers and the trained ones above them make the same BERT, of which the top can be left off', async () => {
  const init = await importFolder(fixture('cased'));
  const { bert } = init.info.settings;
  const [trained, frozen] = [new Parameters(gpu, init.weights), new Parameters(gpu, init.weights)];
  const [split, whole] = [trainableBert({ trained, frozen, frozenLayers: 1 }, init, bert), packedBert(gpu, init, bert)];
  const ids = Uint32Array.of(2, 7, 9, 3);
  const [found, wanted] = await gpu.scope(() =>
    Promise.all([split.run(split.frozen(split.tokens(ids)), [4]).read(), whole.run(whole.tokens(ids), [4]).read()]),
  );
  for (const owner of [split, whole, trained, frozen]) owner.dispose();
  expect([...found]).toEqual([...wanted].map((value) => expect.closeTo(value, 4)));

  const { info, weights } = await trainToy(gpu, { epochs: 2, bertLayers: 1, frozenLayers: 1 }, { init });
  expect([info.settings.bert.layers, weights.has('bert.0.inner.weight'), weights.has('bert.1.inner.weight')]).toEqual([
    1,
    true,
    false,
  ]);
});

test('a parser keeps its BERT packed, and parses as it does with the same values in f32', async () => {
  const init = await importFolder(fixture('cased'));
  const model = await trainToy(gpu, { epochs: 1 }, { init: { ...init, info: { ...init.info, storage: 'int8' } } });
  const before = gpu.liveBytes;
  const found = [];
  for (const storage of ['int8', 'f32']) {
    const predictor = await open(gpu, { ...model, info: { ...model.info, storage } });
    found.push({ bytes: gpu.liveBytes, results: await predictor.predict([{ text: '弟が水を' }]) });
    predictor.dispose();
  }
  expect(differencesBetween(found[0].results[0], found[1].results[0])).toEqual([]);
  expect(found[0].bytes).toBeLessThan(found[1].bytes);
  expect(gpu.liveBytes).toBe(before);
});

test.each([
  [{ 'config.json': { hidden_size: 16 } }, 'but config.json implies'],
  [{ 'config.json': { num_hidden_layers: 3 } }, 'no weight "encoder.layer.2'],
  [{ 'config.json': { position_embedding_type: 'relative_key' } }, 'position_embedding_type'],
  [{ 'config.json': { vocab_size: 5 } }, 'the model has only 5'],
  [{ 'tokenizer_config.json': { mecab_kwargs: { mecab_dic: 'unidic_lite' } } }, 'only IPADIC'],
])('refuses %j', (changes, message) => expect(importFolder(fixture('mecab'), changes)).rejects.toThrow(message));
