// `foreword interpret`: live captions in a pipe.

import { type Corpus, defineCommand, type Predictor } from '@foreword/core';
import { formatCue, jsonLine } from '@foreword/text';
import { z } from 'zod';
import { loadOptions, modelOption, openParts } from '../parts.ts';
import { follow } from './follow.ts';
import { type Caption, type CaptionUpdate, timingOptions } from './session.ts';
import { loadRecogniser, recognise } from './speech.ts';

const captionLine = ({ committed, tentative, final }: Caption) =>
  final ? committed : `${committed} [${tentative.trim()}]`.trim();

const WRITERS = {
  jsonl: ({ captions }) => captions.map((caption) => jsonLine(caption)),
  text: ({ captions }) =>
    captions.filter(({ source, committed, final }) => final || source || committed).map(captionLine),
  vtt: ({ cues }) => cues.map((cue) => formatCue(cue, 'vtt')),
  srt: ({ cues }) => cues.map((cue) => formatCue(cue, 'srt')),
} satisfies Record<string, (update: CaptionUpdate) => string[]>;

async function* linesOf(corpora: readonly Corpus[]): AsyncGenerator<string> {
  for (const corpus of corpora) yield* corpus;
}

export const interpret = defineCommand({
  description: "Translate speech, or a recogniser's partial and final results, as they come",
  options: z.object({
    model: modelOption,
    format: z.enum(['jsonl', 'text', 'vtt', 'srt']).default('jsonl').describe('Of the captions'),
    speech: z.string().optional().describe('A speech model, such as openai/whisper-base. The input is then audio'),
    rate: z
      .int()
      .min(1)
      .optional()
      .describe('Of audio with no header, which is 16-bit mono (default: 16000 on a pipe)'),
    ...timingOptions.shape,
    ...loadOptions.shape,
  }),
  readsBytes: ({ speech }) => speech !== undefined,
  async *run(context) {
    const { signal, log, corpora } = context;
    const { model, format, speech, rate, pause, maxLag } = context.options;
    // Our own recogniser ends each utterance itself, however slowly it runs.
    const idle = speech === undefined ? context.options.idle : 0;
    const parts = await openParts(context, await context.readModel(model));
    let recogniser: Predictor | undefined;
    try {
      if (speech !== undefined) recogniser = await loadRecogniser(context, speech);
      const feed = recogniser
        ? recognise(context, recogniser, { language: parts.languages[0], rate })
        : linesOf(corpora);
      if (format === 'vtt') yield 'WEBVTT\n';
      for await (const update of follow(parts, feed, { pause, idle, maxLag, signal, log })) {
        yield* WRITERS[format](update);
      }
    } finally {
      recogniser?.dispose();
      parts.dispose();
    }
  },
});
