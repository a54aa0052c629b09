// Writes results to stdout or a file, no faster than the reader takes them.

import { type BigIntStats, createWriteStream, fstatSync, statSync, writeFileSync } from 'node:fs';
import { access, constants, mkdir, realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { ForewordError, type Output } from '@foreword/core';
import { replaceFile, writeFailure } from '@foreword/core/node/internal';
import { STANDARD_INPUT } from '@foreword/text/node';
import { clearProgress } from './progress.ts';

type Texts = AsyncIterable<string> | Iterable<string>;

const ignore = () => {};

/** Ends each item with a newline. */
export function printLines(lines: Texts): Promise<void> {
  return printChunks(terminated(lines));
}

/** Stops early and quietly if the reader goes away, as `head` does. */
export async function printChunks(chunks: Texts): Promise<void> {
  // A failed write reports to its own callback; unheard, the event would end the process too.
  process.stdout.off('error', ignore).on('error', ignore);
  // Node's stream for a file ignores a short write, which is all that tells of a disk that has just filled.
  const write = statOf(1)?.isFile() ? async (text: string) => writeFileSync(1, text) : writeToStream;
  for await (const text of chunks) {
    if (process.stdout.isTTY) clearProgress();
    try {
      await write(text);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
      throw writeFailure('standard output', error);
    }
  }
}

function writeToStream(text: string): Promise<void> {
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
}

export const isGzipName = (path: string) => /\.gz$/i.test(path);

/** Whether the path is a plain file or can become one, unlike a pipe or a device. */
export function isStorable(path: string): boolean {
  return !path.startsWith('/dev/std') && (statOf(path)?.isFile() ?? true);
}

/** A plain file appears, or is replaced, only once all is written. */
export async function saveChunks(chunks: Texts, path: string): Promise<void> {
  const data = isGzipName(path) ? gzipped(chunks) : chunks;
  if (!isStorable(path)) {
    return pipeline(data, createWriteStream(path)).catch((error) => Promise.reject(writeFailure(path, error)));
  }
  const existing = statOf(path);
  const target = existing ? await realpath(path) : path;
  if (existing) await access(target, constants.W_OK);
  await replaceFile(target, data, { mode: existing && Number(existing.mode) });
}

/** Starts only when it is read. Before that, nothing would hear the stream's error, which would end the process. */
async function* gzipped(chunks: Texts): AsyncGenerator<Uint8Array> {
  yield* Readable.from(chunks).compose(createGzip());
}

/** For a plugin's `outputOption`. The file's folder is made if need be, and `-` is stdout. */
export function fileOutput(path: string, inputs: string[]): Output {
  if (path === '-') return { write: printLines };
  refuseToOverwrite(path, inputs);
  return {
    write: (lines) => mkdir(dirname(path), { recursive: true }).then(() => saveChunks(terminated(lines), path)),
  };
}

/** Throws if the output file, or else stdout, is one of `inputs` under any name, links included. */
export function refuseToOverwrite(output: string | undefined, inputs: string[]): void {
  const target = output === undefined ? statOf(1) : statOf(output);
  if (!target?.isFile()) return;
  for (const input of inputs) {
    const source = statOf(input === STANDARD_INPUT ? 0 : input);
    if (source?.dev === target.dev && source.ino === target.ino) {
      throw new ForewordError(`The output is also an input (${output ?? input}). Write the results to another file.`);
    }
  }
}

/** With `bigint`, for the reason that `isPipe` gives. */
function statOf(file: string | number): BigIntStats | undefined {
  return typeof file === 'number'
    ? fstatSync(file, { bigint: true })
    : statSync(file, { bigint: true, throwIfNoEntry: false });
}

async function* terminated(lines: Texts): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}
