import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { conformanceChecks } from '@foreword/core/conformance';
import { openGpu } from '@foreword/core/node';
import { fileLines } from '@foreword/text/node';
import { load, train } from 'foreword/node';
import { afterAll, beforeAll, expect, test } from 'vitest';
import plugin from '../src/index.ts';

const folder = mkdtempSync(join(tmpdir(), 'my-plugin-'));
const out = join(folder, 'model');
const gpu = await openGpu();
const host = { gpu, plugins: [plugin] };

beforeAll(() => train(plugin.name, { ...host, language: 'en', train: [fileLines('sample.txt')], out }), 120_000);
afterAll(() => {
  gpu.destroy();
  rmSync(folder, { recursive: true });
});

test('completes a word', async () => {
  const model = await load(out, host);
  const [result] = await model.predict([{ text: 'the ca' }], { top: 1 });
  model.dispose();
  expect(result.candidates).toEqual([{ text: 'cat', score: Math.log(2 / 4) }]);
});

// What every plugin must do: a stream equals a batch, order is kept, abort works, nothing leaks.
const subject = { gpu, load: () => load(out, host), inputs: [{ text: 'the ca' }, { text: 'a big do' }] };
for (const { name, run } of conformanceChecks) test(name, () => run(subject), 120_000);
