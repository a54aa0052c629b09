// Reads the JSON inside a model, turning every way it can be wrong into a ModelError.

import { z } from 'zod';
import { ModelError, messageOf } from '../errors.ts';

const ISSUES_SHOWN = 10;

/** `what` names the data in messages. */
export function checkModelData<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, ISSUES_SHOWN);
  throw new ModelError(`${what} is not valid:\n${z.prettifyError({ issues })}`);
}

export function parseModelJson(bytes: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new ModelError(`${what} is not JSON in UTF-8: ${messageOf(cause)}`, { cause });
  }
}
