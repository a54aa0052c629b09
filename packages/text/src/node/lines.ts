// Streams lines from a file, a gzipped file (named *.gz) or standard input (named -).

import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import { type DecodedLine, decodeLineGroups, UnreadableInputError } from '../lines/decode.ts';

export const STANDARD_INPUT = '-';

export interface ReadOptions {
  /** A label of the WHATWG Encoding Standard. UTF-8 when left out. */
  encoding?: string | undefined;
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
export function readLineGroups(path: string, { encoding }: ReadOptions = {}): AsyncGenerator<DecodedLine[]> {
  const name = path === STANDARD_INPUT ? 'standard input' : path;
  return decodeLineGroups(readBytes(path, name), { name, encoding });
}

async function* readBytes(path: string, name: string): AsyncGenerator<Uint8Array> {
  try {
    const stored = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
    // The pipeline's errors reach the loop that reads it, so its callback has nothing to do.
    yield* /\.gz$/i.test(path) ? pipeline(stored, createGunzip(), () => {}) : stored;
  } catch (cause) {
    const { syscall, errno = 0, message } = cause as NodeJS.ErrnoException;
    const reason = syscall ? getSystemErrorMap().get(errno)?.[1] : `bad gzip data (${message})`;
    throw new UnreadableInputError(`Cannot read ${name}: ${reason}.`, { cause });
  }
}
