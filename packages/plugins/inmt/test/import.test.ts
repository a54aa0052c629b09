import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { decodeWeights, encodeWeights, sinusoids } from '@foreword/core';
import { describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { greedyOutput, idsOf, importFolder, logitError } from './checkpoints.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/import/${name}`, import.meta.url));
const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
const gpu = await testGpu();
const marian = (options, changes) => importFolder(fixture('marian'), options, changes);
const withConfig = (fields) => ({ 'config.json': (config) => ({ ...config, ...fields }) });

describe.each([
  ['marian', {}, { sharedEmbeddings: true, tiedOutput: true }],
  ['marian-separate', {}, { sharedEmbeddings: false, tiedOutput: true }],
  ['t5', {}, { sharedEmbeddings: true, tiedOutput: true }],
  ['t5-gated', { language: 'en-fr' }, { sharedEmbeddings: true, tiedOutput: false }],
])('%s', async (name, options, tables) => {
  const model = await importFolder(fixture(name), options);
  const { sentences } = expected[name];

  test('stores each table once', () => expect(model.info.settings.network).toMatchObject(tables));

  test("has Transformers' source ids", () =>
    expect(idsOf(model, expected[name])).toEqual(sentences.map(({ ids }) => ids)));

  test("has Transformers' logits", async () => expect(await logitError(gpu, model, expected[name])).toBeLessThan(1e-3));

  test("has Transformers' greedy output", async () => {
    expect(await greedyOutput(gpu, model, expected[name])).toEqual(sentences.map(({ greedy }) => greedy));
  });
});

test('takes an older Marian file, which holds every tied copy and the waves', async () => {
  const plain = await marian();
  const { network } = plain.info.settings;
  const weights = decodeWeights(readFileSync(fixture('marian/model.safetensors')));
  const waves = { shape: [network.maxPositions, network.width], data: sinusoids(network) };
  for (const name of ['lm_head', 'model.encoder.embed_tokens', 'model.decoder.embed_tokens']) {
    weights.set(`${name}.weight`, weights.get('model.shared.weight'));
  }
  weights.set('model.decoder.embed_positions.weight', waves);
  expect(await marian({}, { 'model.safetensors': encodeWeights(weights, 'f32') })).toEqual(plain);
  waves.data.reverse();
  await expect(marian({}, { 'model.safetensors': encodeWeights(weights, 'f32') })).rejects.toThrow('fixed waves');
});

test("finds Marian's languages, and the code of its target", async () => {
  const stating = (fields) => ({ 'tokenizer_config.json': (config) => ({ ...config, ...fields }) });
  expect((await marian({}, stating({ source_lang: 'hin', target_lang: 'eng' }))).info.languages).toEqual(['hi', 'en']);
  await expect(marian({}, { 'tokenizer_config.json': null })).rejects.toThrow('--language');

  const multilingual = (options) => importFolder(fixture('marian-separate'), options, stating({ target_lang: 'gem' }));
  await expect(multilingual({})).rejects.toThrow('the targets are eng, deu.');
  await expect(multilingual({ language: 'fr-de', sourcePrefix: '>>de<<' })).rejects.toThrow('no code >>de<<');
  for (const options of [{ language: 'fr-de' }, { language: 'fra-deu' }, { sourcePrefix: '>>deu<<' }]) {
    expect((await multilingual(options)).info.settings.sourcePrefixIds).toEqual([3]);
  }
});

test('asks for the prefix of a pair that T5 does not list', async () => {
  await expect(importFolder(fixture('t5'), { language: 'fr-en' })).rejects.toThrow('it lists en-fr.');
  const { info } = await importFolder(fixture('t5'), { language: 'fr-en', sourcePrefix: '' });
  expect(info).toMatchObject({ languages: ['fr', 'en'], settings: { sourcePrefixIds: [] } });
});

test.each([
  [{ decoder_layers: 3 }, 'no weight "model.decoder.layers.2.'],
  [{ encoder_ffn_dim: 48, decoder_ffn_dim: 48 }, 'has the shape [32,16], but config.json implies [48,16]'],
  [{ decoder_attention_heads: 4 }, 'same number of heads'],
  [{ activation_function: 'mish' }, 'activation_function'],
  [{ vocab_size: 50 }, 'only 50 ids'],
  [{ eos_token_id: 5 }, 'ends sentences with id 5'],
])('refuses a config.json with %j', (fields, message) =>
  expect(marian({}, withConfig(fields))).rejects.toThrow(message),
);
