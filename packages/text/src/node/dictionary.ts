// Reads the Japanese dictionary's files from disk. Browsers use japanese/fetch-dictionary.ts.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { constants, gunzip } from 'node:zlib';
import { UnreadableInputError } from '../lines/decode.ts';

/** IPADIC's largest file has 40 MiB. One that is cut short may state any size. */
const LARGEST_CHUNK = 64 * 2 ** 20;

/** The folder of the installed dictionary, which a web server offers at `/japanese-dictionary`. */
export function japaneseDictionaryFolder(): string {
  return join(createRequire(import.meta.url).resolve('@patdx/kuromoji'), '../../dict');
}

/** One file, unpacked. */
export async function readDictionaryFile(
  file: string,
  location = japaneseDictionaryFolder(),
): Promise<ArrayBufferLike> {
  const path = join(location, file);
  const packed = await readFile(path);
  // A gzip file ends with its unpacked size. With that as the chunk, 100 MB are unpacked off this thread and never copied.
  const stated = packed.length < 4 ? 0 : packed.readUInt32LE(packed.length - 4);
  const chunkSize = Math.min(Math.max(stated, constants.Z_DEFAULT_CHUNK), LARGEST_CHUNK);
  const unpacked = await promisify(gunzip)(packed, { chunkSize }).catch((cause) => {
    throw new UnreadableInputError(`${path}, a file of the Japanese dictionary, is damaged: ${cause.message}.`, {
      cause,
    });
  });
  // A small file is only a part of its buffer.
  return (unpacked.length === unpacked.buffer.byteLength ? unpacked : new Uint8Array(unpacked)).buffer;
}
