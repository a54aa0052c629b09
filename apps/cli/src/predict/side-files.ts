// The names of the files that a run keeps beside its output. A name that a file of the user's has is passed over.

import { lstat, open } from 'node:fs/promises';
import { ForewordError } from '@foreword/core';
import { unlessMissing } from '@foreword/core/node/internal';

/** The results that will replace the output; the journal of an unfinished run; that of a finished shard. */
type Kind = 'partial' | 'progress' | 'shard';

const MOST_NAMES = 9;
const JOURNAL_START = /^\{"run":"[\da-f-]{36}","job":/;

/** `FILE.progress`, then `FILE.progress-2` and so on. */
export function sideNames(output: string, kind: Kind): string[] {
  return Array.from({ length: MOST_NAMES }, (_, at) => `${output}.${kind}${at === 0 ? '' : `-${at + 1}`}`);
}

export async function freeName(output: string, kind: Kind): Promise<string> {
  const names = sideNames(output, kind);
  for (const name of names) if (!(await unlessMissing(lstat(name)))) return name;
  throw new ForewordError(`The run needs one of the names ${names[0]} to ${names.at(-1)}, and all are taken.`);
}

/** The journal that a run wrote for this output, if there is one. */
export async function findJournal(output: string, kind: 'progress' | 'shard'): Promise<string | undefined> {
  for (const name of sideNames(output, kind)) if (await isJournal(name)) return name;
  return undefined;
}

async function isJournal(path: string): Promise<boolean> {
  if (!(await unlessMissing(lstat(path)))?.isFile()) return false;
  const file = await open(path);
  try {
    return JOURNAL_START.test((await file.read(Buffer.alloc(64))).buffer.toString('latin1'));
  } finally {
    await file.close();
  }
}
