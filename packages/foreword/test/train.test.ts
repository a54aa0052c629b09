// The training host: saving, the log, checkpoints, and refusals that come before the work.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readModel } from '@foreword/core';
import { diskFolder, saveModel } from '@foreword/core/node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { train } from '../src/node/index.ts';
import { corpus, scratchFolder, toy, toyModel } from './toy-plugin.ts';

const gpu = await testGpu();
const newOut = () => join(scratchFolder(), 'model');
const sharesIn = async (out) => [...(await readModel(diskFolder(out))).weights.get('shares').data];

/** Resolves to what was logged. */
async function run(out, options = {}) {
  const entries = [];
  const data = [corpus('sea', 'tea', 'cab', 'pea')];
  await train('toy', {
    gpu,
    plugins: [toy],
    language: 'en',
    train: data,
    out,
    log: (entry) => entries.push(entry),
    ...options,
  });
  return entries;
}
const linesDone = (entries) => entries.filter(({ event }) => event === 'line').map(({ count }) => count);

test('saves the model with its credit, and writes the log', async () => {
  const out = newOut();
  const entries = await run(`${out}/`, { about: { credit: 'Me' } });
  expect(await sharesIn(out)).toEqual([0.75, 0.25]);
  expect((await readModel(diskFolder(out))).info).toMatchObject({ credit: 'Me', licence: 'CC0-1.0' });
  const logged = readFileSync(`${out}.training/log.jsonl`, 'utf8').trimEnd().split('\n');
  expect(logged.map((line) => JSON.parse(line))).toMatchObject(entries);
  expect(linesDone(entries)).toEqual([1, 2, 3, 4]);
});

test('an interrupted run saves no model, is not overwritten, and resumes', async () => {
  const out = newOut();
  const stop = new AbortController();
  await expect(run(out, { signal: stop.signal, log: ({ count }) => count === 2 && stop.abort('stop') })).rejects.toBe(
    'stop',
  );
  expect(existsSync(out)).toBe(false);
  await expect(run(out)).rejects.toThrow(/interrupted. Go on with --resume/);
  expect(linesDone(await run(out, { resume: true }))).toEqual([3, 4]);
  expect(await sharesIn(out)).toEqual([0.75, 0.25]);
});

test('a finished run can go on, or start again', async () => {
  const out = newOut();
  expect(await run(out, { resume: true, train: [corpus('sea')] })).toContainEqual(
    expect.objectContaining({ event: 'no-checkpoint' }),
  );
  expect(linesDone(await run(out, { resume: true }))).toEqual([2, 3, 4]);
  expect(linesDone(await run(out))).toEqual([1, 2, 3, 4]);
});

test('hands the plugin its settings and the model to fine-tune', async () => {
  const init = newOut();
  await saveModel(init, toyModel({ z: 1 }));
  const spy = vi.fn(toy.train);
  await run(newOut(), { plugins: [{ ...toy, train: spy }], init, seed: 7, maxMinutes: 2 });
  expect(spy.mock.calls[0][0]).toMatchObject({
    language: 'en',
    seed: 7,
    maxMinutes: 2,
    dev: [],
    init: toyModel({ z: 1 }),
  });
});

test('a fine-tuned model keeps the licence and credit that it is not given anew', async () => {
  const [init, out] = [newOut(), newOut()];
  await saveModel(init, toyModel({ z: 1 }, { licence: 'CC BY 4.0', credit: 'A corpus' }));
  const plugins = [{ ...toy, train: async () => toyModel({ y: 1 }, { licence: undefined, credit: undefined }) }];
  await run(out, { plugins, init, about: { credit: 'Two corpora' } });
  expect((await readModel(diskFolder(out))).info).toMatchObject({ licence: 'CC BY 4.0', credit: 'Two corpora' });
});

test('refuses before training', async () => {
  const plugins = [{ ...toy, train: vi.fn() }];
  const documents = scratchFolder();
  writeFileSync(join(documents, 'thesis.txt'), 'mine');
  const init = newOut();
  await saveModel(init, toyModel(undefined, { plugin: 'verb' }));
  await expect(run(documents, { plugins })).rejects.toThrow(/holds files, and no valid model/);
  await expect(run(newOut(), { plugins, init })).rejects.toThrow(/is a "verb" model/);
  await expect(run(newOut(), { plugins, options: { epochs: 1 } })).rejects.toThrow(/"epochs"/);
  await expect(run(newOut(), { plugins: [{ ...toy, train: undefined }] })).rejects.toThrow(/cannot train/);
  expect(plugins[0].train).not.toHaveBeenCalled();
});

test("refuses the current folder, and says when a starter's name hides the new model", async () => {
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
  await expect(run('.')).rejects.toThrow(/current folder/);
  expect((await run('verb-ja')).at(-1).message).toContain('"./verb-ja"');
});
