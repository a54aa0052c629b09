// Reads the Japanese dictionary's files from disk. Browsers use japanese/fetch-dictionary.ts.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/** The folder of the installed dictionary, which a web server offers at `/japanese-dictionary`. */
export function japaneseDictionaryFolder(): string {
  return join(createRequire(import.meta.url).resolve('@patdx/kuromoji'), '../../dict');
}

/** One file, unpacked. */
export async function readDictionaryFile(
  file: string,
  location = japaneseDictionaryFolder(),
): Promise<ArrayBufferLike> {
  const packed = await readFile(join(location, file));
  // A gzip file ends with its unpacked size. With that as the chunk, 100 MB are unpacked off this thread and never copied.
  const unpacked = await promisify(gunzip)(packed, { chunkSize: packed.readUInt32LE(packed.length - 4) });
  return unpacked.buffer;
}
