// The `extract-verbs` command: labels a raw corpus once, so that it can be checked or corrected,
// and trained on many times without the dictionary or the tagger.

import { defineCommand, ForewordError, type Predictor } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { z } from 'zod';
import { finalGermanVerb } from '../german/examples.ts';
import { type Labelling, labelSchema, resolveOptions } from '../settings.ts';
import { exampleOf, formatExample } from './extracted.ts';
import { readExamples, type VerbExample } from './read.ts';

const GERMAN_TAGGER = 'tagger-de';
const SENTENCES_PER_BATCH = 256;

async function* relabelled(
  examples: AsyncIterable<VerbExample>,
  tagger: Predictor,
  labelling: Labelling,
  signal: AbortSignal,
) {
  const waiting: VerbExample[] = [];
  async function labelWaiting(): Promise<VerbExample[]> {
    const results = await tagger.predict(
      waiting.splice(0).map(({ text }) => ({ text })),
      { top: 1, signal },
    );
    return results.map(({ text, tokens = [] }) => {
      const verbStarts = new Set(tokens.filter(({ tag }) => tag === 'VERB').map(({ start }) => start));
      return exampleOf(
        text,
        finalGermanVerb(text, labelling, ({ start }) => verbStarts.has(start)),
      );
    });
  }
  for await (const example of examples) if (waiting.push(example) === SENTENCES_PER_BATCH) yield* await labelWaiting();
  yield* await labelWaiting();
}

export const extractVerbs = defineCommand({
  description: 'Write each sentence as preverb<TAB>final verb<TAB>rest of the sentence',
  options: z.object({
    language: z.string().default('ja').describe('ja or de for raw text; any for CoNLL-U'),
    label: labelSchema.optional().describe('Name verbs by lemma, or as inflected (default: form for de, else lemma)'),
    particles: z.boolean().optional().describe("German only: take a separable verb's final particle for the verb"),
    tagger: z.boolean().optional().describe(`German only: take a word for a verb only if ${GERMAN_TAGGER} does too`),
  }),
  async *run({ corpora, signal, options, loadDependency }) {
    const language = baseLanguage(options.language);
    const { label, particles } = resolveOptions({ label: options.label, particles: options.particles }, language);
    if (options.tagger && language !== 'de') throw new ForewordError('--tagger is for --language de only.');
    const examples = readExamples(corpora, { language, signal, label, particles });
    const tagger = options.tagger ? await loadDependency(GERMAN_TAGGER) : undefined;
    try {
      for await (const example of tagger ? relabelled(examples, tagger, { label, particles }, signal) : examples)
        yield formatExample(example);
    } finally {
      tagger?.dispose();
    }
  },
});
