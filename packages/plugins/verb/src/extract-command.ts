// The `extract-verbs` command: labels a raw corpus once, so that it can be checked or corrected,
// and trained on many times without the dictionary.

import { defineCommand } from '@foreword/core';
import { z } from 'zod';
import { readExamples } from './examples.ts';
import { formatExample } from './extracted.ts';
import { labelSchema, resolveOptions } from './settings.ts';

export const extractVerbs = defineCommand({
  description: 'Write each sentence as preverb<TAB>final verb<TAB>rest of the sentence',
  options: z.object({
    language: z.string().default('ja').describe('ja or de for raw text; any for CoNLL-U'),
    label: labelSchema.optional().describe('Name verbs by lemma, or as inflected (default: form for de, else lemma)'),
  }),
  async *run({ corpora, signal, options: { language, label } }) {
    const reading = { language, signal, label: resolveOptions({ label }, language).label };
    for await (const example of readExamples(corpora, reading)) yield formatExample(example);
  },
});
