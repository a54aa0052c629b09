// Completes the word being typed, from the counts of words in a corpus. It runs in Node and in browsers, so it imports
// no `node:` module.

import { type Corpus, DEFAULT_TOP, definePlugin, type Input, ModelError, type PredictOptions } from '@foreword/core';
import { z } from 'zod';

/** Change the version when old models no longer fit the code. */
const ARCHITECTURE = 'word-counts.v1';
const COUNTS_FILE = 'counts.json';

/** Most frequent first. */
type Counts = [word: string, count: number][];

async function* wordsOf(corpora: Corpus[], signal: AbortSignal): AsyncGenerator<string> {
  for (const corpus of corpora) {
    for await (const line of corpus) {
      signal.throwIfAborted();
      yield* line.normalize().match(/\S+/g) ?? [];
    }
  }
}

function readCounts(files: Map<string, Uint8Array>, architecture: string): Counts {
  if (architecture !== ARCHITECTURE) throw new ModelError(`Expected a ${ARCHITECTURE} model, not ${architecture}.`);
  return JSON.parse(new TextDecoder().decode(files.get(COUNTS_FILE)));
}

/** A score is the natural log of a probability. */
function complete(counts: Counts, begun: string, top: number) {
  const matches = begun === '' ? [] : counts.filter(([word]) => word.startsWith(begun));
  const total = matches.reduce((sum, [, count]) => sum + count, 0);
  return matches.slice(0, top).map(([text, count]) => ({ text, score: Math.log(count / total) }));
}

export default definePlugin({
  name: 'my-plugin',
  apiVersion: 1,
  description: 'Completes the word being typed',

  // Each field becomes a flag: this one is `foreword train --min-count`.
  options: { train: z.object({ minCount: z.int().min(1).default(1).describe('Leave out rarer words') }) },

  async train({ train, language, options, signal }) {
    const seen = new Map<string, number>();
    for await (const word of wordsOf(train, signal)) seen.set(word, (seen.get(word) ?? 0) + 1);
    const counts: Counts = [...seen].filter(([, count]) => count >= options.minCount).sort((a, b) => b[1] - a[1]);
    return {
      info: { plugin: 'my-plugin', architecture: ARCHITECTURE, settings: {}, languages: [language], storage: 'f32' },
      weights: new Map(),
      files: new Map([[COUNTS_FILE, new TextEncoder().encode(JSON.stringify(counts))]]),
    };
  },

  async load({ model }) {
    const counts = readCounts(model.files, model.info.architecture);
    async function update({ text }: Input, { top = DEFAULT_TOP, signal }: PredictOptions = {}) {
      signal?.throwIfAborted();
      return { text, candidates: complete(counts, text.normalize().split(/\s/).at(-1) ?? '', top) };
    }
    return {
      predict: (inputs, options) => Promise.all(inputs.map((input) => update(input, options))),
      stream: () => ({ update, dispose() {} }),
      dispose() {},
    };
  },

  /** How often a word's first two characters are enough. */
  async evaluate({ model, corpora, signal }) {
    const counts = readCounts(model.files, model.info.architecture);
    let words = 0;
    let right = 0;
    for await (const word of wordsOf(corpora, signal)) {
      words++;
      if (complete(counts, word.slice(0, 2), 1)[0]?.text === word) right++;
    }
    return { accuracy: (100 * right) / Math.max(1, words), words };
  },
});
