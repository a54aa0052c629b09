// The commands that plugins bring: `foreword <name> [files…]`.

import type { Plugin, Command as PluginCommand } from '@foreword/core';
import type { Command } from 'commander';
import { loadPlugin, pluginNames, runCommand } from 'foreword/node';
import type { Invocation } from '../invocation.ts';
import { printLines } from '../output.ts';
import { addSchemaFlags } from '../plugin-flags.ts';
import { filesOrStdin, openBytes, openCorpora, type SessionFlags, sessionCommand, withHost } from '../session.ts';

export async function pluginCommands({ args: [wanted = ''], plugins }: Invocation): Promise<Command[]> {
  const names = new Set([...pluginNames, ...plugins.map(({ name }) => name)]);
  const all = await Promise.all([...names].map((name) => loadPlugin(name, plugins)));
  // The studies are loaded only for one of their own commands, or for a list of all commands.
  if (!all.some(({ commands = {} }) => Object.hasOwn(commands, wanted))) {
    all.push((await import('@foreword/studies')).default);
  }
  return all
    .flatMap((plugin) => Object.entries(plugin.commands ?? {}))
    .map(([name, definition]) => pluginCommand(name, definition, plugins));
}

function pluginCommand(name: string, definition: PluginCommand, plugins: readonly Plugin[]): Command {
  const command = sessionCommand(name)
    .description(definition.description)
    .argument('[files...]', 'may be *.gz, or - for stdin');
  const pluginOptions = addSchemaFlags(command, definition.options);
  return command.action(async (files: string[], flags: SessionFlags) => {
    const [paths, options] = [filesOrStdin(files), pluginOptions()];
    const corpora = definition.readsBytes?.(options) ? openBytes(paths) : await openCorpora(paths, flags);
    await withHost(flags, { plugins, options }, (host) => printLines(runCommand(definition, corpora, host)));
  });
}
