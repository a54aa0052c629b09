// An input as JSON, in a line of JSON Lines or in a request.

import type { Input } from '@foreword/core';
import { z } from 'zod';

export const inputSchema = z.object({
  text: z.string().describe('The whole text so far'),
  prefix: z.string().nullish().describe('The part of a translation that is already typed'),
  complete: z.boolean().nullish().describe('Whether the sentence has ended'),
});

export function toInput({ text, prefix, complete }: z.output<typeof inputSchema>): Input {
  return { text, prefix: prefix ?? undefined, complete: complete ?? undefined };
}

const ISSUES_SHOWN = 5;

/** On one line. */
export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => [...path, message].join(': '))
    .join('; ');
}
