// `foreword translate`: documents, each in its own format.

import { parseArgs } from 'node:util';
import { parseOptions } from '@foreword/core';
import { DOCUMENT_EXTENSIONS } from '@foreword/documents';
import { type Command, InvalidArgumentError } from 'commander';
import { type FileReport, loadPlugin, type TranslateOptions, translateFiles } from 'foreword/node';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import { addSchemaFlags, pluginOfModel } from '../plugin-flags.ts';
import { say } from '../progress.ts';
import { type ResourceFlags, withResourceFlags } from '../resources.ts';
import { type SessionFlags, sessionCommand, withHost } from '../session.ts';

type TranslateFlags = SessionFlags &
  ResourceFlags &
  Pick<TranslateOptions, 'output' | 'to' | 'from' | 'overwrite' | 'overwriteDrafts'> & { model?: string };

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function languageFlag(text: string): string {
  if (/^[a-z]{2,3}(?:[-_][a-z\d]{2,8})*$/i.test(text)) return text.replaceAll('_', '-');
  throw new InvalidArgumentError('Expected a language code, such as fr or pt-BR.');
}

export async function translateCommand({ args, plugins }: Invocation): Promise<Command> {
  const command = withResourceFlags(sessionCommand('translate'))
    .description('Translate documents, each in its own format')
    .argument('<files...>', `files or folders: ${DOCUMENT_EXTENSIONS.join(' ')}`)
    .requiredOption('--output <path>', 'with one file, the file to write; with more, or with a folder, a folder')
    .option('--to <language>', 'such as fr or pt-BR; needed unless the files or the model name it', languageFlag)
    .option('--from <language>', "(default: the file's or the model's, or else told from the text)", languageFlag)
    .option('--model <model>', "a starter model's name, a model folder or a hub id (default: the pair's OPUS-MT model)")
    .option('--overwrite', 'replace the files that an output folder already has')
    .option('--overwrite-drafts', 'also replace translations that are there but not confirmed');

  // The model decides which flags there are, so it is found before the command line is parsed in earnest.
  const known = { model: { type: 'string' }, from: { type: 'string' }, to: { type: 'string' } } as const;
  const { model, from, to } = parseArgs({ args, options: known, strict: false }).values;
  const pair = from && to ? [from, to].map((tag) => `${tag}`.replaceAll('-', '_')).join('-') : undefined;
  const plugin =
    args.length === 0
      ? undefined
      : await (typeof model === 'string' ? pluginOfModel(model, plugins, pair) : loadPlugin('inmt'));
  const pluginOptions = addSchemaFlags(command, plugin?.options?.load);

  return command.action(
    async (paths: string[], { glossary: glossaries, memory: memories, ...flags }: TranslateFlags) => {
      const options = pluginOptions();
      parseOptions(plugin?.options?.load, options);
      const signal = interruptSignal();
      const retryWith = (other: string) => ['foreword', 'translate', ...args, '--model', other].map(quoted).join(' ');
      try {
        const reports = await withHost(flags, { plugins, options }, (host) =>
          translateFiles(paths, { ...flags, ...host, glossaries, memories, signal, retryWith, onFile: show }),
        );
        const failed = reports.filter((report) => 'error' in report).length;
        if (reports.length > 1)
          say(`Wrote ${reports.length - failed} of ${counted(reports.length, 'file')} in ${flags.output}.`);
        if (failed === reports.length) process.exitCode = EXIT.couldNotRun;
        else if (reports.some((report) => 'error' in report || report.counts.failed > 0))
          process.exitCode = EXIT.someLinesFailed;
      } catch (error) {
        if (!signal.aborted) throw error;
        say('Stopped. The files that were finished are kept.');
        process.exitCode = EXIT.interrupted;
      }
    },
  );
}

function show(report: FileReport): void {
  if ('error' in report) return void say(`error: ${report.error}`);
  const { input, output, warnings, counts } = report;
  for (const { kind, message, segment, id } of warnings) {
    // A key or a unit's name is the file's own text, and must not steer the terminal.
    say(
      `${kind === 'failed' ? 'error' : 'warning'}: ${input}, segment ${segment + 1}${id && ` (${id})`}: ${message}`.replace(
        /\p{Cc}/gu,
        ' ',
      ),
    );
  }
  const warned = new Set(warnings.flatMap(({ kind, segment }) => (kind === 'failed' ? [] : segment))).size;
  const kept = [
    counts.finished > 0 && `${counts.finished} finished`,
    counts.locked > 0 && `${counts.locked} locked`,
    counts.drafts > 0 && `${counted(counts.drafts, 'draft')} (--overwrite-drafts replaces them)`,
  ].filter(Boolean);
  const sentences = [
    `${output}: translated ${counted(counts.translated, 'segment')}${warned > 0 ? `, ${warned} with a warning` : ''}.`,
    counts.failed > 0 && `${counts.failed} failed.`,
    kept.length > 0 && `Left alone: ${kept.join(', ')}.`,
  ];
  say(sentences.filter(Boolean).join(' '));
}
