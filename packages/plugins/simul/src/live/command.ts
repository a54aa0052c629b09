// `foreword interpret`: live captions in a pipe.

import { type Corpus, defineCommand } from '@foreword/core';
import { jsonLine } from '@foreword/text';
import { z } from 'zod';
import { loadOptions, modelOption, openParts } from '../parts.ts';
import { follow, timingOptions } from './follow.ts';
import type { Caption } from './session.ts';
import { cueWriter } from './subtitles.ts';

const LINE_WRITERS = {
  jsonl: (caption: Caption) => [jsonLine(caption)],
  text: ({ committed, tentative, final }: Caption) => [final ? committed : `${committed} [${tentative.trim()}]`.trim()],
};

async function* linesOf(corpora: readonly Corpus[]): AsyncGenerator<string> {
  for (const corpus of corpora) yield* corpus;
}

export const interpret = defineCommand({
  description: "Translate a speech recogniser's partial and final results as they come",
  options: z.object({
    model: modelOption,
    format: z.enum(['jsonl', 'text', 'vtt', 'srt']).default('jsonl').describe('Of the captions'),
    ...timingOptions.shape,
    ...loadOptions.shape,
  }),
  async *run(context) {
    const { model, format } = context.options;
    const parts = await openParts(context, await context.readModel(model));
    try {
      const write = format === 'vtt' || format === 'srt' ? cueWriter(format, parts.target) : LINE_WRITERS[format];
      if (format === 'vtt') yield 'WEBVTT\n';
      for await (const caption of follow(context, parts, linesOf(context.corpora))) yield* write(caption);
    } finally {
      parts.dispose();
    }
  },
});
