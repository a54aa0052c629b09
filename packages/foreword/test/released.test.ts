// What the first release stored must always open. It made these fixtures, and gave these answers: never remake them.

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fileLines } from '@foreword/text/node';
import { expect, test } from 'vitest';
import { testGpu } from '../../core/test/gpu.ts';
import { load, train } from '../src/node/index.ts';
import { scratchFolder } from './toy-plugin.ts';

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

test('a released checkpoint resumes, and ends in the model of an unbroken run', async () => {
  const { options, step, answers } = readJson('interrupted/run.json');
  const out = join(scratchFolder(), 'model');
  cpSync(fixture('interrupted/unfinished.checkpoint'), `${out}.training/unfinished.checkpoint`);
  const words = [fileLines(fixture('interrupted/words.tsv'))];
  const entries = [];
  const log = (entry) => entries.push(entry);
  await train('tagger', { gpu, language: 'en', train: words, dev: words, out, options, resume: true, log });
  expect(entries).toContainEqual(expect.objectContaining({ event: 'resume', step }));
  await expectAnswers(out, answers);
});
