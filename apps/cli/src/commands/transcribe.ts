// `foreword transcribe`: what is said in recordings, or in audio that is still coming.

import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import {
  ForewordError,
  type ListenOptions,
  listenOptions,
  type Output,
  parseOptions,
  type Utterance,
} from '@foreword/core';
import { cueMaker, formatCue, jsonLine, UnreadableInputError } from '@foreword/text';
import { fileLines, isPipe, STANDARD_INPUT } from '@foreword/text/node';
import { type Command, Option } from 'commander';
import { describeModel, InputError, type LoadedModel, load, RAW_RATE, readAudio } from 'foreword';
import { z } from 'zod';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Invocation } from '../invocation.ts';
import { fileOutput, refuseToOverwrite } from '../output.ts';
import { addSchemaFlags, fetched, findPlugin, pluginOfModel } from '../plugin-flags.ts';
import { say, showProgress } from '../progress.ts';
import { filesOrStdin, gpuCommand, numberFlag, type SessionFlags, withHost } from '../session.ts';

interface TranscribeFlags extends SessionFlags {
  format: keyof typeof FORMATS;
  output?: string;
  rate?: number;
}

interface Format {
  extension: string;
  /** The lines that begin a file. */
  head?: string[];
  /** Gives a function from each result for one recording to its lines. */
  writer(file: string, listening: ListenOptions): (utterance: Utterance) => string[];
}

const isSaid = ({ final, text }: Utterance) => final && text !== '';

function subtitles(extension: 'srt' | 'vtt', head?: string[]): Format {
  const writer: Format['writer'] = (_, { translate }) => {
    const cuesOf = cueMaker();
    return (utterance) => {
      const cues = isSaid(utterance) ? cuesOf(translate ? { ...utterance, language: 'en' } : utterance) : [];
      return cues.map((cue) => formatCue(cue, extension));
    };
  };
  return { extension, head, writer };
}

const FORMATS = {
  text: { extension: 'txt', writer: () => (utterance) => (isSaid(utterance) ? [utterance.text] : []) },
  jsonl: { extension: 'jsonl', writer: (file) => (utterance) => [jsonLine({ file, ...utterance })] },
  srt: subtitles('srt'),
  vtt: subtitles('vtt', ['WEBVTT\n']),
} satisfies Record<string, Format>;

const formatNamedBy = (path = '') =>
  (Object.keys(FORMATS) as (keyof typeof FORMATS)[]).find((name) =>
    path.toLowerCase().endsWith(`.${FORMATS[name].extension}`),
  );

/** Live results are meant to come within this many seconds. */
const NOTABLY_BEHIND = 2;
/** Quicker work shows no progress. */
const QUIET_MS = 3000;

export async function transcribeCommand(invocation: Invocation): Promise<Command> {
  // --language is what is spoken, not a pair that chooses the model.
  const plugin = await findPlugin(blankCommand().command, invocation, (name, plugins) => pluginOfModel(name, plugins));
  const { command, listening } = blankCommand();
  const pluginOptions = addSchemaFlags(command, plugin?.options?.load);
  return command.action(async (name: string, files: string[], flags: TranscribeFlags) => {
    const [options, paths, { plugins }] = [pluginOptions(), filesOrStdin(files), invocation];
    if (command.getOptionValueSource('format') === 'default' && paths.length === 1)
      flags.format = formatNamedBy(flags.output) ?? flags.format;
    const wanted = parseOptions(listenOptions, listening());
    const source = await fetched(name, plugins);
    const { input, files: own } = await describeModel(source);
    if (input !== 'audio')
      throw new ForewordError(`${name} takes text. Name a speech model, such as openai/whisper-base.`);
    if (paths.includes(STANDARD_INPUT) && process.stdin.isTTY)
      throw new ForewordError('Name a recording, or pipe audio in.');
    for (const path of paths.filter((each) => each !== STANDARD_INPUT)) statSync(path);
    const inputs = [...paths, ...['model.json', ...Object.keys(own)].map((file) => join(source, file))];
    const outputs = outputsFor(paths, flags).map((path) => {
      if (path === '-') refuseToOverwrite(undefined, inputs);
      return fileOutput(path, inputs);
    });

    await withHost(flags, { plugins, options }, async (host) => {
      const model = await load(source, host);
      const signal = interruptSignal();
      signal.addEventListener('abort', () => process.stdin.destroy());
      let failed = 0;
      try {
        // Refuses a language that the model does not know, once and before any file.
        for await (const _ of model.listen!([], wanted));
        for (const [at, path] of paths.entries()) {
          if (at > 0 && flags.format === 'text' && (flags.output ?? '-') === '-') await outputs[at]!.write(['']);
          const failure = await transcribe(model, path, outputs[at]!, { ...flags, wanted, signal });
          if (signal.aborted) break;
          if (failure) say(`error: ${failure.message}`);
          if (failure) failed++;
        }
      } finally {
        model.dispose();
        if (paths.includes(STANDARD_INPUT)) process.stdin.destroy();
      }
      if (signal.aborted) process.exitCode = EXIT.interrupted;
      else if (failed > 0) process.exitCode = failed === paths.length ? EXIT.couldNotRun : EXIT.someLinesFailed;
    });
  });
}

function blankCommand() {
  const command = gpuCommand('transcribe')
    .description('Write what is said in recordings, or in audio on stdin')
    .argument('<model>', 'a speech model: its folder, or a hub id such as openai/whisper-base')
    .argument('[audio...]', 'WAV, MP3, FLAC or Ogg, or - for stdin')
    .addOption(new Option('--format <name>', 'of the results').choices(Object.keys(FORMATS)).default('text'))
    .option('--output <path>', 'with one recording, the file to write; with more, a folder')
    .option(
      '--rate <hertz>',
      `of audio with no header, which is 16-bit little-endian mono (default: ${RAW_RATE} on stdin)`,
      numberFlag(z.int().min(1)),
    );
  return { command, listening: addSchemaFlags(command, listenOptions, 'Options:') };
}

/** A path for each recording, or `-`. */
function outputsFor(paths: string[], { output = '-', format }: TranscribeFlags): string[] {
  if (paths.length === 1) return [output];
  if (output === '-') {
    if (format === 'text' || format === 'jsonl') return paths.map(() => output);
    throw new ForewordError('Each recording needs subtitles of its own. Name a folder for them with --output.');
  }
  const outputs = paths.map((path) => join(output, `${parse(path).name}.${FORMATS[format].extension}`));
  const twice = outputs.find((path, at) => outputs.indexOf(path) < at);
  if (twice) throw new ForewordError(`Two of the recordings would be written to ${twice}. Transcribe them separately.`);
  return outputs;
}

/** Gives what was wrong with the recording, if anything. What was heard before that, or before Ctrl-C, is written. */
async function transcribe(
  model: LoadedModel,
  path: string,
  output: Output,
  { format, rate, wanted, signal }: TranscribeFlags & { wanted: ListenOptions; signal: AbortSignal },
): Promise<Error | undefined> {
  const { head = [], writer }: Format = FORMATS[format];
  const total = isPipe(path) ? undefined : Math.ceil(statSync(path).size / 1024);
  let read = 0;
  const file = fileLines(path, {
    onRead: (bytes) => {
      read += bytes;
    },
  });
  async function* audio() {
    const rawRate = rate ?? (path === STANDARD_INPUT ? RAW_RATE : undefined);
    for await (const piece of readAudio(file.bytes(), { name: file.name, rawRate })) {
      signal.throwIfAborted();
      yield piece;
    }
  }
  const isFault = (error: unknown) =>
    signal.aborted || error instanceof InputError || error instanceof UnreadableInputError;

  let failure: Error | undefined;
  async function* lines() {
    const [linesOf, began] = [writer(path, wanted), performance.now()];
    let isBegun = false;
    try {
      for await (const utterance of model.listen!(audio(), wanted)) {
        if (!isBegun) yield* head;
        isBegun = true;
        yield* linesOf(utterance);
        const { behind = 0 } = utterance;
        if (behind >= NOTABLY_BEHIND) showProgress({ stage: 'Behind the audio', done: Math.round(behind), unit: 's' });
        else if (total && performance.now() - began > QUIET_MS) {
          showProgress({ stage: file.name, done: Math.ceil(read / 1024), total, unit: 'KiB' });
        }
      }
      if (!isBegun) yield* head;
    } catch (error) {
      // With nothing heard, an earlier file of that name stays.
      if (!isBegun || !isFault(error)) throw error;
      failure = error as Error;
    }
  }
  try {
    await output.write(lines());
    return failure;
  } catch (error) {
    if (isFault(error)) return error as Error;
    throw error;
  }
}
