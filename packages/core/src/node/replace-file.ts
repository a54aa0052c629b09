// Writes a file so that a crash or a full disk leaves either the old one or the new one.

import { randomUUID } from 'node:crypto';
import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { ForewordError } from '../errors.ts';

const DRAFT_ENDING = /^\.[\da-f-]{36}\.partial$/;

/** A new name beside `path`, for a file that is to be renamed to it. */
export const draftOf = (path: string) => `${path}.${randomUUID()}.partial`;

/** Removes the drafts that killed processes left. Only for a caller that owns `path`. */
export async function removeDrafts(path: string): Promise<void> {
  const [folder, own] = [dirname(path), basename(path)];
  for (const name of await readdir(folder)) {
    if (name.startsWith(own) && DRAFT_ENDING.test(name.slice(own.length)))
      await rm(join(folder, name), { force: true });
  }
}

/** Not write-file-atomic, which takes a short write on a full disk for a whole one and renames it into place. */
export async function replaceFile(
  path: string,
  data: Parameters<typeof writeFile>[1],
  { mode, signal }: { mode?: number; signal?: AbortSignal } = {},
): Promise<void> {
  const draft = draftOf(path);
  try {
    await writeFile(draft, data, { mode, signal, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw writeFailure(path, error);
  }
}

/** The system's error for a full disk names no file. Any other kind of error is returned as it is. */
export function writeFailure(name: string, cause: unknown): unknown {
  if (!isSystemError(cause)) return cause;
  const reason = getSystemErrorMap().get(cause.errno ?? 0)?.[1] ?? cause.message;
  return new ForewordError(`Cannot write ${name}: ${reason}.`, { cause });
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}
