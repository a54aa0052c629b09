// `foreword predict`: one result for each line of input, in order.

import { basename, join, resolve } from 'node:path';
import { DEFAULT_TOP, ForewordError, type Plugin, parseOptions } from '@foreword/core';
import { pairsOf } from '@foreword/text';
import { STANDARD_INPUT } from '@foreword/text/node';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { describeModel, load, resourcesOf, withLanguage } from 'foreword';
import { z } from 'zod';
import type { Invocation } from '../invocation.ts';
import { refuseToOverwrite } from '../output.ts';
import { addLanguageFlag, addSchemaFlags, fetched, findPlugin, pluginOfModel } from '../plugin-flags.ts';
import { mapAhead } from '../predict/ahead.ts';
import { type AnswerSettings, answerWindow } from '../predict/answers.ts';
import type { Shard } from '../predict/inputs.ts';
import { type Answerer, type JobOptions, runJob } from '../predict/job.ts';
import { digestOf } from '../predict/journal.ts';
import { fromPlainOptions, toPlainOptions } from '../predict/plain-options.ts';
import { filesOfOutput } from '../predict/resumable-file.ts';
import { type ResourceFlags, readResourceFlags, resourcePaths, withResourceFlags } from '../resources.ts';
import { checkFiles, filesOrStdin, numberFlag, type SessionFlags, sessionCommand, withHost } from '../session.ts';
import { version } from '../version.ts';

interface PredictFlags extends SessionFlags, ResourceFlags, Omit<JobOptions, 'window'>, AnswerSettings {
  window?: number;
  queue?: string;
}

/** With --incremental a line has many results, and a window's are held together. */
const WINDOW = { lines: 1024, incremental: 32, most: 65_536 };
/** The next window is read and started while this one ends. */
const WINDOWS_AHEAD = 2;

export async function predictCommand(invocation: Invocation): Promise<Command> {
  const plugin = await findPlugin(blankCommand(), invocation, pluginOfModel);
  const command = blankCommand([...new Set(['text', 'jsonl', ...Object.keys(plugin?.formats ?? {})])]);
  for (const [name, { description }] of Object.entries(plugin?.formats ?? {})) {
    command.addHelpText('after', `\n--format ${name}: ${description}`);
  }
  const languageOf = addLanguageFlag(command, plugin?.options?.load);
  const pluginOptions = addSchemaFlags(command, plugin?.options?.load);
  return command.action(async (source: string, files: string[], flags: PredictFlags) => {
    const options = pluginOptions();
    parseOptions(plugin?.options?.load, options);
    const paths = filesOrStdin(files);
    try {
      const [{ plugins }, language] = [invocation, languageOf()];
      await predict(await fetched(source, plugins, language), paths, flags, { plugins, options, language });
    } finally {
      // A read that waits ahead on an open pipe would keep the process alive.
      if (paths.includes(STANDARD_INPUT)) process.stdin.destroy();
    }
  });
}

async function predict(
  source: string,
  paths: string[],
  flags: PredictFlags,
  given: { plugins: readonly Plugin[]; options: Record<string, unknown>; language?: string },
): Promise<void> {
  const { format, top, incremental, window = incremental ? WINDOW.incremental : WINDOW.lines } = flags;
  const output = flags.output === '-' ? undefined : flags.output;
  const description = await describeModel(source);
  const { hash, files } = description;
  // Refused here, before a job is handed to workers.
  withLanguage({ info: description }, given.language);
  if (pairsOf(description) && flags.inputFormat === 'text') await refuseDocuments(paths);
  await checkFiles(paths, flags);
  const inputs = [
    ...paths,
    ...resourcePaths(flags),
    ...['model.json', ...Object.keys(files)].map((file) => join(source, file)),
  ];
  for (const target of output === undefined ? [undefined] : filesOfOutput(output)) refuseToOverwrite(target, inputs);

  const resources = await readResourceFlags(flags, description, given.language);
  const settings = { format, top, incremental };
  const options = { ...(await toPlainOptions(given.options)), language: given.language };
  const job = {
    model: hash,
    format,
    window,
    options: digestOf(JSON.stringify([top, incremental, options])),
    ...(resources && { 'glossary or memory': digestOf(JSON.stringify(resources)) }),
    'version of Foreword': version,
  };
  const run = (answer: Answerer) => runJob(paths, job, { ...flags, output, window }, answer);

  if (flags.queue !== undefined) {
    const { withQueue } = await import('../queue/submit.ts');
    return withQueue(
      flags.queue,
      { name: basename(resolve(source)), hash, version },
      { options, settings, resources },
      run,
    );
  }
  await withHost(flags, { ...given, options: fromPlainOptions(options) }, async (host) => {
    const model = await load(source, { ...host, ...(resources && resourcesOf(resources)) });
    const ended = new AbortController();
    try {
      await run((windows) =>
        mapAhead(windows, WINDOWS_AHEAD, async (lines) => [
          lines,
          await answerWindow(model, lines, settings, ended.signal),
        ]),
      );
    } finally {
      // Windows are still under way if the output failed or its reader left.
      ended.abort();
      model.dispose();
    }
  });
}

/** Line by line, a translator would take a document's syntax for text. */
async function refuseDocuments(paths: string[]): Promise<void> {
  const { formatOf } = await import('@foreword/documents');
  const document = paths.find((path) => (formatOf(path.replace(/\.gz$/i, '')) ?? 'text') !== 'text');
  if (document === undefined) return;
  throw new ForewordError(
    `${document} is a document, which predict would read as plain lines. Use: foreword translate FILE --model MODEL --to LANGUAGE --output PATH. To read it as lines all the same, pipe it in.`,
  );
}

/** Takes any format until the plugin's are known. */
function blankCommand(formats?: string[]): Command {
  const format = new Option('--format <name>', 'of the results').default('text');
  return withResourceFlags(sessionCommand('predict'))
    .description('Predict for each line of the files or of stdin')
    .argument('<model>', "a starter model's name, a model folder or a hub id")
    .argument('[files...]', 'one input a line; may be *.gz, or - for stdin')
    .option('--top <n>', `candidates a result (default: ${DEFAULT_TOP}; translators 1)`, numberFlag(z.int().min(1)))
    .addOption(formats ? format.choices(formats) : format)
    .addOption(new Option('--input-format <name>', 'of the input').choices(['text', 'jsonl']).default('text'))
    .option('--output <file>', 'write the results here, not to stdout; *.gz is compressed')
    .option('--incremental', 'write a result for every prefix of each line')
    .option('--resume', 'go on with the --output of a run that was stopped')
    .option('--shard <i/n>', 'do only every n-th line, starting after i lines; i counts from 0', parseShard)
    .option(
      '--window <lines>',
      `sorted by length, queued and saved together (default: ${WINDOW.lines})`,
      numberFlag(z.int().min(1).max(WINDOW.most)),
    )
    .addOption(
      new Option('--queue <url>', 'hand the work to workers, through Redis or Valkey').conflicts([
        'adapter',
        'backend',
        'threads',
        'requireGpu',
        'halfPrecision',
      ]),
    );
}

function parseShard(text: string): Shard {
  const [, index = Number.NaN, count = Number.NaN] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (!(index < count)) throw new InvalidArgumentError('Expected i/n with i from 0 to n-1, such as 0/4.');
  return { index, count };
}
