import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkGradients } from '@foreword/core';
import { conformanceChecks } from '@foreword/core/conformance';
import { openGpu } from '@foreword/core/node';
import { evaluate, load, train } from 'foreword/node';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import plugin, { softCap } from '../src/index.ts';

// A software adapter is slow to compile kernels.
vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

// A line's last word cannot be told from the word before it.
const LINES = ['the cat sat on the mat', 'the bird flew to the tree', 'the fish swam in the pond'];
const corpus = {
  name: 'lines',
  async *[Symbol.asyncIterator]() {
    yield* LINES;
  },
};

const folder = await mkdtemp(join(tmpdir(), 'next-word-'));
const out = join(folder, 'model');
const gpu = await openGpu();
const host = { gpu, plugins: [plugin] };
const options = { size: 16, epochs: 60, patience: 60, learningRate: 0.05 };

beforeAll(() => train('next-word', { ...host, language: 'en', train: [corpus], dev: [corpus], out, options }));
afterAll(async () => {
  gpu.destroy();
  await rm(folder, { recursive: true });
});

test('learns all that can be learnt', async () => {
  const model = await load(out, host);
  const results = await model.predict(LINES.map((line) => ({ text: line.replace(/ \w+$/, '') })));
  model.dispose();
  expect(results.map(({ candidates }) => candidates[0].text)).toEqual(['mat', 'tree', 'pond']);
  // Of a line's five predictions, one is a choice among three.
  expect((await evaluate(out, [corpus], host)).perplexity).toBeCloseTo(3 ** (1 / 5), 1);
});

test('the kernel and its gradient are right', async () => {
  const values = [-1000, -3, 0.5, 4];
  const x = gpu.upload(Float32Array.from(values), [2, 2]);
  const capped = await gpu.scope(() => softCap({ x }, { cap: 2 }).read());
  expect([...capped]).toEqual(values.map((value) => expect.closeTo(2 * Math.tanh(value / 2), 3)));
  await checkGradients([x], () => softCap({ x }, { cap: 2 }));
  x.dispose();
});

const subject = { gpu, load: () => load(out, host), inputs: [{ text: 'the cat sat' }, { text: 'a bird' }] };
for (const { name, run } of conformanceChecks) test(name, () => run(subject));
