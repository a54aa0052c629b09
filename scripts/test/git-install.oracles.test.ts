// The command installs from a git URL. This takes the last commit, not the working tree.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../lib/steps.js';
import { predictVerbs, project, run } from './outside.ts';

test('npm install --global git+file://… gives a command that predicts', { timeout: 900_000 }, async () => {
  const folder = project('from-git');
  await run(folder, 'npm', [
    'install',
    '--global',
    '--prefix',
    folder,
    `git+${pathToFileURL(root).href.replace(/\/$/, '')}`,
  ]);
  const installed = await predictVerbs(join(folder, 'bin/foreword'));
  expect(installed.candidates).toHaveLength(5);
  expect(installed).toEqual(await predictVerbs(join(root, 'node_modules/.bin/foreword')));
});
