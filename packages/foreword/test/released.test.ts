// What the first release stored must always open. It made these fixtures, and gave these answers: never remake them.

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Random, readModel } from '@foreword/core';
import { diskFolder, openGpu } from '@foreword/core/node';
import { fileLines } from '@foreword/text/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { faultsOf } from '../../core/src/conformance/result-shape.ts';
import { testGpu } from '../../core/test/gpu.ts';
import { createLibrary } from '../src/load.ts';
import { describeModel, ForewordError, GpuError, load, train } from '../src/node/index.ts';
import { nodePlatform } from '../src/node/platform.ts';
import { forgeries, sealed } from './forgeries.ts';
import { scratchFolder } from './toy-plugin.ts';

/** Every n-th forgery is tried. It shares no factor with the number of odd values, so each of them has its turns. */
const FORGERY_STEP = 7;

const gpu = await testGpu();
const fixture = (path) => fileURLToPath(new URL(`fixtures/released/${path}`, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(fixture(path), 'utf8'));

async function expectAnswers(folder, answers) {
  const model = await load(folder, { gpu });
  const results = await model.predict(answers.map(({ input }) => input));
  model.dispose();
  for (const [index, { best, chunks }] of answers.entries()) {
    const result = results[index];
    expect(result.candidates[0]?.text).toBe(best?.text);
    if (best) expect(Math.abs(result.candidates[0].score - best.score)).toBeLessThan(1e-3);
    expect(result.chunks?.map(({ text, head }) => ({ text, head }))).toEqual(chunks);
  }
}

// The smt and simul models use starters. When one is retrained, their answers may change; those of the others may not.
test.each(Object.entries(readJson('answers.json')))('a released %s model gives its answers', (plugin, answers) =>
  expectAnswers(fixture(plugin), answers),
);

test('a released model with interleaved tags gives its answer and its tags', async () => {
  const model = await load(fixture('inmt-tags'), { gpu });
  const [{ candidates }] = await model.predict([{ text: 'Le chien mange.', prefix: 'The cat ' }]);
  model.dispose();
  expect(candidates[0]).toMatchObject({ text: 'The cat eats.', score: expect.closeTo(-1.48533, 3) });
  expect(candidates[0].tokens.map(({ tag }) => tag)).toEqual(['np/n', 'n', 's:dcl\\np', '.']);
});

describe('after every starter is retrained', async () => {
  const random = new Random(1);
  /** Every weight is changed, and so is the hash. */
  async function altered(name) {
    const model = await readModel(nodePlatform.locate(name));
    for (const { data } of model.weights.values()) data.set(data.map((value) => value * (1 + 0.02 * random.normal())));
    return sealed(model);
  }
  const used = ['verb-de', 'tagger-es', 'tagger-en', 'supertagger-en'];
  const folders = new Map(await Promise.all(used.map(async (name) => [name, await altered(name)] as const)));
  const library = createLibrary({ ...nodePlatform, locate: (name) => folders.get(name) ?? nodePlatform.locate(name) });

  test.each([
    [fixture('smt'), readJson('answers.json').smt.at(-1).input, {}],
    [fixture('simul'), readJson('answers.json').simul.at(-1).input, {}],
    [fixture('inmt-tags'), { text: 'Le chat dort.', prefix: 'The cat ' }, { tagging: 'tagger' }],
  ])('a folder that pinned one by its hash still works (%#)', async (source, input, options) => {
    const found = [];
    for (const { load: loadWith } of [{ load }, library]) {
      const model = await loadWith(source, { gpu, options });
      found.push((await model.predict([input]))[0].candidates[0].text);
      model.dispose();
    }
    expect(found[1]).toBe(found[0]);
    for (const [name, hash] of Object.entries((await describeModel(source)).dependencies)) {
      expect((await library.describeModel(name)).hash).not.toBe(hash);
    }
  });
});

// Folders of the first release do not say what they need, so these may only ever be added to.
test.each([
  ...['en', 'es', 'fr'].map((language) => [`tagger-${language}`, { tagSet: 'upos', lemmas: true, features: true }]),
  ['tagger-de', { tagSet: 'coarse', lemmas: true, features: true }],
  ['supertagger-en', { tagSet: 'other' }],
])('%s keeps its traits', async (name, traits) => {
  const model = await load(name, { gpu });
  expect(model.traits).toMatchObject(traits);
  model.dispose();
});

// The smt plugin tests its own tables.
test.each(['verb', 'tagger', 'parser', 'inmt', 'simul'])(
  'a forged %s model is refused, or is a sound one',
  async (plugin) => {
    const { input } = readJson('answers.json')[plugin].at(-1);
    const before = gpu.liveBytes;
    let count = 0;
    for (const [what, forged] of forgeries(await readModel(diskFolder(fixture(plugin))))) {
      if (count++ % FORGERY_STEP !== 0) continue;
      let model;
      try {
        model = await load(await sealed(forged), { gpu });
        expect(faultsOf((await model.predict([input]))[0], input, 5), what).toEqual([]);
      } catch (error) {
        if (!(error instanceof ForewordError) || error instanceof GpuError) throw new Error(what, { cause: error });
      }
      model?.dispose();
      expect(gpu.liveBytes, what).toBe(before);
    }
    expect(count).toBeGreaterThan(100);
  },
);

describe('training ends in the model of an unbroken run', () => {
  const { options, step, answers } = readJson('interrupted/run.json');
  const words = [fileLines(fixture('interrupted/words.tsv'))];
  async function resume(out, host = {}) {
    const entries = [];
    const log = (entry) => entries.push(entry);
    await train('tagger', { gpu, language: 'en', train: words, dev: words, out, options, resume: true, log, ...host });
    await expectAnswers(out, answers);
    return entries.find(({ event }) => event === 'resume');
  }

  test('from a released checkpoint', async () => {
    const out = join(scratchFolder(), 'model');
    cpSync(fixture('interrupted/unfinished.checkpoint'), `${out}.training/unfinished.checkpoint`);
    expect(await resume(out)).toMatchObject({ step });
  });

  test('after its device was lost', async () => {
    const [out, doomed, messages] = [join(scratchFolder(), 'model'), await openGpu(), []];
    onTestFinished(() => doomed.destroy());
    const log = ({ event, step, message }) => {
      messages.push(message);
      if (event === 'checkpoint' && step === 3) doomed.destroy();
    };
    const broken = resume(out, { gpu: doomed, log, options: { ...options, checkpointMinutes: 0 } });
    await expect(broken).rejects.toThrow(GpuError);
    expect(messages.at(-1)).toContain('with --resume to go on');
    expect(await resume(out)).toMatchObject({ step: 3 });
  });
});
