// A checkpoint as Transformers saves one, wherever its files lie.

import type { z } from 'zod';
import { checkModelData, parseModelJson } from '../model/json.ts';

export interface Pretrained {
  /** The hub id, or the folder's own name. */
  readonly name: string;
  /** The files at its top level. */
  readonly files: readonly string[];
  /** From the hub, a file is downloaded when it is first read. Rejects if it is not among `files`. */
  read(file: string): Promise<Uint8Array>;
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
