// A toy treebank in which the object decides the verb, and tiny parsers trained on it.

import { parseOptions } from '@foreword/core';
import parser from '../src/index.ts';

export function corpusOf(text: string, name = 'sample') {
  return {
    name,
    async *[Symbol.asyncIterator]() {
      yield* text.split('\n');
    },
  };
}

/** A CaboCha lattice from `姉が>1 来た。>-1`, with each chunk as one word. */
export function lattice(sentence: string): string {
  const chunks = sentence.split(' ').map((chunk) => chunk.split('>'));
  return `${chunks.map(([text, head], index) => `* ${index} ${head}D\n${text}\t*\n`).join('')}EOS\n`;
}

const ACTS = { 手紙: '書いた', パン: '食べた', 水: '飲んだ', 部屋: '掃除した' };
const sentences = ['姉', '弟', '母', '友人'].flatMap((who) =>
  Object.entries(ACTS).flatMap(([what, did]) => [
    `${who}が>2 ${what}を>2 ${did}。>-1`,
    `${who}は>3 家の>2 ${what}を>3 ${did}。>-1`,
    `${who}は>4 駅で>4 白い>3 ${what}を>4 ${did}。>-1`,
    `ポチと>1 いう>2 ${who}が>4 ${what}を>4 ${did}。>-1`,
  ]),
);
export const toyTreebank = sentences.map(lattice).join('');

export function toyContext(gpu, fields = {}) {
  const unused = () => Promise.reject(new Error('The parser has no assets or dependencies'));
  const signal = new AbortController().signal;
  return { gpu, options: {}, signal, progress() {}, log() {}, readAsset: unused, loadDependency: unused, ...fields };
}

export function trainToy(gpu, options = {}, fields = {}) {
  const sizes = { embeddingSize: 16, hiddenSize: 16, pairSize: 12, wordSize: 8 };
  const schedule = { epochs: 8, batchTokens: 48, learningRate: 0.03, warmupSteps: 1, dropout: 0.02, prefixes: 2 };
  return parser.train(
    toyContext(gpu, {
      options: parseOptions(parser.options.train, { ...sizes, ...schedule, featureDropout: 0, ...options }),
      language: 'ja',
      train: [corpusOf(toyTreebank)],
      dev: [],
      seed: 1,
      checkpoints: { read: async () => undefined, write: async () => {} },
      ...fields,
    }),
  );
}

export const open = (gpu, model, options = {}) =>
  parser.load(toyContext(gpu, { model, options: parseOptions(parser.options.load, { findEnds: false, ...options }) }));
