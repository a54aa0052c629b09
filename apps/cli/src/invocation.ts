// Takes --plugin and --config off the command line. They come first, because plugins add commands and flags.

import { parseArgs } from 'node:util';
import { ForewordError, type Plugin } from '@foreword/core';
import { Option } from 'commander';
import { type Config, readConfig } from './config.ts';
import type { PluginSource } from './plugins/find.ts';

export interface Invocation {
  /** The other arguments. A command gets those after its name. */
  args: string[];
  /** Plugins besides the built-in ones. */
  plugins: readonly Plugin[];
  /** Where the user said that they are. */
  pluginSources: PluginSource[];
  config: Config;
}

/** Only for the help. */
export function invocationOptions(): Option[] {
  return [
    new Option('--plugin <package or path>', 'load a plugin; may be repeated'),
    new Option('--config <file>', 'a JSON object that lists plugins, and options for train and serve'),
  ];
}

export async function readInvocation(all: string[], own: readonly Plugin[]): Promise<Invocation> {
  const options = { plugin: { type: 'string' }, config: { type: 'string' } } as const;
  const taken = parseArgs({ args: all, options, strict: false, tokens: true }).tokens.flatMap((token) =>
    token.kind === 'option' && Object.hasOwn(options, token.name) ? token : [],
  );
  const valuesOf = (flag: keyof typeof options) =>
    taken
      .filter(({ name }) => name === flag)
      .map(({ value }) => {
        if (!value) throw new ForewordError(`--${flag} needs a value.`);
        return value;
      });
  const places = taken.flatMap(({ index, inlineValue }) => (inlineValue ? index : [index, index + 1]));

  const config = await readConfig(valuesOf('config').at(-1));
  const pluginSources = [
    ...valuesOf('plugin').map((specifier) => ({ specifier, from: process.cwd() })),
    ...(config.values.plugins ?? []).map((specifier) => ({ specifier, from: config.folder })),
  ];
  const loaded = pluginSources.length > 0 ? await (await import('./plugins/load.ts')).loadPlugins(pluginSources) : [];
  return {
    args: all.filter((_, index) => !places.includes(index)),
    plugins: [...loaded, ...own],
    pluginSources,
    config,
  };
}
