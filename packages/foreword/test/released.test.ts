// What the first release stored must always open. It made these fixtures, and gave these answers: never remake them.

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readModel } from '@foreword/core';
import { diskFolder, openGpu } from '@foreword/core/node';
import { fileLines } from '@foreword/text/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { faultsOf } from '../../core/src/conformance/result-shape.ts';
import { testGpu } from '../../core/test/gpu.ts';
import { ForewordError, GpuError, load, train } from '../src/node/index.ts';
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

// The smt and simul models pin starter models by hash, as users' models do, so those starters may not change either.
test.each(Object.entries(readJson('answers.json')))('a released %s model gives its answers', (plugin, answers) =>
  expectAnswers(fixture(plugin), answers),
);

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
      if (event === 'checkpoint' && step === 3) doomed.device.destroy();
    };
    const broken = resume(out, { gpu: doomed, log, options: { ...options, checkpointMinutes: 0 } });
    await expect(broken).rejects.toThrow(GpuError);
    expect(messages.at(-1)).toContain('with --resume to go on');
    expect(await resume(out)).toMatchObject({ step: 3 });
  });
});
