// Runs paired.test.ts under a Node that really pairs vectors, whichever Node runs the other tests.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test.each([24, 26])('pairing changes no bit under Node %i', async (major) => {
  const node = ['exec', '--yes', `--package=node@${major}`, '--', 'node'];
  const run = [...node, 'node_modules/vitest/vitest.mjs', 'run', 'cpu/paired.test.ts'];
  const cwd = new URL('../../../../', import.meta.url);
  const { stdout } = await promisify(execFile)('npm', run, { cwd, env: { ...process.env, NO_COLOR: '1' } });
  expect(stdout).toContain('4 passed');
});
