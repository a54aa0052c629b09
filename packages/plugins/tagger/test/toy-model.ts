// Trains tiny taggers on sentences in which only the context tells a noun from a verb.

import { parseOptions } from '@foreword/core';
import { formatConllu } from '@foreword/text';
import tagger from '../src/index.ts';

const STEMS = ['walk', 'cook', 'paint', 'plant', 'drink', 'print'];

export function corpusOf(text: string) {
  return {
    name: 'sample',
    async *[Symbol.asyncIterator]() {
      yield* text.split('\n');
    },
  };
}

const word = (form, upos, lemma = form, features?) => ({ form, upos, lemma, features, spaceAfter: true });
const sentences = STEMS.flatMap((noun) =>
  STEMS.flatMap((verb) => [
    [word('The', 'DET', 'the'), word(`${noun}s`, 'NOUN', noun, 'Number=Plur'), word(verb, 'VERB'), word('.', 'PUNCT')],
    [word('She', 'PRON', 'she'), word(`${verb}s`, 'VERB', verb, 'Person=3'), word('a', 'DET'), word(noun, 'NOUN')],
  ]),
);
const contracted = `1-2\twanna${'\t_'.repeat(8)}\n1\twant\twant\tVERB${'\t_'.repeat(6)}\n2\tto\tto\tPART${'\t_'.repeat(6)}\n`;
export const toyTreebank = [...sentences.map((words) => formatConllu('1', words)), ...Array(30).fill(contracted)].join(
  '\n',
);

export function toyContext(gpu, fields = {}) {
  const unused = () => Promise.reject(new Error('The tagger has no assets or dependencies'));
  const signal = new AbortController().signal;
  return { gpu, options: {}, signal, progress() {}, log() {}, readAsset: unused, loadDependency: unused, ...fields };
}

export function trainToy(gpu, options = {}, fields = {}) {
  const sizes = { embeddingSize: 8, spellingSize: 8, hiddenSize: 16 };
  const schedule = { epochs: 12, batchTokens: 96, learningRate: 0.03, warmupSteps: 1, dropout: 0.05 };
  return tagger.train(
    toyContext(gpu, {
      options: parseOptions(tagger.options.train, { ...sizes, ...schedule, ...options }),
      language: 'en',
      train: [corpusOf(toyTreebank)],
      dev: [],
      seed: 1,
      checkpoints: { read: async () => undefined, write: async () => {} },
      ...fields,
    }),
  );
}
