// The parts of the app that need no browser.

import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildSite } from '../src/node/index.ts';
import { findFlags } from '../src/translate/checks.ts';
import { endsSentence, findChange, sparingTags, tagSpans, wordEnd } from '../src/translate/editing.ts';
import { Suggester } from '../src/translate/suggester.ts';

const TAGS = ['<1>', '</1>', '<2/>'].map((marker) => ({ marker, xml: '', nests: true }));

test.each([
  ['1 200,5 €', '€1,200.5', []],
  ['100 000', '१,००,०००', []],
  ['le 01/02/2024 à 8 h 30', 'on 2.1.2024 at 8:30', []],
  ['2024', '２０２４年', []],
  ['0,125', '0.125', []],
  ['<1>3</1>', '<1>three</1>', []],
  ['1,5 kg', '15 kg', ['The number 1,5 kg became 15 kg']],
  ['3 et 3', '3 and 8', ['The number 3 became 8']],
  ['{name}, <b>%s</b>', '{nom}, <b>%s</b>', ['Missing placeholder {name}', 'Added placeholder {nom}']],
  ['a<2/>', 'a<2/><2/>', ['<2/> is there twice']],
  ['Il ne dort pas.', 'He sleeps.', ['Missing negation']],
  ['Il dort profondément depuis très longtemps déjà.', 'He', [expect.stringMatching(/short/)]],
  [
    'Voir https://a.example/b',
    'See https://a.example/c',
    ['Missing address https://a.example/b', 'Added address https://a.example/c'],
  ],
  ['Écrivez à zoe@a.example', 'Write to her', ['Missing address zoe@a.example']],
  ['1 250 mg', '1.250 mg', ['The number 1 250 mg became 1.250 mg']],
  ['-5', '5', ['The number -5 became 5']],
  ['Il dort', 'He sleeps 8 {1}', ['Added placeholder {1}', 'Added number 8']],
  ['14 h 30', '2:30 pm', []],
  ['5 $', '$5.00', []],
  ['15 mars 2024', '03/15/2024', []],
])('flags %s as %s', (source, target, flags) =>
  expect(findFlags({ source, tags: TAGS }, target, ['fr', 'en']).map(({ message }) => message)).toEqual(flags),
);

test('a sentence that stays as it is gets a flag, but not between two varieties of a language', () => {
  const source = 'Please close the door behind you.';
  expect(findFlags({ source, tags: [] }, source, ['en', 'fr'])).toMatchObject([{ kind: 'untranslated' }]);
  expect(findFlags({ source, tags: [] }, source, ['en-US', 'en-GB'])).toEqual([]);
});

test.each([
  ['Pay <1>1,200 euros</1>.<2/> Go', ['Pay', ' <1>1,200', ' euros</1>', '.', '<2/>', ' Go']],
  ["It's 雨です", ["It's", ' 雨', 'です']],
  ['मैं हिंदी 👍🏽', ['मैं', ' हिंदी', ' 👍🏽']],
])('Tab goes through %s', (text, words) => {
  const taken = [];
  for (let at = 0; at < text.length; at += taken.at(-1).length) taken.push(text.slice(at, wordEnd(text, at, TAGS)));
  expect(taken).toEqual(words);
});

test('no edit leaves half a tag', () => {
  const text = fc.array(fc.constantFrom('a', ' ', '<1>', '</1>', '<2/>')).map((parts) => parts.join(''));
  const property = fc.property(text, fc.nat(), fc.nat(6), fc.constantFrom('', 'a', 'b'), (before, at, length, put) => {
    const start = at % (before.length + 1);
    const after = before.slice(0, start) + put + before.slice(start + length);
    const change = findChange(before, after, start + put.length);
    const apply = ({ start, end, text }) => before.slice(0, start) + text + before.slice(end);
    expect(apply(change)).toBe(after);
    expect(apply(sparingTags(change, tagSpans(before, TAGS)))).toMatch(/^([ab ]|<1>|<\/1>|<2\/>)*$/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('an answer never replaces that of a later question', async () => {
  const answers = new Map();
  const complete = (prefix) =>
    new Promise((resolve) => answers.set(prefix, (text) => resolve({ candidates: [{ text }] })));
  const suggester = new Suggester(endsSentence);
  const first = suggester.ask(complete, '');
  void suggester.ask(complete, 'T');
  answers.get('T')('The new');
  await Promise.resolve();
  answers.get('')('The old');
  await first;
  expect(suggester.offer('T').options.map(({ text }) => text)).toEqual(['The new']);
});

test("a suggestion has its words' tags only if the model gives some", async () => {
  const taggedOf = async (tokens) => {
    const suggester = new Suggester(endsSentence);
    await suggester.ask(async () => ({ candidates: [{ text: 'Go', tokens }] }), '');
    return suggester.offer('').shown.tagged;
  };
  expect(await taggedOf([{ text: 'Go', tag: 's' }])).toEqual([{ text: 'Go', tag: 's' }]);
  expect(await taggedOf([{ text: 'Go' }])).toBeUndefined();
});

test.each([
  ['We have a cat.', ['We have a cat.', 'We have a cat..', 'We have a cat."'], []],
  [
    'We have a cat',
    ['We have a cat.', 'We have a cat..', 'We have a cat now.'],
    ['We have a cat.', 'We have a cat now.'],
  ],
  ['We own a cat!', ["We own a cat! It's.", 'We own a cat!.'], []],
  ['<1>We have a cat.', ['<1>We have a cat.</1>'], ['<1>We have a cat.</1>']],
  ['It weighs 2.', ['It weighs 2.5 kg.'], ['It weighs 2.5 kg.']],
])('nothing runs on past the end of %s', async (typed, answers, offered) => {
  const suggester = new Suggester(endsSentence);
  await suggester.ask(async () => ({ candidates: answers.map((text) => ({ text })) }), typed);
  expect(suggester.offer(typed).options.map(({ text }) => text)).toEqual(offered);
});

test("a site is not built over someone's files", async () => {
  const out = mkdtempSync(join(tmpdir(), 'foreword-site-'));
  writeFileSync(join(out, 'index.html'), 'mine');
  await expect(buildSite({ out })).rejects.toThrow('neither empty nor a Foreword site');
  expect(readdirSync(out)).toEqual(['index.html']);
  rmSync(out, { recursive: true });
});

test('a site is not built with a damaged model', async () => {
  const root = mkdtempSync(join(tmpdir(), 'foreword-site-'));
  const model = join(root, 'model');
  cpSync(new URL('../../../packages/core/test/fixtures/model-format-1', import.meta.url), model, { recursive: true });
  writeFileSync(join(model, 'words.txt'), '');
  await expect(buildSite({ out: join(root, 'site'), models: [model], starters: false })).rejects.toThrow('cut short');
  rmSync(root, { recursive: true });
});
