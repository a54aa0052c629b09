// The parts of the app that need no browser.

import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportDocument, parseDocument } from '../src/desk/documents.ts';
import { Memory } from '../src/desk/memory.ts';
import { buildSite } from '../src/node/index.ts';
import { findFlags } from '../src/translate/checks.ts';
import { findChange, sparingTags, tagSpans, wordEnd } from '../src/translate/editing.ts';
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
  ['Il dort profondément depuis très longtemps déjà.', 'He', []],
])('flags %s as %s', (source, target, flags) =>
  expect(findFlags({ source, tags: TAGS }, target, ['fr', 'en'])).toEqual(flags),
);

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
  const suggester = new Suggester();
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
    const suggester = new Suggester();
    await suggester.ask(async () => ({ candidates: [{ text: 'Go', tokens }] }), '');
    return suggester.offer('').shown.tagged;
  };
  expect(await taggedOf([{ text: 'Go', tag: 's' }])).toEqual([{ text: 'Go', tag: 's' }]);
  expect(await taggedOf([{ text: 'Go' }])).toBeUndefined();
});

test('matches are ranked, and carry tags only into a segment that has them', () => {
  const memory = new Memory();
  const add = (source, target, tags = []) => memory.set(target, { source, target, tags, origin: '' });
  add('<1>Le thé</1> est chaud.', '<1>Tea</1> is hot.', TAGS);
  add('Le thé est chaud.'.normalize('NFD'), 'The tea is hot.');
  add('Le thé est chaud !', 'Hot tea!');
  add('Il pleut à verse.', 'It pours.');
  const found = (source, tags) => memory.find({ source, tags }).map(({ percent, target }) => `${percent} ${target}`);
  expect(found('Le thé  est chaud.', [])).toEqual(['100 The tea is hot.', '99 Tea is hot.', '88 Hot tea!']);
  expect(found('<1>Le thé</1> est chaud.', TAGS)[0]).toBe('100 <1>Tea</1> is hot.');
});

test.each([
  ['  Un. Deux.\r\n\r\n\tTrois\r\n', ['fr', 'en'], '  A. B.\r\n\r\n\tTrois\r\n'],
  ['雨だ。風だ。', ['ja', 'en'], 'A. B.'],
  ['One. Two.', ['en', 'ja'], 'A.B.'],
])('text keeps its layout: %j', (text, languages, expected) => {
  const { content } = parseDocument('a.txt', text, languages);
  const translations = ['A.', 'B.'].map((target) => ({ target, confirmed: true }));
  expect(exportDocument({ name: 'a.txt', languages }, content, translations, 'text')).toBe(expected);
});

test.each([
  [' \n', /nothing to translate/],
  ['<?xml version="1.0"?><tmx version="1.4"/>', /is a translation memory/],
  ['a\n'.repeat(50_001), /limit of 50000 segments/],
  ['a'.repeat(10_001), /segment 1 is over the limit/],
])('refuses document %#', (text, message) => expect(() => parseDocument('a', text, ['fr', 'en'])).toThrow(message));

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

test('an XLIFF document that the first release stored is exported with its translations in place', () => {
  const units = (first, second) =>
    `<trans-unit id="1"><source>Voir <ph id="1"><sub>chat</sub></ph></source></trans-unit><trans-unit id="2"><source>${first}</source>${second}</trans-unit>`;
  const kept = '<mrk mtype="protected">Vite</mrk>';
  const xliff = (target) =>
    `<xliff version="1.2"><file target-language="en"><body>${units(`Lancez ${kept}`, target)}</body></file></xliff>`;
  const tag = (marker, xml) => ({ marker, xml, nests: true });
  const segments = [
    { source: 'Voir <1/>', tags: [tag('<1/>', '<ph id="1"><sub>chat</sub></ph>')] },
    { source: 'Lancez <1>Vite</1>', tags: [tag('<1>', '<mrk mtype="protected">'), tag('</1>', '</mrk>')] },
  ].map((segment) => ({ ...segment, target: '', confirmed: false }));
  const translations = [segments[0], { target: 'Run <1>Vite</1>', confirmed: true }];
  const card = { name: 'a.xlf', languages: ['fr', 'en'] };
  expect(exportDocument(card, { format: 'xliff', text: xliff(''), segments }, translations, 'xliff')).toBe(
    xliff(`<target state="translated">Run ${kept}</target>`),
  );
});
