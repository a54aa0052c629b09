// `foreword eval`: scores a model, or a file of translations, on test data.

import { statSync } from 'node:fs';
import { ForewordError } from '@foreword/core';
import { STANDARD_INPUT } from '@foreword/text/node';
import type { Command } from 'commander';
import { describeModel, evaluate, type HostOptions, resourcesOf, starterNames } from 'foreword/node';
import type { Invocation } from '../invocation.ts';
import { printLines } from '../output.ts';
import { addLanguageFlag, addSchemaFlags, fetched, findPlugin, pluginOfModel } from '../plugin-flags.ts';
import { showLogEntry } from '../progress.ts';
import { type ResourceFlags, readResourceFlags, resourcePaths, withResourceFlags } from '../resources.ts';
import { openCorpora, type SessionFlags, sessionCommand, withHost } from '../session.ts';
import { metricsTable } from '../table.ts';

interface EvalFlags extends SessionFlags, ResourceFlags {
  json?: boolean;
  baseline?: string;
  learn?: boolean;
}

/** A file or a pipe holds translations. A starter's name wins over a file, as it does over a folder. */
function isHypotheses(system: string): boolean {
  if (starterNames.includes(system)) return false;
  return (
    system === STANDARD_INPUT || statSync(system, { bigint: true, throwIfNoEntry: false })?.isDirectory() === false
  );
}

export async function evalCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, async (system, ...rest) =>
    isHypotheses(system) ? undefined : pluginOfModel(system, ...rest),
  );
  const command = blankCommand();
  const languageOf = addLanguageFlag(command, plugin?.options?.evaluate);
  const pluginOptions = addSchemaFlags(command, plugin?.options?.evaluate);
  return command.action(async (system: string, files: string[], flags: EvalFlags) => {
    const corpora = await openCorpora(files, flags);
    const given = { plugins: invocation.plugins, options: pluginOptions() };
    const language = languageOf();
    const systems = [system, flags.baseline];
    const [model] = systems.filter((own) => own !== undefined && !isHypotheses(own));
    const [own, baseline] = await Promise.all(
      systems.map(async (own) => (own && isHypotheses(own) ? (await openCorpora([own], flags))[0] : own)),
    );
    if (!model && resourcePaths(flags).length > 0) {
      throw new ForewordError('--glossary and --memory cannot change translations that are already made.');
    }
    const description = model && (await describeModel(await fetched(model, given.plugins, language)));
    const data = description && (await readResourceFlags(flags, description, language));
    const score = (host: HostOptions) =>
      evaluate(own!, corpora, { ...host, ...(data && resourcesOf(data)), language, baseline, learn: flags.learn });
    const metrics = await (model ? withHost(flags, given, score) : score({ log: showLogEntry }));
    await printLines(flags.json ? [JSON.stringify({ metrics })] : metricsTable(metrics));
  });
}

function blankCommand(): Command {
  return withResourceFlags(sessionCommand('eval'))
    .description('Score a model, or a file of translations, on test data')
    .argument('<model>', "a starter model's name, a model folder, a hub id, or a file with a translation of each line")
    .argument('<files...>', 'the test data; for parallel data, the source and then the references')
    .option(
      '--baseline <model>',
      'also score this model of any plugin, or this file of translations, and test whether the two differ',
    )
    .option('--learn', 'add each reference to the memory once its sentence has been scored')
    .option('--json', 'print one JSON object, not a table');
}
