// Checks the options that a user gave against one of a plugin's schemas.

import { z } from 'zod';
import { ForewordError } from '../errors.ts';
import type { Corpus, Output } from './contract.ts';

/** An option whose value is lines of text, like a corpus. On the command line it is the name of a file. */
export function corpusOption(description: string) {
  const isCorpus = (value: unknown) => typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
  return z
    .custom<Corpus>(isCorpus, 'Expected a corpus. On the command line, name the file with this flag.')
    .optional()
    .meta({ description, corpus: true });
}

/** An option that takes lines of output. On the command line it is the name of a file. */
export function outputOption(description: string) {
  const isOutput = (value: unknown) => typeof value === 'object' && value !== null && 'write' in value;
  return z
    .custom<Output>(isOutput, 'Expected an output. On the command line, name the file with this flag.')
    .optional()
    .meta({ description, output: true });
}

/** Fills in defaults. An unknown option is an error, since it is usually a misspelt one. */
export function parseOptions(schema: z.ZodObject = z.object({}), given: unknown = {}): Record<string, unknown> {
  const parsed = schema.strict().safeParse(given);
  if (!parsed.success) throw new ForewordError(`The options are not valid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
