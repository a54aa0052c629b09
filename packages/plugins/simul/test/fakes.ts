// A word-by-word translator that moves the final verb forward, a verb model that goes by the object, and a host for them.

import { InputError, NoSuchStarterError, parseOptions } from '@foreword/core';
import { corpusOf } from '../../verb/test/corpus.ts';
import simul from '../src/index.ts';

export { corpusOf };

const table = (text) => new Map<string, string>(text.split(' ').map((entry) => entry.split(':')));
const WORDS = table(
  'ich:I wir:we er:he habe:have haben:have hat:has das:the den:the ein:a buch:book brot:bread ding:thing heute:today hier:here und:and es:it regnet:rains ja:yes nicht:not kein:no zwei:two drei:three vier:four zehn:ten vierzehn:fourteen bücher:books hund:dog katze:cat',
);
const VERBS = table('gelesen:read gekauft:bought gegessen:eaten');
/** The last known noun decides. What is left over is for other verbs. */
const GUESSES = {
  buch: { gelesen: 0.9, gekauft: 0.05 },
  brot: { gegessen: 0.45, gekauft: 0.45 },
  any: { gekauft: 0.2, gelesen: 0.15, gegessen: 0.1 },
};

function translate(text: string): string {
  const [, body = '', stop = ''] = /^(.*?)([.?!]*)$/s.exec(text);
  const words = body.split(' ');
  const verb = VERBS.get(words.at(-1));
  const english = (verb ? words.slice(0, -1) : words).map((word) => WORDS.get(word.toLowerCase()) ?? word);
  if (verb) english.splice(2, 0, verb);
  if (english.includes('not')) english.splice(2, 0, ...english.splice(english.indexOf('not'), 1));
  return english.join(' ').replace(/^./, (letter) => letter.toUpperCase()) + stop;
}

/** After a prefix come those words of the translation that it lacks, but for a negation, whose place has passed. */
function complete(translation: string, prefix = ''): string {
  if (translation.startsWith(prefix)) return translation;
  const said = prefix.trim().split(' ');
  const rest = translation
    .split(/ |(?=[.?!]$)/)
    .filter((word) => word !== 'not')
    .filter((word) => !said.includes(word) || !said.splice(said.indexOf(word), 1));
  return [prefix.trim(), ...rest].join(' ').replace(/ ([.?!])$/, '$1');
}

const ANSWERS = {
  phrasebook({ text, prefix }) {
    if (text.includes('Zwirblax')) throw new InputError('Not that word.');
    return {
      candidates: [
        {
          text: complete(
            text
              .split(/(?<=\.) /)
              .map(translate)
              .join(' '),
            prefix,
          ),
          score: -text.length,
        },
      ],
    };
  },
  /** A sentence begins at each pronoun, which shows one word later. */
  segmenter({ text }) {
    const before = (pattern) => Array.from(text.matchAll(pattern), ({ index }) => index);
    const [ends, possibleEnds] = [before(/(?<=\p{L}) (?:wir|er) /gu), before(/(?<=\p{L}) (?:wir|er)$/gu)];
    return { candidates: [], ends, possibleEnds };
  },
  guesser({ text }) {
    const isComing = /\b(habe|haben|hat)\b/i.test(text) && !VERBS.has(text.split(' ').at(-1));
    const guesses = isComing ? GUESSES[/buch|brot/.exec(text.toLowerCase())?.[0] ?? 'any'] : { gekauft: 0.001 };
    return {
      none: isComing ? 0 : 0.99,
      candidates: Object.entries(guesses).map(([text, p]) => ({ text, score: Math.log(p) })),
    };
  },
};

/** `answer` stands in for a plugin of one's own. */
export function modelOf(plugin, languages, answer?) {
  const info = { plugin, architecture: 'fake.v1', settings: {}, languages, storage: 'f32' };
  return { info, weights: new Map(), files: new Map(), answer };
}
export const phrasebook = modelOf('phrasebook', ['de', 'en']);

/** `asked` has every input that reached a model, `batches` their sizes, and `open` counts the models that are loaded. */
export function fakeHost(models = {}) {
  const host = { asked: [], batches: [], logged: [], open: 0, context };
  async function loadModel({ info, answer = ANSWERS[info.plugin] }) {
    host.open++;
    return {
      async predict(inputs, { top, signal }) {
        await undefined;
        signal?.throwIfAborted();
        host.asked.push(...inputs.map((input) => ({ ...input, plugin: info.plugin })));
        host.batches.push(inputs.length);
        return inputs
          .map(answer)
          .map((result, at) => ({ ...result, text: inputs[at].text, candidates: result.candidates.slice(0, top) }));
      },
      dispose: () => void host.open--,
    };
  }
  function context(schema, options, fields = {}) {
    return {
      options: parseOptions(schema, options),
      signal: new AbortController().signal,
      progress() {},
      log: (entry) => host.logged.push(entry),
      readModel: async (name) => ({ 'simul-de-en': phrasebook, ...models })[name],
      loadModel,
      async loadDependency(name) {
        if (name in models) return loadModel(models[name]);
        if (name !== 'verb-de') throw new NoSuchStarterError(name);
        return { ...(await loadModel(modelOf('guesser', ['de']))), hash: 'a'.repeat(64) };
      },
      ...fields,
    };
  }
  return host;
}

export const open = (options = {}, host = fakeHost(), model = phrasebook) =>
  simul.load(host.context(simul.options.load, options, { model }));

export async function run(name, corpora, options = {}, host = fakeHost()) {
  const command = simul.commands[name];
  const lines = [];
  for await (const line of command.run(host.context(command.options, options, { corpora }))) lines.push(line);
  return lines;
}

/** An output option's value, which keeps its `lines`. */
export function output() {
  const lines = [];
  return {
    lines,
    async write(given) {
      for await (const line of given) lines.push(line);
    },
  };
}

/** A test set for the phrasebook. */
export const PAIRS = [
  ['Ich habe das Buch heute hier gelesen.', 'I have read the book here today.'],
  ['Wir haben ein Brot gekauft.', 'We have bought a bread.'],
  ['Er hat heute hier das Ding gegessen.', 'He has eaten the thing.'],
  ['Es regnet. Er hat ein Buch.', 'It is raining  again in Köln, and he has a book.'],
  ['', 'Nothing was said.'],
  ['Ja.', 'Yes.'],
];
export const filesOf = (pairs) => [0, 1].map((side) => corpusOf(pairs.map((pair) => pair[side])));
