// Finds a plugin by name. A built-in plugin's code is fetched only when it is first needed.

import { definePlugin, ForewordError, type Plugin } from '@foreword/core';

const BUILT_IN = new Map<string, () => Promise<{ default: Plugin }>>([
  ['verb', () => import('@foreword/verb')],
  ['smt', () => import('@foreword/smt')],
  ['tagger', () => import('@foreword/tagger')],
  ['parser', () => import('@foreword/parser')],
  ['inmt', () => import('@foreword/inmt')],
  ['segmenter', () => import('@foreword/segmenter')],
  ['simul', () => import('@foreword/simul')],
  ['speech', () => import('@foreword/speech')],
]);

export const pluginNames: readonly string[] = [...BUILT_IN.keys()];

/** The caller's own plugins come first. A name is only ever looked up, never imported as a path. */
export async function loadPlugin(name: string, own: readonly Plugin[] = []): Promise<Plugin> {
  const plugin = own.find((candidate) => candidate.name === name) ?? (await BUILT_IN.get(name)?.())?.default;
  if (!plugin) {
    const known = [...pluginNames, ...own.map((candidate) => candidate.name)];
    throw new ForewordError(
      `There is no plugin called "${name}". The plugins are: ${known.join(', ')}. ` +
        'Add another with --plugin <package or path>, or in the library with the option `plugins`.',
    );
  }
  // A third party's plugin may have been defined with another version of core.
  return definePlugin(plugin);
}
