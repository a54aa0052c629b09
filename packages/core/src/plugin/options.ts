// Checks the options that a user gave against one of a plugin's schemas.

import { z } from 'zod';
import { ForewordError } from '../errors.ts';

/** Fills in defaults. An unknown option is an error, since it is usually a misspelt one. */
export function parseOptions(schema: z.ZodObject = z.object({}), given: unknown = {}): Record<string, unknown> {
  const parsed = schema.strict().safeParse(given);
  if (!parsed.success) throw new ForewordError(`The options are not valid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
