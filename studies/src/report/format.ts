// `--format` for a study whose report comes in parts, each of which takes long.

import type { Context } from '@foreword/core';
import { z } from 'zod';

export const formatOption = z
  .enum(['text', 'html', 'json'])
  .default('text')
  .describe('html has SVG plots; the text then goes to stderr');

interface Report<Part> {
  /** Of the log entries that hold the text. */
  event: string;
  text(part: Part): string[];
  html(parts: Part[]): string[];
  json(parts: Part[]): object;
}

/** Each part is shown as text as soon as it is done. */
export async function* reportLines<Part>(
  { options: { format }, log }: Context<{ format: z.output<typeof formatOption> }>,
  parts: AsyncIterable<Part>,
  report: Report<Part>,
): AsyncGenerator<string> {
  const all: Part[] = [];
  for await (const part of parts) {
    all.push(part);
    if (format === 'text') yield* report.text(part);
    else log({ event: report.event, message: report.text(part).join('\n') });
  }
  if (format === 'html') yield* report.html(all);
  if (format === 'json') yield JSON.stringify(report.json(all));
}
