// `foreword interpret`: live captions in a pipe.

import { type Corpus, defineCommand } from '@foreword/core';
import { jsonLine } from '@foreword/text';
import { z } from 'zod';
import { loadOptions, modelOption, openParts } from '../parts.ts';
import { follow } from './follow.ts';
import { type Caption, type CaptionUpdate, timingOptions } from './session.ts';
import { formatCue } from './subtitles.ts';

const captionLine = ({ committed, tentative, final }: Caption) =>
  final ? committed : `${committed} [${tentative.trim()}]`.trim();

const WRITERS = {
  jsonl: ({ captions }) => captions.map((caption) => jsonLine(caption)),
  text: ({ captions }) => captions.map(captionLine),
  vtt: ({ cues }) => cues.map((cue) => formatCue(cue, 'vtt')),
  srt: ({ cues }) => cues.map((cue) => formatCue(cue, 'srt')),
} satisfies Record<string, (update: CaptionUpdate) => string[]>;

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
    const { signal, log, corpora } = context;
    const { model, format, pause, idle, maxLag } = context.options;
    const parts = await openParts(context, await context.readModel(model));
    try {
      if (format === 'vtt') yield 'WEBVTT\n';
      for await (const update of follow(parts, linesOf(corpora), { pause, idle, maxLag, signal, log })) {
        yield* WRITERS[format](update);
      }
    } finally {
      parts.dispose();
    }
  },
});
