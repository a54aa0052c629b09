// Reads a model folder on disk, and nothing outside it.

import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ModelError } from '../errors.ts';
import { fileTooLong, type ModelFolder } from '../model/folder.ts';

export function diskFolder(path: string): ModelFolder {
  return {
    name: path,
    readsAnew: true,
    async read(file, maxBytes, signal) {
      return plainBytes(await readFile(await modelFilePath(path, file, maxBytes), { signal }));
    },
  };
}

/** The real path of a plain file that lies in the folder itself. */
export async function modelFilePath(path: string, file: string, maxBytes = Number.POSITIVE_INFINITY): Promise<string> {
  if (!(await stat(path)).isDirectory()) throw new ModelError('it is a file, and a model is a folder.');
  const target = await unlessMissing(realpath(join(path, file)));
  if (target === undefined) throw new ModelError(`it has no ${file}.`);
  if (dirname(target) !== (await realpath(path))) throw new ModelError(`${file} is a link out of the folder.`);
  const stats = await stat(target);
  if (!stats.isFile()) throw new ModelError(`${file} is not a plain file.`);
  if (stats.size > maxBytes) throw fileTooLong(file, maxBytes);
  return target;
}

/** A Buffer's `slice` does not copy, so plugins get the same class as in a browser. */
export function plainBytes(buffer: Buffer): Uint8Array {
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
}

/** `undefined` if the operation's path does not exist. */
export function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  return operation.catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  });
}
