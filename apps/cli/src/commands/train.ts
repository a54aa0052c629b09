// `foreword train`: trains a plugin's model into a model folder, and stops in good order on Ctrl-C.

import { refusePipe } from '@foreword/text/node';
import type { Command } from 'commander';
import { loadPlugin, train } from 'foreword/node';
import { minutesSchema, seedSchema, trainingOptions } from '../config.ts';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import { addSchemaFlags, findPlugin, openCorpusOptions } from '../plugin-flags.ts';
import { say } from '../progress.ts';
import { numberFlag, openCorpora, type SessionFlags, sessionCommand, withHost } from '../session.ts';
import { metricsTable } from '../table.ts';

interface TrainFlags extends SessionFlags {
  seed?: number;
  maxMinutes?: number;
  description?: string;
  licence?: string;
  credit?: string;
  language: string;
  train: string[];
  dev?: string[];
  out: string;
  resume?: boolean;
  init?: string;
}

export async function trainCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, loadPlugin);
  const command = blankCommand();
  const pluginOptions = addSchemaFlags(command, plugin?.options?.train);
  return command.action(async (pluginName: string, flags: TrainFlags) => {
    const { config } = invocation;
    const { seed, maxMinutes, description, licence, credit } = { ...config.values, ...flags };
    const configured = openCorpusOptions(plugin?.options?.train, trainingOptions(config), config.folder);
    for (const path of [...flags.train, ...(flags.dev ?? [])]) refusePipe(path);
    const data = { train: await openCorpora(flags.train, flags), dev: await openCorpora(flags.dev ?? [], flags) };

    const given = { plugins: invocation.plugins, options: { ...configured, ...pluginOptions() } };
    const signal = interruptSignal();
    try {
      const { language, out, resume, init } = flags;
      const about = { description, licence, credit };
      const { info, logFile } = await withHost(flags, given, (host) =>
        train(pluginName, { ...host, ...data, seed, maxMinutes, language, out, resume, init, about, signal }),
      );
      if (info.scores)
        for (const line of ['Scores of the model as it is stored:', ...metricsTable(info.scores)]) say(line);
      say(`Saved the model in ${out}. The log is ${logFile}.`);
    } catch (error) {
      if (!(signal.aborted && error instanceof Error && error.name === 'AbortError')) throw error;
      say('Stopped. Run the same command with --resume to go on.');
      process.exitCode = EXIT.interrupted;
    }
  });
}

function blankCommand(): Command {
  return sessionCommand('train')
    .description('Train a model')
    .argument('<plugin>', 'such as verb')
    .requiredOption('--language <code>', 'such as ja, or fr-en for a pair')
    .requiredOption(
      '--train <files...>',
      'training data, plain or *.gz; parallel data is source then target, or TMX, TSV or CSV',
    )
    .option('--dev <files...>', 'held-out data, for early stopping and the scores in model.json')
    .requiredOption('--out <folder>', 'the model folder; the log and checkpoint go in <folder>.training')
    .option('--resume', 'go on from the checkpoint')
    .option('--init <model>', 'fine-tune this model')
    .option('--seed <n>', 'for all that is random (default: 1)', numberFlag(seedSchema))
    .option('--max-minutes <n>', 'finish and save the model after this long', numberFlag(minutesSchema))
    .option('--description <text>', 'of the model, for model.json')
    .option('--licence <text>', 'of the training data, for model.json')
    .option('--credit <text>', 'for the training data, for model.json');
}
