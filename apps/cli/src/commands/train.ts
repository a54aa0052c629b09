// `foreword train`: trains a plugin's model into a model folder, and stops in good order on Ctrl-C.

import { ForewordError, messageOf } from '@foreword/core';
import { readLines, refusePipe } from '@foreword/text/node';
import type { Command } from 'commander';
import { loadPlugin, train } from 'foreword/node';
import { z } from 'zod';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import { addSchemaFlags, findPlugin, type Invocation } from '../plugin-flags.ts';
import { say } from '../progress.ts';
import { numberFlag, openCorpora, type SessionFlags, sessionCommand, withHost } from '../session.ts';
import { metricsTable } from '../table.ts';

const seedSchema = z.uint32();
const minutesSchema = z.number().positive();

/** The flags that a --config file may also set. Its other keys are the plugin's options. */
const configSchema = z.looseObject({
  seed: seedSchema.optional(),
  maxMinutes: minutesSchema.optional(),
  description: z.string().optional(),
  licence: z.string().optional(),
  credit: z.string().optional(),
});
type Config = z.output<typeof configSchema>;

interface TrainFlags extends SessionFlags, Config {
  language: string;
  train: string[];
  dev?: string[];
  out: string;
  resume?: boolean;
  init?: string;
  config?: string;
}

export async function trainCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, loadPlugin);
  const command = blankCommand();
  const pluginOptions = addSchemaFlags(command, plugin?.options?.train);
  return command.action(async (pluginName: string, flags: TrainFlags) => {
    const config: Config = flags.config === undefined ? {} : await readConfig(flags.config);
    const { seed, maxMinutes, description, licence, credit } = { ...config, ...flags };
    const configured = Object.entries(config).filter(([key]) => !Object.hasOwn(configSchema.shape, key));
    for (const path of [...flags.train, ...(flags.dev ?? [])]) refusePipe(path);
    const data = { train: await openCorpora(flags.train, flags), dev: await openCorpora(flags.dev ?? [], flags) };

    const given = { plugins: invocation.plugins, options: { ...Object.fromEntries(configured), ...pluginOptions() } };
    const signal = interruptSignal();
    try {
      const { language, out, resume, init } = flags;
      const about = { description, licence, credit };
      const { info, logFile } = await withHost(flags, given, (host) =>
        train(pluginName, { ...host, ...data, seed, maxMinutes, language, out, resume, init, about, signal }),
      );
      for (const line of metricsTable(info.scores ?? {})) say(line);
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
    .requiredOption('--train <files...>', 'training data, plain or *.gz; parallel data is source, then target')
    .option('--dev <files...>', 'held-out data, for early stopping and the scores in model.json')
    .requiredOption('--out <folder>', 'the model folder; the log and checkpoint go in <folder>.training')
    .option('--resume', 'go on from the checkpoint')
    .option('--init <model>', 'fine-tune this model')
    .option('--config <file>', 'a JSON object of options, such as {"learningRate": 0.001}; flags win')
    .option('--seed <n>', 'for all that is random (default: 1)', numberFlag(seedSchema))
    .option('--max-minutes <n>', 'finish and save the model after this long', numberFlag(minutesSchema))
    .option('--description <text>', 'of the model, for model.json')
    .option('--licence <text>', 'of the training data, for model.json')
    .option('--credit <text>', 'for the training data, for model.json');
}

async function readConfig(path: string): Promise<Config> {
  let text = '';
  for await (const line of readLines(path)) text += `${line}\n`;
  try {
    return configSchema.parse(JSON.parse(text));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new ForewordError(`${path} is not a JSON object of options: ${reason}`);
  }
}
