// How the command line and the server find a model by its languages, and by its id on the hub.

import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { saveModel } from '@foreword/core/node';
import { cacheFolder } from '@foreword/core/node/internal';
import { load } from 'foreword';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { checkpoint, hubAnswers, serveHub } from '../../../packages/foreword/test/hub.ts';
import { folder, foreword, jsonLines, read, save } from './command.ts';
import { serve } from './server.ts';

/** A toy model that translates `who` as its own name. */
async function saveNamed(name, languages) {
  const info = { plugin: 'toy', architecture: 'pairs.v1', settings: {}, languages, storage: 'f32' as const };
  const files = new Map([['pairs.json', Buffer.from(JSON.stringify([['who', name]]))]]);
  await saveModel(join(folder, name), { info, weights: new Map(), files });
}

test("the server knows OPUS-MT's names for languages, their groups and their varieties", async () => {
  const models = {
    romance: 'ROMANCE en',
    jap: 'en jap',
    hans: 'en zh-Hans',
    hant: 'en zh-Hant',
    pt: 'en pt',
    pob: 'en pob',
  };
  for (const [name, languages] of Object.entries(models)) await saveNamed(name, languages.split(' '));
  const server = await serve(`${Object.keys(models).join(' ')} --no-starters`);
  const chosen = async (source, target) => (await server.call('/translate', { q: 'who', source, target })).json;
  const answers = {
    'it en': 'romance',
    'en ja': 'jap',
    'en zh': 'hans',
    'en zh-TW': 'hant',
    'en pt-PT': 'pt',
    'en pt-BR': 'pob',
  };
  for (const [pair, translatedText] of Object.entries(answers)) {
    expect(await chosen(...pair.split(' ')), pair).toEqual({ translatedText });
  }
  expect((await chosen('de', 'en')).error).toContain('No model translates from de to en');
  const { json } = await server.call('/languages');
  expect(json).toContainEqual({ code: 'it', name: 'Italian', targets: ['en'] });
  expect(json).toContainEqual({ code: 'zh-Hant', name: 'Traditional Chinese', targets: [] });
});

describe('a hub id with many pairs', async () => {
  save('unnamed.json', '{}');
  const hub = await serveHub(
    new Map([
      ...hubAnswers('someone/nllb', checkpoint('nllb'), {}, 'cc-by-nc-4.0'),
      ...hubAnswers('someone/unnamed', checkpoint('marian'), { 'tokenizer_config.json': join(folder, 'unnamed.json') }),
    ]),
  );
  afterAll(() => void hub.server.close());
  // A cache of its own, with the machine's adapter.
  const cache = join(folder, 'cache');
  mkdirSync(cache);
  for (const name of readdirSync(cacheFolder()).filter((own) => !['hub', 'models'].includes(own))) {
    symlinkSync(join(cacheFolder(), name), join(cache, name));
  }
  for (const [name, value] of Object.entries({
    FOREWORD_CACHE: cache,
    HF_ENDPOINT: hub.origin,
    HF_HUB_OFFLINE: '',
    HF_TOKEN: '',
  })) {
    vi.stubEnv(name, value);
  }
  const text = 'Le chaton dort.';
  async function expected(language) {
    const model = await load('someone/nllb', { language });
    const [{ candidates }] = await model.predict([{ text }]);
    model.dispose();
    return candidates[0];
  }

  test('is imported once, with its licence, and its pair is chosen at load', async () => {
    const first = await foreword('predict --beam 4 someone/nllb --language fr-de', text);
    expect(first.stderr).toMatch(/cc-by-nc-4.0, for non-commercial use only.*Downloading model.safetensors/s);
    const asked = hub.requests.length;
    const second = await foreword('predict someone/nllb --language fr-zh-TW', text);
    expect([first.stdout, second.stdout]).toEqual([
      `${(await expected('fr-de')).text}\n`,
      `${(await expected('fr-zh-Hant')).text}\n`,
    ]);
    expect(second.stdout).not.toBe(first.stdout);
    expect(hub.requests).toHaveLength(asked);
    expect(JSON.parse(read('cache/models/someone/nllb/model.json')).storage).toBe('int8');

    await expect(load('someone/nllb')).rejects.toThrow('several pairs (202 languages). Choose one');
    await expect(load('someone/nllb', { language: 'fr-tlh' })).rejects.toThrow('does not translate fr-tlh');
    await expect(load('someone/missing')).rejects.toThrow(
      'it is not a folder, and the hub answered with HTTP status 404',
    );
    await expect(load('inmt-fr-en', { language: 'fr-de' })).rejects.toThrow('Its targets are en.');
  });

  test('is scored and fine-tuned for one pair', async () => {
    save('one.fr', `${text}\n`);
    save('one.de', `${(await expected('fr-de')).text}\n`);
    const scored = await foreword('eval someone/nllb one.fr one.de --language fr-de --no-simulate --json');
    expect(jsonLines(scored.stdout)[0].metrics.chrf).toBeCloseTo(100);
    save('one.de', 'The kitten is sleeping.\n');
    const tuned = await foreword(
      'train inmt --language fr-de --init someone/nllb --train one.fr one.de --dev one.fr one.de --epochs 1 --out tuned',
    );
    expect(tuned.code, tuned.stderr).toBe(0);
    const { languages, pairs, licence } = JSON.parse(read('tuned/model.json'));
    expect([languages, pairs, licence]).toEqual([['fr', 'de'], undefined, 'cc-by-nc-4.0']);
  });

  test('is served for every pair, and clients cannot name another', async () => {
    const server = await serve('someone/nllb --no-starters');
    const translate = async (target) => (await server.call('/translate', { q: text, source: 'fr', target })).json;
    const german = await expected('fr-de');
    const stream = await server.connect('/v1/models/nllb/stream?language=fr-de');
    // More pairs than stay loaded.
    const [{ targets }] = (await server.call('/languages')).json;
    expect(targets).toHaveLength(201);
    for (const target of targets.slice(0, 34)) {
      expect((await server.call(`/v1/models/nllb/predict?language=en-${target}`, { inputs: [''] })).status).toBe(200);
    }
    expect((await stream.ask({ text }))[0].candidates[0].text).toBe(german.text);
    stream.socket.close();
    expect(await translate('de')).toMatchObject({ translatedText: german.text });
    expect(await translate('zh-TW')).toMatchObject({ translatedText: (await expected('fr-zh-Hant')).text });

    const refused = await server.call('/v1/models/nllb/predict', { inputs: [text] });
    expect(refused).toMatchObject({ status: 400, json: { error: expect.stringContaining('?language=') } });
    const asked = hub.requests.length;
    expect((await server.call('/v1/models/someone%2Funnamed/predict', { inputs: [text] })).status).toBe(404);
    expect(hub.requests).toHaveLength(asked);
  });

  test('a checkpoint that names no languages is imported for the pair given', async () => {
    await expect(load('someone/unnamed')).rejects.toThrow('does not name its languages');
    const model = await load('someone/unnamed', { language: 'fr-en' });
    expect(model.info.languages).toEqual(['fr', 'en']);
    model.dispose();
  });

  test('a folder of that name wins', async () => {
    await saveNamed('own', ['fr', 'en']);
    cpSync(join(folder, 'own'), join(folder, 'someone/nllb'), { recursive: true });
    expect((await foreword('predict someone/nllb --top 1', 'who')).stdout).toContain('own');
  });
});
