// The `extract-verbs` command: labels a raw corpus once, so that it can be checked or corrected,
// and trained on many times without the dictionary.

import { defineCommand } from '@foreword/core';
import { formatExample, readExamples } from './examples.ts';

export const extractVerbs = defineCommand({
  description: 'Write each Japanese sentence as preverb<TAB>final verb<TAB>rest of the sentence',
  async *run({ corpora, signal }) {
    for await (const example of readExamples(corpora, { signal })) yield formatExample(example);
  },
});
