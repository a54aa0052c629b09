// Where a checkpoint's files are on disk, and the read-only view of them that an importer gets.

import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { ModelError, type Pretrained } from '@foreword/core';
import { plainBytes } from '@foreword/core/node';

export interface PretrainedSource extends Omit<Pretrained, 'read'> {
  licence?: string;
  credit?: string;
  /** The path of one of `files`, once it is on disk. */
  locate(file: string): Promise<string>;
}

/** The most that Node reads in one call. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** Links are followed, since a snapshot in the hub's own cache is nothing but links. */
export async function openFolder(path: string): Promise<PretrainedSource> {
  if (!(await stat(path)).isDirectory()) throw new ModelError('it is a file. Name the folder that holds config.json.');
  return { name: basename(resolve(path)), files: await readdir(path), locate: async (file) => join(path, file) };
}

export function asPretrained({ name, files, locate }: PretrainedSource, signal: AbortSignal): Pretrained {
  return {
    name,
    files,
    async read(file) {
      if (!files.includes(file)) throw new ModelError(`it has no ${file}.`);
      const path = await locate(file);
      const stats = await stat(path);
      if (!stats.isFile()) throw new ModelError(`${file} is not a plain file.`);
      refuseLargeFile(file, stats.size);
      return plainBytes(await readFile(path, { signal }));
    },
  };
}

export function refuseLargeFile(file: string, bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new ModelError(`${file} is larger than the limit of 2 GiB a file.`);
}
