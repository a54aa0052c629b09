// `foreword predict`: one result for each line of input, in order.

import { join } from 'node:path';
import { DEFAULT_TOP, type Format } from '@foreword/core';
import { type Command, Option } from 'commander';
import { describeModel, type LoadedModel, load } from 'foreword';
import { z } from 'zod';
import { EXIT } from '../exit.ts';
import type { Invocation } from '../invocation.ts';
import { printLines, refuseToOverwrite, saveLines } from '../output.ts';
import { addSchemaFlags, findPlugin, pluginOfModel } from '../plugin-flags.ts';
import { answerLines, answerPrefixes } from '../predict/answers.ts';
import { formatAnswer, textFormat } from '../predict/formats.ts';
import { type InputOptions, inputBatches } from '../predict/inputs.ts';
import { say } from '../progress.ts';
import { checkFiles, filesOrStdin, numberFlag, type SessionFlags, sessionCommand, withHost } from '../session.ts';

interface PredictFlags extends SessionFlags, InputOptions {
  top?: number;
  format: string;
  output?: string;
  incremental?: boolean;
}

export async function predictCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, pluginOfModel);
  const command = blankCommand(['text', 'jsonl', ...Object.keys(plugin?.formats ?? {})]);
  for (const [name, { description }] of Object.entries(plugin?.formats ?? {})) {
    command.addHelpText('after', `\n--format ${name}: ${description}`);
  }
  const pluginOptions = addSchemaFlags(command, plugin?.options?.load);
  return command.action(async (source: string, files: string[], flags: PredictFlags) => {
    const paths = filesOrStdin(files);
    const output = flags.output === '-' ? undefined : flags.output;
    await checkFiles(paths, flags);
    refuseToOverwrite(output, [...paths, ...(await modelFiles(source))]);
    await withHost(flags, { plugins: invocation.plugins, options: pluginOptions() }, async (host) => {
      const model = await load(source, host);
      try {
        const lines = resultLines(model, paths, flags);
        await (output === undefined ? printLines(lines) : saveLines(lines, output));
      } finally {
        model.dispose();
      }
    });
  });
}

/** Takes any format until the plugin's are known. */
function blankCommand(formats?: string[]): Command {
  const format = new Option('--format <name>', 'of the results').default('text');
  return sessionCommand('predict')
    .description('Predict for each line of the files or of stdin')
    .argument('<model>', "a starter model's name or a model folder")
    .argument('[files...]', 'one input a line; may be *.gz, or - for stdin')
    .option('--top <n>', `candidates a result (default: ${DEFAULT_TOP}; translators 1)`, numberFlag(z.int().min(1)))
    .addOption(formats ? format.choices(formats) : format)
    .addOption(new Option('--input-format <name>', 'of the input').choices(['text', 'jsonl']).default('text'))
    .option('--output <file>', 'write the results here, not to stdout')
    .option('--incremental', 'write a result for every prefix of each line');
}

async function modelFiles(source: string): Promise<string[]> {
  const { files } = await describeModel(source);
  return ['model.json', ...Object.keys(files)].map((file) => join(source, file));
}

/** Yields the text of as many results at a time as are ready. */
async function* resultLines(model: LoadedModel, paths: string[], flags: PredictFlags): AsyncGenerator<string> {
  const answer = flags.incremental ? answerPrefixes : answerLines;
  const format = chooseFormat(model, flags);
  for await (const batch of inputBatches(paths, flags)) {
    for await (const answers of answer(model, batch, { top: flags.top })) {
      for (const failed of answers.filter((answer) => 'error' in answer)) {
        say(`error: line ${failed.line}: ${failed.error}`);
        process.exitCode = EXIT.someLinesFailed;
      }
      yield answers.map((answer) => formatAnswer(answer, format)).join('\n');
    }
  }
}

function chooseFormat({ plugin, defaultTop }: LoadedModel, flags: PredictFlags): Format | 'jsonl' {
  if (flags.format === 'jsonl') return 'jsonl';
  // A model that gives one answer by default is a translator, whose text output is the translation alone.
  const style = { showInput: flags.incremental === true, showProbabilities: defaultTop !== 1 };
  return plugin.formats?.[flags.format] ?? textFormat(style);
}
