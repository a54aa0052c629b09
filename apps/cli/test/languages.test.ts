// How the command line and the server find a model by its languages.

import { join } from 'node:path';
import { saveModel } from '@foreword/core/node';
import { expect, test } from 'vitest';
import { folder } from './command.ts';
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
