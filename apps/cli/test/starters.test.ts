// The built command with the starter models, in pipes as the README has it.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { jsonLines } from './command.ts';

const COMMAND = fileURLToPath(new URL('../bin/foreword.js', import.meta.url));

async function predict(text, ...flags) {
  const running = promisify(execFile)(process.execPath, [COMMAND, 'predict', '--format=jsonl', ...flags]);
  running.child.stdin.end(`${text}\n`);
  return jsonLines((await running).stdout);
}

test('verb-ja changes its mind as a sentence grows', async () => {
  const results = await predict('徳川家康は1603年に江戸に幕府を', 'verb-ja', '--incremental');
  expect(new Set(results.map(({ candidates }) => candidates[0].text)).size).toBeGreaterThan(2);
  expect(results.at(-1).candidates.map(({ text }) => text)).toContain('開く');
});
