// A toy model with tags and its plain twin. A dictionary stands in for the tagger, and `tagged` is all that it was given.

import { treebankWords } from '@foreword/text';
import { filesOf, trainToy } from './toy.ts';

export const [NP, TV, IV, ADV] = ['np', '(s\\np)/np', 's\\np', '(s\\np)/(s\\np)'];
const DICTIONARY = { '.': '.', often: ADV, rarely: ADV, sees: TV, watches: TV, looks: IV, sleeps: IV };
export const labelOf = (text) => ({
  text,
  tokens: treebankWords(text, 'en').map((word) => ({ ...word, tag: DICTIONARY[word.text] ?? NP })),
});
export const tagged = [];
export const loadDependency = async () => ({
  traits: { tagSet: 'other', lemmas: true },
  tags: [NP, TV, IV, ADV, '.'].sort(),
  tagWords() {},
  predict: async (inputs) => inputs.map(({ text }) => tagged.push(text) && labelOf(text)),
  dispose() {},
});

export const text = 'Elle les voit.';
const translations = { 'She sees them.': 6, 'She often watches them.': 3, 'She looks.': 2, 'She rarely looks.': 1 };
export const pairs = [
  ...Object.entries(translations).flatMap(([translation, times]) => Array(times).fill([text, translation])),
  ['Tom dort.', 'Tom sleeps.'],
];
export const files = filesOf(pairs);
export const data = { train: files, dev: files, loadDependency };
const TRAINING = { subwords: 200, epochs: 100, validationsPerEpoch: 1, storage: 'f32' };
export const tests = filesOf([pairs[0], pairs[6], pairs[9]]);

export const trainTagged = (gpu, options = { tagMode: 'interleaved' }, fields = {}) =>
  trainToy(gpu, { ...TRAINING, tagger: 'dictionary', ...options }, { ...data, ...fields });
export const addHeads = (gpu, init) => trainToy(gpu, { tagger: 'x', tagsOnly: true, epochs: 20 }, { ...data, init });
export const trainPlain = (gpu) => trainToy(gpu, { ...TRAINING, epochs: 40 }, data);
