// The simul plugin with real translators and verb models, trained, stored and loaded by the host.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { conformanceChecks } from '@foreword/core/conformance';
import { openGpu, saveModel } from '@foreword/core/node';
import { afterAll, expect, test } from 'vitest';
import { filesOf, toyPairs, trainToy as trainNeural } from '../../plugins/inmt/test/toy.ts';
import { trainToy as trainVerbs } from '../../plugins/verb/test/toy-model.ts';
import { evaluate, formatCue, interpret, load, train } from '../src/node/index.ts';

const gpu = await openGpu();
const folder = mkdtempSync(join(tmpdir(), 'foreword-simul-'));
afterAll(() => {
  gpu.destroy();
  rmSync(folder, { recursive: true });
});

async function saved(name, model) {
  await saveModel(join(folder, name), model);
  return join(folder, name);
}

async function interpreted(source, text, options = {}) {
  const model = await load(source, { gpu, options });
  const [result] = await model.predict([{ text }]);
  model.dispose();
  return result;
}

test('holds an inmt model, which then needs no folder of its own', async () => {
  const translator = await saved('neural', await trainNeural(gpu));
  const out = join(folder, 'fr-en');
  // This translator has only ever seen whole sentences, so its verb must wait for the last word.
  const waiting = { translator, policy: 'wait-k', k: 2 };
  await train('simul', {
    gpu,
    language: 'fr-en',
    train: filesOf(toyPairs.slice(0, 4)),
    out,
    options: waiting,
  });
  const text = 'Ma sœur chante bien.';
  expect((await interpreted('simul-de-en', text, waiting)).committed).toBe('My sister sings well.');
  rmSync(translator, { recursive: true });
  expect((await interpreted(out, text)).committed).toBe('My sister sings well.');
  expect((await interpreted(out, 'Ma sœur chante')).committed).toMatch(/^My sister/);
});

test('trains from Japanese pairs, and anticipates with a verb model', async () => {
  const subjects = [
    ['母は', 'Mother'],
    ['友人が', 'Someone'],
    ['弟が', 'He'],
  ];
  const endings = [
    ['本を読んだ。', 'read books.'],
    ['水を飲んだ。', 'drank water.'],
    ['手紙を書いた。', 'wrote letters.'],
  ];
  const pairs = subjects.flatMap(([ja, en]) => endings.map((ending) => [ja + ending[0], `${en} ${ending[1]}`]));
  const anticipator = await saved('verbs', await trainVerbs(gpu));
  const out = join(folder, 'ja-en');
  await train('simul', {
    gpu,
    language: 'ja-en',
    train: filesOf(pairs),
    out,
    options: { anticipator, smt: { without: ['posLm'] } },
  });
  expect((await interpreted(out, '母は水を')).futures[0].text).toBe('飲む');
  const scores = await evaluate(out, filesOf(pairs), { gpu, options: { verbFinal: true, policy: 'wait-k', k: 9 } });
  expect(scores).toMatchObject({ sentences: 9, laal: 6, bleu: expect.closeTo(100) });
});

test("goes on training a starter's translator, which then uses the new wording", async () => {
  const files = filesOf(Array(8).fill(['Ich bin müde.', 'I am weary.']));
  const inmt = { epochs: 12, learningRate: 0.002, warmupSteps: 1, patience: 12, copyRate: 0, joinRate: 0 };
  const run = { gpu, language: 'de-en', train: files, dev: files, out: join(folder, 'tuned') };
  await train('simul', { ...run, init: 'simul-de-en', options: { inmt, confidence: 0.9 } });
  expect((await interpreted(run.out, 'Ich bin müde.')).candidates[0].text).toBe('I am weary.');
  const plain = { ...run, language: 'fr-en', options: { inmt, translator: 'inmt-fr-en' } };
  await expect(train('simul', plain)).rejects.toThrow('can be trained further');
});

test('the library interprets timed results, and frees its model', async () => {
  const results = [
    { text: 'ich bin müde wir', final: false, time: 1 },
    { text: 'ich bin müde wir haben keine zeit', final: true, start: 0, time: 2 },
  ];
  const [before, cues] = [gpu.liveBytes, []];
  for await (const update of interpret('simul-de-en', results, { gpu, maxLag: 0 })) cues.push(...update.cues);
  expect(cues.map((cue) => formatCue(cue, 'srt'))).toEqual([
    expect.stringMatching(/^1\n00:00:00,000 --> .*\nI.*m tired\.\n$/),
    expect.stringMatching(/^2\n.* --> 00:00:02,000\nWe .*time\.\n$/),
  ]);
  expect(gpu.liveBytes).toBe(before);
  await expect(interpret('simul-de-en', [{ time: 1 }], { gpu }).next()).rejects.toThrow('There is no text');
});

const inputs = [{ text: 'Ich habe es gesehen.' }, { text: 'wir sind müde' }];
const subject = { gpu, load: () => load('simul-de-en', { gpu }), inputs, stateful: true };
// The plugin's own tests run the other checks, which do not depend on the models.
for (const { name, run } of conformanceChecks.filter(({ name }) => /^a stream|^dispose|^awkward/.test(name))) {
  test(`simul-de-en: ${name}`, () => run(subject));
}
