// Imports the user's plugins, and says plainly what is wrong with one.

import { register } from 'node:module';
import { extname } from 'node:path';
import { definePlugin, ForewordError, messageOf, type Plugin } from '@foreword/core';
import { z } from 'zod';
import { findPluginModule, type PluginSource } from './find.ts';

const versioned = z.object({ name: z.string().min(1), apiVersion: z.number() });

export async function loadPlugins(sources: PluginSource[]): Promise<Plugin[]> {
  register(`./shared-runtime${extname(import.meta.url)}`, import.meta.url);
  const plugins = new Map<string, Plugin>();
  for (const source of sources) {
    const plugin = await importPlugin(source);
    if ((plugins.get(plugin.name) ?? plugin) !== plugin) {
      throw new ForewordError(`Two of the plugins are called "${plugin.name}". The second is ${source.specifier}.`);
    }
    plugins.set(plugin.name, plugin);
  }
  return [...plugins.values()];
}

async function importPlugin(source: PluginSource): Promise<Plugin> {
  const { default: plugin } = await import(findPluginModule(source, 'node').href).catch((error) => {
    if (error instanceof ForewordError) throw error;
    throw new ForewordError(`The plugin ${source.specifier} could not be loaded. ${describeFailure(error)}`);
  });
  // The version is checked before the members, which another version may name otherwise.
  if (!versioned.safeParse(plugin).success || typeof definePlugin(plugin).load !== 'function') {
    throw new ForewordError(
      `${source.specifier} is not a plugin: it must export default definePlugin({ name, apiVersion, load, … }).`,
    );
  }
  return plugin;
}

function describeFailure(error: NodeJS.ErrnoException): string {
  if (error.code === 'ERR_UNKNOWN_FILE_EXTENSION') return 'This Node cannot run it: build it, and name its folder.';
  if (error.code === 'ERR_MODULE_NOT_FOUND') return `Are its dependencies installed? ${error.message}`;
  if (/'@foreword\/\S+' does not provide/.test(error.message)) {
    return `It seems written for another version of Foreword's plugin API. ${error.message}`;
  }
  return error.stack ?? messageOf(error);
}
