// `foreword eval`: scores a model on test data.

import type { Command } from 'commander';
import { describeModel, evaluate, resourcesOf } from 'foreword/node';
import type { Invocation } from '../invocation.ts';
import { printLines } from '../output.ts';
import { addLanguageFlag, addSchemaFlags, fetched, findPlugin, pluginOfModel } from '../plugin-flags.ts';
import { type ResourceFlags, readResourceFlags, withResourceFlags } from '../resources.ts';
import { openCorpora, type SessionFlags, sessionCommand, withHost } from '../session.ts';
import { metricsTable } from '../table.ts';

interface EvalFlags extends SessionFlags, ResourceFlags {
  json?: boolean;
  baseline?: string;
  learn?: boolean;
}

export async function evalCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, pluginOfModel);
  const command = blankCommand();
  const languageOf = addLanguageFlag(command, plugin?.options?.evaluate);
  const pluginOptions = addSchemaFlags(command, plugin?.options?.evaluate);
  return command.action(async (model: string, files: string[], flags: EvalFlags) => {
    const corpora = await openCorpora(files, flags);
    const given = { plugins: invocation.plugins, options: pluginOptions() };
    const { baseline, learn } = flags;
    const language = languageOf();
    const data = await readResourceFlags(
      flags,
      await describeModel(await fetched(model, given.plugins, language)),
      language,
    );
    const metrics = await withHost(flags, given, (host) =>
      evaluate(model, corpora, { ...host, ...(data && resourcesOf(data)), language, baseline, learn }),
    );
    await printLines(flags.json ? [JSON.stringify({ metrics })] : metricsTable(metrics));
  });
}

function blankCommand(): Command {
  return withResourceFlags(sessionCommand('eval'))
    .description('Score a model on test data')
    .argument('<model>', "a starter model's name, a model folder or a hub id")
    .argument('<files...>', 'the test data; for parallel data, the source and then the references')
    .option('--baseline <model>', 'also score this model, and test whether the two differ')
    .option('--learn', 'add each reference to the memory once its sentence has been scored')
    .option('--json', 'print one JSON object, not a table');
}
