// The JSON Lines file beside an output that says which windows it holds. `--resume` and `merge` trust no byte of the
// output that the journal's digests do not vouch for, so neither file needs to be flushed to disk as it grows.

import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { readLineGroups } from '@foreword/text/node';
import { z } from 'zod';

const headerSchema = z.object({
  /** Names the run's chunks in a queue. */
  run: z.string(),
  /** All that decides the output, apart from the input and the shard. */
  job: z.record(z.string(), z.json()),
  shard: z.object({ index: z.int(), count: z.int() }).optional(),
  /** The results go to another file first, because the output was there already. */
  replacing: z.boolean(),
  /** What that file's name adds to the output's, if not `.partial`. */
  ending: z
    .string()
    .regex(/^\.partial-\d$/)
    .optional(),
  gzip: z.boolean(),
});

const windowSchema = z.object({
  input: z.string(),
  output: z.string(),
  bytes: z.int(),
  failed: z.int(),
  warned: z.int().optional(),
  /** A shard's only: the bytes of each line's results, before compression. */
  sizes: z.array(z.int()).optional(),
});

/** A finished shard's last entry: the digest of the whole input. */
const endSchema = z.object({ wholeInput: z.string() });

const entrySchema = z.union([headerSchema, windowSchema, endSchema]);
export type Header = z.output<typeof headerSchema>;
export type WindowEntry = z.output<typeof windowSchema>;
export type Entry = z.output<typeof entrySchema>;

export const digestOf = (data: string | Uint8Array) => createHash('sha256').update(data).digest('base64url');
export const entryLine = (entry: Entry) => `${JSON.stringify(entry)}\n`;

/** Stops at a line that a kill left torn. */
export async function* readJournal(path: string): AsyncGenerator<Entry, undefined> {
  for await (const group of readLineGroups(path)) {
    for (const line of group) {
      let entry: Entry;
      try {
        entry = entrySchema.parse(JSON.parse(String(line)));
      } catch {
        return;
      }
      yield entry;
    }
  }
}

/** The window's bytes, or `undefined` if the output does not hold them. */
export async function readWindow(
  output: FileHandle,
  position: number,
  entry: WindowEntry,
): Promise<Buffer | undefined> {
  const { buffer } = await output.read(Buffer.alloc(entry.bytes), 0, entry.bytes, position);
  return digestOf(buffer) === entry.output ? buffer : undefined;
}
