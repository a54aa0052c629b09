// The built command with the starter models, in pipes as the README has it.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { jsonLines } from './command.ts';

const COMMAND = fileURLToPath(new URL('../bin/foreword.js', import.meta.url));

function run(text, ...flags) {
  const running = promisify(execFile)(process.execPath, [COMMAND, 'predict', '--format=jsonl', ...flags]);
  running.child.stdin.end(`${text}\n`);
  return running;
}

const predict = async (text, ...flags) => jsonLines((await run(text, ...flags)).stdout);

test('verb-ja changes its mind as a sentence grows', async () => {
  const results = await predict('徳川家康は1603年に江戸に幕府を', 'verb-ja', '--incremental');
  expect(new Set(results.map(({ candidates }) => candidates[0].text)).size).toBeGreaterThan(2);
  expect(results.at(-1).candidates.map(({ text }) => text)).toContain('開く');
});

test('the CPU gives the same output on any number of threads', async () => {
  const lines = 'Wir haben darüber lange\n'.repeat(300);
  const on = (threads) => run(lines, 'verb-de', '--backend=cpu', `--threads=${threads}`);
  const [one, three] = [await on(1), await on(3)];
  expect([one.stderr, three.stderr]).toEqual([
    expect.stringContaining('CPU, WebAssembly SIMD, 1 thread (software)'),
    expect.stringContaining('3 threads'),
  ]);
  expect(three.stdout).toBe(one.stdout);
  await expect(run('', 'verb-de', '--backend=cpu', '--require-gpu')).rejects.toMatchObject({ code: 2 });
});

test.each([
  ['verb-ja', '私は毎朝コーヒーを', '飲む'],
  ['verb-de', 'ich nehme an der Konferenz', 'teil'],
])('%s knows everyday speech', async (model, text, verb) => {
  expect((await predict(text, model))[0].candidates[0].text).toBe(verb);
});

test('parser-ja cuts spoken and polite Japanese', async () => {
  const chunked = ['昨日|友達と|映画を', '計画に|ついて|ご説明させていただきます。'];
  const results = await predict(chunked.join('\n').replaceAll('|', ''), 'parser-ja');
  expect(results.map(({ chunks }) => chunks.map(({ text }) => text).join('|'))).toEqual(chunked);
});
