// A checkpoint as Transformers saves one, wherever its files lie.

import type { z } from 'zod';
import { checkModelData, parseModelJson } from '../model/json.ts';

export interface Pretrained {
  /** The hub id, or the folder's own name. */
  readonly name: string;
  /** As its model card states it. */
  readonly licence?: string;
  /** The files at its top level. */
  readonly files: readonly string[];
  /** From the hub, a file is downloaded when it is first read. Rejects if it is not among `files`. */
  read(file: string): Promise<Uint8Array>;
  /** For reading a file in parts. Without it, weights are read whole. */
  open?(file: string): Promise<SeekableFile>;
}

export interface SeekableFile {
  readonly size: number;
  /** The bytes from `start` up to `end`, which lie within the file. */
  read(start: number, end: number): Promise<Uint8Array>;
}

export function seekable(bytes: Uint8Array): SeekableFile {
  return { size: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
}

/** An `optional` file that is absent is read as `{}`. */
export async function readPretrainedJson<Schema extends z.ZodType>(
  pretrained: Pretrained,
  file: string,
  schema: Schema,
  { optional = false } = {},
): Promise<z.output<Schema>> {
  const absent = optional && !pretrained.files.includes(file);
  return checkModelData(schema, absent ? {} : parseModelJson(await pretrained.read(file), file), file);
}
