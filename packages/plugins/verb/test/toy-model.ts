// Trains tiny verb models on sentences in which the object decides the verb.

import { parseOptions } from '@foreword/core';
import verb from '../src/index.ts';
import { corpusOf } from './corpus.ts';

const SUBJECTS = ['母は', '友人が', '先生は昨日', '私は駅の近くで', '弟が毎朝'];
const ENDINGS = ['本を読んだ。', '水を飲んだ。', '手紙を書いた。', '英語を勉強した。', '元気である。'];
export const toySentences = SUBJECTS.flatMap((subject) => ENDINGS.map((ending) => subject + ending));

const OPENINGS = [
  'Ich weiß, dass wir heute früh',
  'Sie sagt, dass alle morgen gern',
  'Wenn es regnet, wollen wir dort',
];
const CLAUSE_ENDS = ['ein Buch lesen.', 'die Post lesen.', 'einen Tee trinken.', 'das Lied singen.'];
export const germanSentences = corpusOf(
  OPENINGS.flatMap((opening) => CLAUSE_ENDS.map((ending) => `${opening} ${ending}`)),
);

export function toyContext(gpu, fields = {}) {
  const unused = () => Promise.reject(new Error('The verb plugin has no assets or dependencies'));
  const signal = new AbortController().signal;
  return { gpu, options: {}, signal, progress() {}, log() {}, readAsset: unused, loadDependency: unused, ...fields };
}

export function trainToy(gpu, options = {}, fields = {}) {
  const sizes = { embeddingSize: 16, hiddenSize: 16, attentionSize: 8, views: 2 };
  const schedule = { epochs: 40, patience: 40, batchTokens: 512, learningRate: 0.02, warmupSteps: 1 };
  return verb.train(
    toyContext(gpu, {
      options: parseOptions(verb.options.train, { ...sizes, ...schedule, ...options }),
      language: 'ja',
      train: [corpusOf(toySentences)],
      dev: [corpusOf(toySentences)],
      seed: 1,
      checkpoints: { read: async () => undefined, write: async () => {} },
      ...fields,
    }),
  );
}
