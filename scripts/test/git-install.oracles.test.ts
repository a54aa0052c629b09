// The command and the library install from a git URL. This takes the last commit, not the working tree.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../lib/steps.js';
import { megabytesIn, predictVerbs, project, run, runTyped, SCRIPT } from './outside.ts';

test('npm install --global git+file://… gives the command and the library', { timeout: 900_000 }, async () => {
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

  // A global install lies in lib/node_modules, which makes lib like a project that has installed it.
  const others = `import { fileLines } from 'foreword/text/node';
import { evaluate } from 'foreword/node';
import { InputError } from 'foreword/core';
import { InputError as Same } from 'foreword';
if (!fileLines('a').name || !evaluate.name || InputError !== Same) throw new Error('An entry is wrong');
`;
  const app = project('from-git/lib', { 'main.ts': others + SCRIPT });
  expect(await runTyped(app)).toEqual(installed);
  expect(megabytesIn(join(app, 'node_modules'))).toBeLessThan(180);
});
