// The errors that a client is told about. Each is answered as `{"error": message}`.

import { ForewordError, GpuError, InputError } from '@foreword/core';
import { UnreadableInputError } from '@foreword/text';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { z } from 'zod';
import { describeIssues } from '../input-schema.ts';
import { say } from '../progress.ts';

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : refuse(400, describeIssues(parsed.error));
}

export function parseJson(body: Uint8Array | ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch {
    return refuse(400, 'Expected JSON in UTF-8.');
  }
}

/** The server's own faults may name its paths, so their details go only to its log. */
export function explain(error: unknown): { status: ContentfulStatusCode; error: string } {
  if (error instanceof HTTPException) return { status: error.status, error: error.message };
  if (error instanceof UnreadableInputError || error instanceof InputError)
    return { status: 400, error: error.message.replace('with --encoding', 'in the field encoding') };
  say(`error: ${error instanceof Error && !(error instanceof ForewordError) ? error.stack : error}`);
  if (error instanceof GpuError) return { status: 503, error: 'The GPU failed, and is being opened again.' };
  return { status: 500, error: 'The server failed. Its log has the reason.' };
}
