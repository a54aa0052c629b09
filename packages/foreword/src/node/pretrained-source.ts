// Where a checkpoint's files are on disk, and the read-only view of them that an importer gets.

import { open, readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { ModelError, type Pretrained, type SeekableFile } from '@foreword/core';

export interface PretrainedSource extends Omit<Pretrained, 'read' | 'open'> {
  credit?: string;
  /** The path of one of `files`, once it is on disk. */
  locate(file: string): Promise<string>;
}

/** The most that Node reads in one call. */
const MAX_READ_BYTES = 2 ** 31 - 1;

/** Links are followed, since a snapshot in the hub's own cache is nothing but links. */
export async function openFolder(path: string): Promise<PretrainedSource> {
  if (!(await stat(path)).isDirectory()) throw new ModelError('it is a file. Name the folder that holds config.json.');
  const files = await readdir(path);
  const card = await readFile(join(path, 'README.md'), 'utf8').catch(() => '');
  return { name: basename(resolve(path)), files, licence: licenceOf(card), locate: async (file) => join(path, file) };
}

/** From the YAML at the top of a model card. */
function licenceOf(card: string): string | undefined {
  const header = /^\ufeff?---\s(.*?)^---/ms.exec(card);
  return header?.index === 0 ? /^license:\s*(?:- )?["']?([\w.+-]+)["']?\s*$/m.exec(header[1]!)?.[1] : undefined;
}

export function asPretrained({ name, files, locate }: PretrainedSource, signal: AbortSignal): Pretrained {
  async function openFile(file: string): Promise<SeekableFile> {
    if (!files.includes(file)) throw new ModelError(`it has no ${file}.`);
    const path = await locate(file);
    const stats = await stat(path);
    if (!stats.isFile()) throw new ModelError(`${file} is not a plain file.`);
    return { size: stats.size, read: (start, end) => readRange(path, start, end, signal) };
  }
  async function readWhole(file: string): Promise<Uint8Array> {
    const { size, read } = await openFile(file);
    return read(0, size);
  }
  return { name, files, open: openFile, read: readWhole };
}

async function readRange(path: string, start: number, end: number, signal: AbortSignal): Promise<Uint8Array> {
  signal.throwIfAborted();
  if (end - start > MAX_READ_BYTES)
    throw new ModelError(`More than 2 GiB of ${basename(path)} cannot be read at once.`);
  const bytes = new Uint8Array(end - start);
  const handle = await open(path);
  try {
    for (let filled = 0; filled < bytes.length; ) {
      const { bytesRead } = await handle.read(bytes, filled, bytes.length - filled, start + filled);
      if (bytesRead === 0) throw new ModelError(`${basename(path)} changed while it was read.`);
      filled += bytesRead;
    }
    return bytes;
  } finally {
    await handle.close();
  }
}
