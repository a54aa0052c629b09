// The `convert-trees` command: shows or rewrites annotated trees without parsing them again.

import { defineCommand, ForewordError } from '@foreword/core';
import { loadJapaneseTokenizer, readBunsetsu } from '@foreword/text';
import { z } from 'zod';
import { dependentsToCome } from './decode.ts';
import { TREE_FORMATS } from './formats.ts';
import { morphemesOf, phraseOf } from './text/phrases.ts';
import { startsOf, WordReader } from './text/words.ts';

export const convertTrees = defineCommand({
  description: 'Draw the bunsetsu trees of KNP, CaboCha or CoNLL-U files, or write them in another of these formats',
  options: z.object({
    to: z
      .enum(['arcs', 'knp', 'cabocha', 'conllu'])
      .default('arcs')
      .describe('The format. Words are analysed anew, with IPADIC'),
  }),
  async *run({ corpora, options, signal }) {
    const reader = new WordReader(await loadJapaneseTokenizer(), new Map());
    let id = 0;
    for (const corpus of corpora) {
      for await (const chunks of readBunsetsu(corpus)) {
        signal.throwIfAborted();
        id++;
        const groups = reader.group(reader.read(chunks.map(({ text }) => text).join('')), startsOf(chunks));
        if (groups.some((words) => words.length === 0)) throw new ForewordError(`A chunk of sentence ${id} is blank.`);
        const analysed = chunks.map((chunk, index) => ({ ...chunk, words: morphemesOf(phraseOf(groups[index]!)) }));
        const toCome = Array.from(dependentsToCome(chunks.map(({ head }) => head)), () => ({ candidates: [] }));
        yield TREE_FORMATS[options.to].write(String(id), analysed, toCome);
      }
    }
  },
});
