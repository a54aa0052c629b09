// A toy Spanish-English corpus, and taggers that look its words up.

import { NoSuchStarterError, parseOptions } from '@foreword/core';
import smt from '../src/index.ts';

export function corpusOf(lines, name = 'sample') {
  return {
    name,
    async *[Symbol.asyncIterator]() {
      yield* lines;
    },
  };
}

const NOUNS = Object.entries({
  perro: 'dog',
  gato: 'cat',
  gatito: 'kitten',
  libro: 'book',
  coche: 'car',
  vaso: 'glass',
});
const ADJECTIVES = Object.entries({ rojo: 'red', negro: 'black', nuevo: 'new', viejo: 'old' });
const VERBS = [
  ['Veo', 'I see', 'ver', 'see', 'Number=Sing|Person=1'],
  ['Vemos', 'We see', 'ver', 'see', 'Number=Plur|Person=1'],
  ['Ve', 'He sees', 'ver', 'see', 'Number=Sing|Person=3'],
  ['Quiero', 'I want', 'querer', 'want', 'Number=Sing|Person=1'],
  ['Quiere', 'He wants', 'querer', 'want', 'Number=Sing|Person=3'],
  ['Queremos', 'We want', 'querer', 'want', 'Number=Plur|Person=1'],
];

/** No adjective ever follows `vaso`, and `queremos` never occurs. */
export const pairs = VERBS.slice(0, -1).flatMap(([verb, english]) =>
  NOUNS.flatMap(([noun, thing]) => [
    [`${verb} el ${noun}.`, `${english} the ${thing}.`],
    ...(noun === 'vaso' ? [] : ADJECTIVES).map(([adjective, quality]) => [
      `${verb} el ${noun} ${adjective}.`,
      `${english} the ${quality} ${thing}.`,
    ]),
  ]),
);
pairs.push(
  ['Gracias, Ana.', 'Thanks, Ana.'],
  ['Gracias.', 'Thanks.'],
  ['El gatito duerme.', 'The kitten sleeps.'],
  ['El perro duerme.', 'The dog sleeps.'],
  ['El gato no duerme.', "The cat doesn't sleep."],
  ['El Dr. Roy duerme.', 'Dr. Roy sleeps.'],
  ['Pulsa <s> o ||| aquí.', 'Press <s> or ||| here.'],
  ['Veo 12.', 'I see 13.'],
  ['Queremos.', ''],
  ['', ''],
);

const finite = (agreement) => `Mood=Ind|${agreement}|Tense=Pres|VerbForm=Fin`;
const ANALYSES = new Map([
  ...NOUNS.flat().map((word) => [word, { tag: 'NOUN' }]),
  ...ADJECTIVES.flat().map((word) => [word, { tag: 'ADJ' }]),
  ...['el', 'the'].map((word) => [word, { tag: 'DET' }]),
  ...['i', 'we', 'he'].map((word) => [word, { tag: 'PRON', features: 'Case=Nom|PronType=Prs' }]),
  ...VERBS.flatMap(([verb, english, lemma, englishLemma, agreement]) => [
    [verb.toLowerCase(), { tag: 'VERB', lemma, features: finite(agreement) }],
    [english.split(' ')[1], { tag: 'VERB', lemma: englishLemma, features: finite(agreement) }],
  ]),
]);

async function loadDependency(name) {
  if (!['tagger-es', 'tagger-en'].includes(name)) throw new NoSuchStarterError(`There is no ${name}.`);
  const analyse = (form) => ({ tag: 'X', lemma: form.toLowerCase(), ...ANALYSES.get(form.toLowerCase()) });
  return {
    hash: '0'.repeat(64),
    tagWords: async (sentences) => sentences.map((forms) => forms.map(analyse)),
    dispose() {},
  };
}

export function toyContext(gpu, fields = {}) {
  return { gpu, signal: new AbortController().signal, progress() {}, log() {}, loadDependency, ...fields };
}

export const filesOf = (rows) => [0, 1].map((side) => corpusOf(rows.map((row) => row[side])));

export function trainToy(gpu, options = {}, fields = {}) {
  return smt.train(
    toyContext(gpu, {
      options: parseOptions(smt.options.train, { tuningRounds: 0, stemLength: 9, ...options }),
      language: 'es-en',
      train: filesOf(pairs),
      dev: [],
      seed: 1,
      checkpoints: { read: async () => undefined, write: async () => {} },
      ...fields,
    }),
  );
}

export const open = (gpu, model, options = {}) =>
  smt.load(toyContext(gpu, { model, options: parseOptions(smt.options.load, options) }));

export async function translateAll(gpu, model, texts, options = {}) {
  const predictor = await open(gpu, model, options);
  const results = await predictor.predict(texts.map((text) => ({ text }))).finally(predictor.dispose);
  return results.map(({ candidates }) => candidates[0]?.text);
}

export async function runCommand(name, corpora, options = {}, fields = {}) {
  const { run, options: schema } = smt.commands[name];
  const lines = [];
  for await (const line of run(toyContext(undefined, { corpora, options: parseOptions(schema, options), ...fields }))) {
    lines.push(line);
  }
  return lines.join('\n').split('\n');
}

/** The definition of a back-off model, in float64 and straight from the lines of an ARPA file. */
export function plainArpa(lines) {
  const rows = lines.map((line) => line.split('\t')).filter((row) => row.length > 1);
  const ngrams = new Map(rows.map(([score, ngram, backoff = 0]) => [ngram, [Number(score), Number(backoff)]]));
  const log10 = (history, word) =>
    ngrams.get([...history, word].join(' '))?.[0] ??
    (ngrams.get(history.join(' '))?.[1] ?? 0) + log10(history.slice(1), word);
  function sentence(words) {
    const all = ['<s>', ...words.map((word) => (ngrams.has(word) ? word : '<unk>')), '</s>'];
    return all.slice(1).reduce((sum, word, at) => sum + log10(all.slice(0, at + 1), word), 0);
  }
  return { ngrams, log10, sentence };
}
