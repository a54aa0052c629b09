// The `random-tags` command: a control for training with tags. They are as many and as skewed, but say nothing.

import { defineCommand, Random } from '@foreword/core';
import { z } from 'zod';

export const randomTags = defineCommand({
  description: "Write a tag file for the text, with a tagger's tags shuffled among all its words",
  options: z.object({
    tagger: z.string().default('supertagger-en').describe('A starter tagger'),
    seed: z.uint32().default(1).describe('For the shuffle'),
  }),
  async *run({ corpora, options, signal, loadDependency }) {
    const inputs: { text: string }[] = [];
    for (const corpus of corpora) for await (const text of corpus) inputs.push({ text });
    const tagger = await loadDependency(options.tagger);
    const results = await tagger.predict(inputs, { top: 1, signal }).finally(() => tagger.dispose());
    const tags = new Random(options.seed).shuffle(results.flatMap(({ tokens = [] }) => tokens.map(({ tag }) => tag)));
    // With their offsets, since a tagger that cuts a line into sentences may find other words than a reader of bare tags.
    for (const [line, { tokens = [] }] of results.entries()) {
      const tagged = tokens.map(({ text, start, end }) => ({ text, start, end, tag: tags.pop() }));
      yield JSON.stringify({ ...inputs[line], tokens: tagged });
    }
  },
});
