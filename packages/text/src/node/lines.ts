// Streams lines from a file, a gzipped file (named *.gz) or standard input (named -).

import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import { type DecodedLine, decodeLineGroups, decodeText, UnreadableInputError } from '../lines/decode.ts';
import type { LineSource } from '../lines/parallel.ts';

export const STANDARD_INPUT = '-';

export interface ReadOptions {
  /** A label of the WHATWG Encoding Standard. UTF-8 when left out. */
  encoding?: string | undefined;
  /** Told of each stretch of a file that is read, in stored bytes, before its lines are given. */
  onRead?(bytes: number): void;
}

/** Every line in turn, without its ending. Throws at a line that cannot be read. */
export async function* readLines(path: string, options: ReadOptions = {}): AsyncGenerator<string> {
  for await (const group of readLineGroups(path, options)) {
    for (const line of group) {
      if (line instanceof UnreadableInputError) throw line;
      yield line;
    }
  }
}

/** Lines in the groups in which they arrive, with an error in place of each unreadable one. */
export function readLineGroups(path: string, { encoding, onRead }: ReadOptions = {}): AsyncGenerator<DecodedLine[]> {
  const name = sourceName(path);
  return decodeLineGroups(readBytes(path, name, onRead), { name, encoding });
}

/** Lines that every iteration reads from the start. A pipe refuses a second one, which would find it empty. */
export function fileLines(
  path: string,
  options: ReadOptions = {},
): LineSource & { bytes(): AsyncIterable<Uint8Array> } {
  const name = sourceName(path);
  let passes = 0;
  return {
    name,
    async *[Symbol.asyncIterator]() {
      if (++passes > 1) refusePipe(path);
      yield* readLines(path, options);
    },
    bytes() {
      if (++passes > 1) refusePipe(path);
      return readBytes(path, name, options.onRead);
    },
    pieces() {
      if (++passes > 1) refusePipe(path);
      return decodeText(readBytes(path, name, options.onRead), { name, encoding: options.encoding });
    },
  };
}

/** Whether the path is a pipe or a terminal, whose lines are gone once read. */
export function isPipe(path: string): boolean {
  if (path === STANDARD_INPUT) return true;
  // Without `bigint`, Node 20 leaves the result where `realpathSync` looks. A pipe's makes it stop following links,
  // and the next `import` then fails to find a linked package's dependencies.
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/** For work that needs more than one pass over its lines. */
export function refusePipe(path: string): void {
  if (isPipe(path)) {
    throw new UnreadableInputError(`This reads its data more than once, so save ${sourceName(path)} as a file first.`);
  }
}

function sourceName(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

async function* readBytes(path: string, name: string, onRead?: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  try {
    const stored = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
    // The pipeline's errors reach the loop that reads it, so its callback has nothing to do.
    const gunzip = /\.gz$/i.test(path) ? pipeline(stored, createGunzip(), () => {}) : undefined;
    let told = 0;
    for await (const chunk of gunzip ?? stored) {
      const read = gunzip?.bytesWritten ?? told + chunk.length;
      onRead?.(read - told);
      told = read;
      yield chunk;
    }
  } catch (cause) {
    const { syscall, errno = 0, message } = cause as NodeJS.ErrnoException;
    const reason = syscall ? getSystemErrorMap().get(errno)?.[1] : `bad gzip data (${message})`;
    throw new UnreadableInputError(`Cannot read ${name}: ${reason}.`, { cause });
  }
}
