// Japanese words and sentences.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { characters, loadJapaneseTokenizer, splitJapaneseSentences } from '../src/index.ts';
import mecab from './fixtures/mecab-words.json' with { type: 'json' };

const tokenize = await loadJapaneseTokenizer();
const texts = (text: string) => tokenize(text).map((word) => word.text);
const analysis = (text: string) => tokenize(text).map((w) => [w.key, w.pos, w.subPos, w.form, w.lemma].join(' '));

const pieces = [
  ...'雨が降る、。 \u3000「」()!.aＡ1ｶﾞ𠮷🍙…㍿\0\r\u3099\u200d',
  '\ud800',
  '\udc00',
  'している',
  'コーヒー',
];
const awkwardText = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 400, size: 'max' });
const visible = (text: string) => characters(text).map((token) => token.text);

describe('words', () => {
  test.each(Object.entries(mecab))('agree with MeCab on %s', (sentence, expected) => {
    expect(analysis(sentence)).toEqual(expected);
  });

  test.each([
    'ガスでcafeのパンを焼いた。'.normalize('NFD'),
    'ｶﾞｽでｃａｆｅのﾊﾟﾝを焼いた｡',
    ' ガス で\u3000cafe の パン を 焼 い た 。',
  ])('are those of clean text for %s', (text) => {
    expect(analysis(text)).toEqual(analysis('ガスでcafeのパンを焼いた。'));
  });

  test('survive characters outside the BMP', () => {
    expect(texts('🍙を𠮷田さんがｃａｆｅで買った').join('|')).toMatch(
      /^🍙\|を\|𠮷\|?田\|さん\|が\|ｃａｆｅ\|で\|買っ\|た$/u,
    );
    expect(texts('🍙🍙🍙を食べる')).toEqual(expect.arrayContaining(['を', '食べる']));
  });

  test('end at a space between Latin letters or digits', () => {
    expect(texts('New York で 12 34')).toEqual(['New', 'York', 'で', '12', '34']);
  });

  test('include the markers of file formats, as symbols', () => {
    const symbols = tokenize('#猫 と * を書く').filter(({ pos }) => pos === '記号');
    expect(symbols.map(({ text }) => text)).toEqual(['#', '*']);
  });

  test.each([
    ['雨が降り、', ['雨', 'が', '降り', '、']],
    ['猫が魚を食べて', ['猫', 'が', '魚', 'を', '食べ', 'て']],
  ])('are all found in %s written 4,000 times', (clause, words) => {
    expect(texts(clause.repeat(4000))).toEqual(Array(4000).fill(words).flat());
  });

  test('slice any text, and lose none of it', () => {
    fc.assert(
      fc.property(awkwardText, (text) => {
        const words = tokenize(text);
        expect(words.map(({ start, end }) => text.slice(start, end))).toEqual(words.map((word) => word.text));
        expect(words.flatMap((word) => visible(word.text))).toEqual(visible(text));
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('sentences', () => {
  test.each([
    [['母は「寒い。帰ろう」と言った。']],
    [['雨が降る。', '本当か！？', '傘がない']],
    [['重さは3.5キロだ．', 'Yahoo!で調べた｡', '行くか？と聞いた。']],
    [['「閉じない引用だ。', '次の文だ。']],
    [['開かない引用だ。」', '次の文だ。']],
    [[]],
  ])('are %j', (sentences) => {
    expect(splitJapaneseSentences(sentences.join(''))).toEqual(sentences);
    expect(splitJapaneseSentences(` ${sentences.join('\u3000')} `)).toEqual(sentences);
  });

  test('lose nothing of any text', () => {
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(splitJapaneseSentences(text).flatMap(visible)).toEqual(visible(text));
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});
