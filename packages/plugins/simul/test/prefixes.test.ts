// Translators that have learnt from unfinished sentences, and the futures that they are told.

import { Random } from '@foreword/core';
import { expect, test } from 'vitest';
import { pack } from '../src/model.ts';
import { learnParticles, particlesAfter } from '../src/particles.ts';
import { DEFAULT_POLICY } from '../src/policy.ts';
import { prefixPairs } from '../src/prefixes.ts';
import { loadSourceLanguage } from '../src/source.ts';
import { TargetLanguage } from '../src/target.ts';
import { fakeHost, modelOf, open, phrasebook } from './fakes.ts';

test('a cut pair has the start of each side, and is told only words that are still to come', async () => {
  const languages = { source: await loadSourceLanguage('de'), target: new TargetLanguage('en') };
  const pair = ['Sie ruft ihre Mutter heute nicht an.', 'She is not calling her mother today.'];
  const [{ reword }, random, told] = [prefixPairs(languages, 1), new Random(1), new Set()];
  for (let trial = 0; trial < 200; trial++) {
    const [source, target] = reword(pair, random);
    const [heard, future] = source.split(/⋯ ?/);
    expect(pair[0].startsWith(heard) && pair[1].startsWith(target)).toBe(true);
    expect(pair[0].slice(heard.length)).toContain(future);
    told.add(future);
  }
  expect(told).toEqual(new Set(['', 'nicht', 'an']));
});

const times = (count, sentence) => Array(count).fill(sentence);
const particles = await learnParticles([
  ...times(6, 'Tom ruft Maria an.'),
  ...times(4, 'Wenn es regnet, ruft Tom zurück!'),
  ...times(10, 'Tom ruft laut.'),
  ...times(60, 'Tom regnet.'),
]);

test('particles are learnt for their verbs, and expected until they come', () => {
  const expected = [
    ['an', 0.3],
    ['zurück', 0.2],
  ];
  expect([...particles]).toEqual([['ruft', expected]]);
  expect(particlesAfter('Ruft sie heute', particles)).toEqual(expected);
  for (const text of ['Sie ruft an', 'Sie ruft, und er', 'Sie geht'])
    expect(particlesAfter(text, particles)).toEqual([]);
});

test('a stored model translates its particles as futures', async () => {
  const model = pack({
    translator: phrasebook,
    readsPrefixes: false,
    anticipator: 'verb-de',
    particles,
    policy: DEFAULT_POLICY,
  });
  const [{ futures }] = await (await open({}, fakeHost(), model)).predict([{ text: 'er ruft heute' }]);
  expect(futures.map(({ text }) => text)).toEqual(['an', 'zurück', 'nicht']);
});

test("the translator's own probabilities hold words back, and less so as the lag grows", async () => {
  const words = Object.entries({ I: 0.9, have: 0.5, read: 0.25, it: 0.05 });
  const text = words.map(([word]) => word).join(' ');
  const tokens = words.map(([word, p]) => ({ text: word, end: text.indexOf(word) + word.length, score: Math.log(p) }));
  const host = fakeHost();
  const load = host.context;
  host.context = (...given) => {
    const context = load(...given);
    const answer = () => ({ candidates: [{ text, score: 0, tokens }] });
    return { ...context, loadModel: (model) => context.loadModel({ ...model, answer }) };
  };
  const policy = { ...DEFAULT_POLICY, agree: 1, futures: 0, negation: 0, confidence: 0.8 };
  const model = pack({ translator: modelOf('guessing', ['de', 'en']), readsPrefixes: true, policy });
  const after = async (haste) =>
    (await (await open({ haste }, host, model)).session().hear({ text: 'ich habe es heute' })).captions[0];
  expect(await after(0)).toMatchObject({ committed: 'I', tentative: ' have read' });
  expect(await after(0.3)).toMatchObject({ committed: 'I have', tentative: ' read' });
  expect(host.asked.at(-1)).toMatchObject({ text: 'ich habe es heute⋯', draft: { least: 0.2 } });
  // A result is read as a translation of all its text, so it has the doubtful words too.
  const [result] = await (await open({}, host, model)).predict([{ text: 'ich habe es heute' }]);
  expect(result.candidates[0].text).toBe(text);
});
