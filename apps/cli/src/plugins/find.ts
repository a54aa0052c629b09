// Finds the module that `--plugin` means: a file, a package's folder, or an installed package.

import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ForewordError, messageOf } from '@foreword/core';
import { moduleResolve } from 'import-meta-resolve';

export interface PluginSource {
  specifier: string;
  /** The folder that it is relative to. */
  from: string;
}

/** Never installs anything. `platform` picks among a package's conditional exports. */
export function findPluginModule({ specifier, from }: PluginSource, platform: 'node' | 'browser'): URL {
  const resolveIn = (folder: string, name: string) =>
    moduleResolve(name, pathToFileURL(join(folder, '/')), new Set([platform, 'import']));
  const path = resolve(from, specifier);
  const isFile = (file: string) => statSync(file, { throwIfNoEntry: false })?.isFile();
  if (isFile(path)) return resolveIn(from, pathToFileURL(path).href);

  if (statSync(path, { throwIfNoEntry: false }) && isFile(join(path, 'package.json'))) {
    try {
      const { name, exports, main = 'index.js' } = JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'));
      return resolveIn(path, exports ? name : `./${main}`);
    } catch (error) {
      throw new ForewordError(`The plugin in ${specifier} has no entry point. Is it built? ${messageOf(error)}`);
    }
  }
  // The second place finds a package that was installed globally, beside the command.
  for (const folder of /^(@[\w.-]+\/)?\w[\w./-]*$/.test(specifier) ? [from, import.meta.dirname] : []) {
    try {
      return resolveIn(folder, specifier);
    } catch {}
  }
  throw new ForewordError(`The plugin "${specifier}" is not a file, a package's folder or an installed package.`);
}
