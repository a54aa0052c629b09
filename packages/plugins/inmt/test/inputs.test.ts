// Inputs that break other translators, with a toy model that knows the plain sentences.

import { InputError, ModelError } from '@foreword/core';
import { expect, test } from 'vitest';
import { testGpu } from '../../../core/test/gpu.ts';
import { PrefixCache } from '../src/decode/prefix-cache.ts';
import { best, learn, open } from './toy.ts';

const gpu = await testGpu();
const model = await learn(gpu, [
  ['Il pleut.', 'It rains.'],
  ['Le bus est parti.', 'The bus has left.'],
  ['Nous marchons.', 'We walk.'],
  ['Merci', 'Thanks'],
  ['On se voit jeudi.', 'See you on Thursday.'],
  ['① dort.', '① sleeps.'],
  ['Voir ①.', 'See ①.'],
  ['Bonjour ①', 'Hello ①'],
  ['tapez ① ou ||| ici', 'type ① or ||| here'],
  ['Le café est prêt.', 'The café is ready.'],
  ['Le Dr Roy arrive demain.', 'Dr. Roy arrives tomorrow.'],
  ['Le Dr', 'Dr.'],
  ['Le chaton dort.', 'The kitten sleeps.'],
  ['Oui.', 'Yes.'],
  ['0123456789', '0123456789'],
]);
const predictor = await open(gpu, model);
const translate = (text, prefix) => best(predictor, text, prefix);

test('every sentence of a line is translated', async () => {
  expect(await translate('Il pleut. Le bus est parti. Nous marchons.')).toBe('It rains. The bus has left. We walk.');
});

test('nothing is invented from nothing', async () => {
  const results = await predictor.predict(['', '  ', '–', '...', 'Q-7', '42'].map((text) => ({ text })));
  expect(results.map(({ candidates }) => candidates.map(({ text }) => text))).toEqual([
    [],
    [],
    ['–'],
    ['...'],
    ['Q-7'],
    ['42'],
  ]);
});

test.each([
  ['Merci 🎈 On se voit jeudi.', 'Thanks 🎈 See you on Thursday.'],
  ['Zwirblax dort.', 'Zwirblax sleeps.'],
  ['Voir 東京.', 'See 東京.'],
  ['Voir https://example.org/a?b=1.', 'See https://example.org/a?b=1.'],
  ['Bonjour {name}', 'Hello {name}'],
  ['Bonjour ana@example.org', 'Hello ana@example.org'],
  ['<p>Il pleut.</p>', '<p>It rains.</p>'],
  ['48 213,07 dort.', '48,213.07 sleeps.'],
  ['tapez <s> ou ||| ici', 'type <s> or ||| here'],
  ['Voir ②.', 'See ②.'],
])('%j keeps what must be carried over', async (text, expected) => {
  expect(await translate(text)).toBe(expected);
});

test('a placeholder is kept even if the model drops it', async () => {
  expect((await translate('Le {a} bus est %s parti.')).match(/\{a\}|%s/g).sort()).toEqual(['%s', '{a}']);
});

test('text that the model cannot read comes back whole, however long', async () => {
  for (const text of ['🍙を𠮷田さんがｃａｆｅで買った', '雨が降り、'.repeat(4000)])
    expect(await translate(text)).toBe(text);
});

test('decomposed accents and line separators change nothing', async () => {
  const text = 'Le café est prêt.';
  const expected = await translate(text);
  for (const variant of [
    text.normalize('NFD'),
    ...['\r', '\u2028', '\u0085'].map((space) => text.replace(' ', space)),
  ]) {
    expect(await translate(variant)).toBe(expected);
  }
  const typed = 'The café is ';
  const suffix = (await translate(text, typed)).slice(typed.length);
  expect(await translate(text, typed.normalize('NFD'))).toBe(typed.normalize('NFD') + suffix);
});

test('a completion does not stop at the prefix', async () => {
  expect(await translate('Le Dr Roy arrive demain.', 'Dr.')).toBe('Dr. Roy arrives tomorrow.');
  expect(await translate('Le Dr Roy arrive demain.', 'Yes.')).toMatch(/^Yes\../);
});

test('a prefix may end inside a word or in a space', async () => {
  expect(await translate('Le chaton dort.', 'The kit')).toBe('The kitten sleeps.');
  expect(await translate('Le chaton dort.', 'The ')).toBe('The kitten sleeps.');
  expect(await translate('Le chaton dort.', 'The kit ')).toMatch(/^The kit \S/);
});

test('a URL that is half typed is finished, and not added again', async () => {
  expect(await translate('Voir https://example.org/a?b=1.', 'Hello https:/')).toMatch(
    /^Hello https:\/\/example\.org\/a\?b=1[^/]*$/,
  );
});

test('a sentence or prefix past the limit is refused, never cut', async () => {
  await expect(translate('il pleut, '.repeat(4000))).rejects.toThrow(/at most 512/);
  await expect(translate('Il pleut.', 'rain '.repeat(600))).rejects.toThrow(InputError);
  await expect(translate('Oui. '.repeat(30_000))).rejects.toThrow(/limit is 100000/);
  expect((await translate('Oui. '.repeat(4000))).match(/Yes\./g)).toHaveLength(4000);
});

test('GPU memory stays flat over 1,000 updates', async () => {
  const stream = predictor.stream();
  const sentences = ['The bus has left.', 'The kitten sleeps.'];
  const live = [];
  for (let i = 0; i < 1000; i++) {
    const typed = sentences[Math.floor(i / 25) % sentences.length].slice(0, i % 25);
    await stream.update({ text: i % 500 < 250 ? 'Le bus est parti.' : 'Le chaton dort.', prefix: typed });
    live.push(gpu.liveBytes);
  }
  expect(Math.max(...live.slice(500))).toBe(Math.max(...live.slice(0, 500)));
  stream.dispose();
});

test("a stream's memory of the network's answers is bounded", () => {
  const cache = new PrefixCache();
  const remembers = Array.from({ length: 10_000 }, (_, token) => {
    cache.forgetIfFull();
    cache.addHypothesis([], { tokens: [token], logProbabilities: [-1] }, false);
    return cache.logProbabilities([0]).length > 0;
  });
  expect([remembers[1000], remembers.at(-1)]).toEqual([true, false]);
});

test('a model with other settings or damaged subwords is refused', async () => {
  const damaged = [
    { ...model, info: { ...model.info, architecture: 'transformer.v9' } },
    { ...model, info: { ...model.info, languages: ['fr'] } },
    { ...model, info: { ...model.info, settings: { ...model.info.settings, sourcePrefixIds: [1e6] } } },
    { ...model, files: new Map() },
    { ...model, files: new Map([...model.files].map(([name, bytes]) => [name, bytes.slice(0, 99)])) },
  ];
  for (const broken of damaged) await expect(open(gpu, broken)).rejects.toThrow(ModelError);
});
