// `foreword new-plugin`: writes a package that trains, predicts and passes the conformance suite.

import { cp, mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { API_VERSION, ForewordError } from '@foreword/core';
import { Command } from 'commander';
import { pluginNames } from 'foreword';
import { say } from '../progress.ts';
import { version } from '../version.ts';

const TEMPLATE = new URL('../../template', import.meta.url);
const TEMPLATE_NAME = 'my-plugin';
const FILES_WITH_THE_NAME = ['README.md', 'src/index.ts', 'test/plugin.test.ts'];
const PACKAGE_NAME = /^(?:@[a-z0-9][a-z0-9._-]*\/)?(?:foreword-plugin-)?([a-z][a-z0-9-]*)$/;

export function newPluginCommand(): Command {
  return new Command('new-plugin')
    .description('Write a working plugin package, with a test')
    .argument('<name>', 'of the package, such as rhymes or @me/foreword-plugin-rhymes')
    .option('--out <folder>', "a new or empty folder (default: the package's name)")
    .action(async (packageName: string, { out = packageName.replace(/^.*\//, '') }: { out?: string }) => {
      const name = PACKAGE_NAME.exec(packageName)?.[1];
      if (!name) throw new ForewordError('A name has small letters, digits and hyphens. --out names the folder.');
      if ([...pluginNames, 'foreword'].includes(name)) throw new ForewordError(`The name "${name}" is Foreword's own.`);
      await mkdir(out, { recursive: true });
      if ((await readdir(out)).some((entry) => entry !== '.git')) throw new ForewordError(`${out} is not empty.`);

      await cp(TEMPLATE, out, { recursive: true });
      // npm leaves a file called .gitignore out of a package.
      await rename(join(out, 'gitignore'), join(out, '.gitignore'));
      for (const file of FILES_WITH_THE_NAME.map((file) => join(out, file))) {
        const text = await readFile(file, 'utf8');
        await writeFile(file, text.replaceAll(TEMPLATE_NAME, name).replace(/(?<=apiVersion: )\d+/, `${API_VERSION}`));
      }
      await writeFile(join(out, 'package.json'), `${JSON.stringify(manifestOf(packageName), null, 2)}\n`);
      say(`Wrote ${out}. In that folder, run npm install and npm test. Its README.md has the next steps.`);
    });
}

/** Before the first release no registry has Foreword, and a name there could be anybody's: link to this copy. */
function specifierOf(name: string): string {
  if (version !== '0.0.0') return `^${version}`;
  const entry = name === '@foreword/cli' ? import.meta.filename : createRequire(import.meta.url).resolve(name);
  const folderEnd = Math.max(...['dist', 'src'].map((inner) => entry.lastIndexOf(sep + inner + sep)));
  return `file:${entry.slice(0, folderEnd)}`;
}

function manifestOf(name: string) {
  const shared = ['@foreword/core', '@foreword/text'];
  const each = <T>(names: string[], value: (name: string) => T) =>
    Object.fromEntries(names.map((key) => [key, value(key)]));
  return {
    name,
    version: '0.1.0',
    description: 'A plugin for Foreword',
    keywords: ['foreword-plugin'],
    type: 'module',
    files: ['dist'],
    exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
    scripts: { build: 'tsc', prepare: 'tsc', test: 'tsc && vitest run' },
    dependencies: { zod: '^4.6.7' },
    // The host brings these, so npm need not install them for the plugin's users.
    peerDependencies: each(shared, () => `>=${version}`),
    peerDependenciesMeta: each(shared, () => ({ optional: true })),
    devDependencies: {
      ...each(['@foreword/cli', ...shared, 'foreword'], specifierOf),
      '@webgpu/types': '^0.1.74',
      typescript: '^7.1.2',
      vitest: '^4.1.12',
    },
  };
}
