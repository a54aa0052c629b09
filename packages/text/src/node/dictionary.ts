// Reads the Japanese dictionary's files from disk. Browsers use japanese/fetch-dictionary.ts.

import { createRequire } from 'node:module';
import { join } from 'node:path';
import NodeDictionaryLoader from '@patdx/kuromoji/node';

/** The folder of the installed dictionary, which a web server offers at `/japanese-dictionary`. */
export function japaneseDictionaryFolder(): string {
  return join(createRequire(import.meta.url).resolve('@patdx/kuromoji'), '../../dict');
}

/** One file, unpacked. */
export function readDictionaryFile(file: string, location = japaneseDictionaryFolder()): Promise<ArrayBufferLike> {
  return new NodeDictionaryLoader({ dic_path: location }).loadArrayBuffer(file);
}
