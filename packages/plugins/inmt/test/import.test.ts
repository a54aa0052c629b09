import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { decodeWeights, encodeWeights, sinusoids } from '@foreword/core';
import { describe, expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { readSpecification } from '../src/settings.ts';
import { greedyOutput, idsOf, importFolder, logitError, searched } from './checkpoints.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/import/${name}`, import.meta.url));
const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
const gpu = await testGpu();
const marian = (options, changes) => importFolder(fixture('marian'), options, changes);
const withConfig = (fields) => ({ 'config.json': (config) => ({ ...config, ...fields }) });

describe.each([
  ['marian', {}, { sharedEmbeddings: true, tiedOutput: true }],
  ['marian-separate', {}, { sharedEmbeddings: false, tiedOutput: true }],
  ['marian-big', { language: 'fr-zh-TW' }, { sharedEmbeddings: true, tiedOutput: true }],
  ['m2m100', { language: 'fr-zu' }, { sharedEmbeddings: true, tiedOutput: true }],
  ['nllb', { language: 'fr-zh-TW' }, { sharedEmbeddings: true, tiedOutput: true }],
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

  test("has Transformers' beam search and scores", async () => {
    const beams = sentences.map(({ beam }) => ({ ...beam, score: expect.closeTo(beam.score, 3) }));
    expect(await searched(gpu, model, expected[name], 4)).toEqual(beams);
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
  expect((await multilingual({})).info).toMatchObject({
    languages: [],
    pairs: { sources: ['fr'], targets: ['en', 'de'] },
  });
  await expect(multilingual({ language: 'fr-it' })).rejects.toThrow('Its targets are en, de.');
  await expect(multilingual({ language: 'fr-de', sourcePrefix: '>>de<<' })).rejects.toThrow('no code >>de<<');
  for (const options of [{ language: 'fr-de' }, { language: 'fra-deu' }, { sourcePrefix: '>>deu<<' }]) {
    expect(readSpecification(await multilingual(options)).sourcePrefixIds).toEqual([3]);
  }
});

test.each([
  ['fr-pt', 'pt', 'por'],
  ['fr-pt-PT', 'pt', 'por'],
  ['fr-pt-BR', 'pt-BR', 'pob'],
  ['fr-CA-pt_br', 'pt-BR', 'pob'],
  ['fr-zh-CN', 'zh-Hans', 'cmn_Hans'],
  ['fr-zh-TW', 'zh-Hant', 'cmn_Hant'],
  ['fr-sr', 'sr-Cyrl', 'srp_Cyrl'],
  ['fr-sr-Latn', 'sr-Latn', 'srp_Latn'],
  ['ROMANCE-jap', 'ja', 'jpn'],
])('--language %s translates into %s', async (language, target, code) => {
  const { languages, sourcePrefixIds, source } = readSpecification(
    await importFolder(fixture('marian-big'), { language }),
  );
  expect(languages[1]).toBe(target);
  expect(sourcePrefixIds).toEqual([source.idOf(`>>${code}<<`)]);
});

describe('NLLB', async () => {
  const nllb = (changes, options = { language: 'fr-zh-TW' }) => importFolder(fixture('nllb'), options, changes);
  const model = await nllb();
  const json = (value) => Buffer.from(JSON.stringify(value));

  test('has a tag for each of its languages, and its licence', () => {
    const { licence, languages, pairs } = model.info;
    expect([licence, languages]).toEqual(['cc-by-nc-4.0', ['fr', 'zh-Hant']]);
    expect(new Set(pairs.targets).size).toBe(202);
    expect(pairs.targets).toEqual(expect.arrayContaining(['ar', 'de', 'fa', 'ja', 'ko', 'ms', 'nb', 'sr', 'sw', 'zh']));
  });

  test("is the same from SentencePiece's file as from tokenizer.json", async () => {
    const added = JSON.parse(readFileSync(fixture('nllb/tokenizer.json'), 'utf8')).added_tokens;
    const numbered = { added_tokens_decoder: Object.fromEntries(added.map((token) => [token.id, token])) };
    const listed = { additional_special_tokens: added.slice(4).map(({ content }) => content) };
    for (const files of [{ 'tokenizer_config.json': json(numbered) }, { 'special_tokens_map.json': json(listed) }]) {
      const other = await nllb({ ...files, 'tokenizer.json': null });
      expect(other.info).toEqual(model.info);
      expect(idsOf(other, expected.nllb)).toEqual(idsOf(model, expected.nllb));
    }
  });

  test("keeps a language's code in the text as text, and never writes one", () => {
    const { source, network } = readSpecification(model);
    expect(source.encode('zho_Hant')).not.toContain(network.targetPrefix[0]);
    expect(source.surface(network.targetPrefix[0])).toBe('');
  });

  test('refuses what it cannot do', async () => {
    await expect(nllb({}, { language: 'fr-tlh' })).rejects.toThrow('does not translate fr-tlh. Its targets are ');
    await expect(nllb({ 'tokenizer.json': null })).rejects.toThrow('nor the language tokens of NLLB');
    await expect(nllb({ 'tokenizer_config.json': json({ legacy_behaviour: true }) })).rejects.toThrow('language first');
    await expect(nllb(withConfig({ vocab_size: 200 }))).rejects.toThrow('none for some of its languages');
  });
});

test("one T5 serves each of its tasks' pairs", async () => {
  const task = (name) => ({ prefix: `translate English to ${name}: ` });
  const tasks = withConfig({
    task_specific_params: { translation_en_to_de: task('German'), translation_en_to_fr: task('French') },
  });
  const model = await importFolder(fixture('t5'), {}, tasks);
  expect(model.info).toMatchObject({ languages: [], pairs: { sources: ['en'], targets: ['de', 'fr'] } });
  const french = { ...model, info: { ...model.info, languages: ['en', 'fr'] } };
  expect(idsOf(french, expected.t5)).toEqual(expected.t5.sentences.map(({ ids }) => ids));
});

test('keeps a head of its own only if config.json does not tie it', async () => {
  const untied = await importFolder(
    fixture('marian-big'),
    { language: 'fr-pt' },
    withConfig({ tie_word_embeddings: false }),
  );
  expect(untied.info.settings.network.tiedOutput).toBe(false);

  const weights = decodeWeights(readFileSync(fixture('t5/model.safetensors')));
  const { shape, data } = weights.get('shared.weight');
  weights.set('lm_head.weight', { shape, data: data.toReversed() });
  const stale = await importFolder(fixture('t5'), {}, { 'model.safetensors': encodeWeights(weights, 'f32') });
  expect(stale).toEqual(await importFolder(fixture('t5')));
});

test("refuses a vocab.json that is only the target's", async () => {
  const changes = { 'vocab.json': readFileSync(fixture('marian-separate/target_vocab.json')) };
  await expect(marian({}, changes)).rejects.toThrow(/vocab.json has no id for \d+% of the common pieces of source.spm/);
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
