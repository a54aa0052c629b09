// Characters and vocabularies.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { characters, Vocabulary } from '../src/index.ts';

const keys = (text: string) => characters(text).map(({ key }) => key);

describe('characters', () => {
  test('keep their own text and offsets, and skip white space', () => {
    expect(characters(' 𠮷\u3000ｶﾞa')).toEqual([
      { text: '𠮷', start: 1, end: 3, key: '𠮷' },
      { text: 'ｶﾞ', start: 4, end: 6, key: 'ガ' },
      { text: 'a', start: 6, end: 7, key: 'a' },
    ]);
  });

  test.each([
    ['decomposed', 'パンがcafé한'.normalize('NFD')],
    ['half-width kana', 'ﾊﾟﾝがcafé한'],
    ['full-width Latin', 'パンがｃａｆé한'],
    ['invisible characters', '\ufeffパン\u200bが\u0085ca\0fé\u2028한\r'],
    ['variation selectors', 'パン\u{e0100}がcafé한'],
  ])('have the keys of clean text: %s', (_, text) => {
    expect(keys(text)).toEqual([...'パンがcafé한']);
  });

  test('agree with Intl.Segmenter on emoji and marks', () => {
    const alphabet = [
      'あ',
      'か\u3099',
      'ﾊﾟ',
      'e\u0301',
      '𠮷',
      '🍙',
      '👍🏽',
      '👩‍👩‍👧',
      '🇯🇵',
      '1️⃣',
      '\u1112\u1161\u11ab',
      '。',
    ];
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...alphabet) }), (text) => {
        const expected = Array.from(new Intl.Segmenter().segment(text), ({ segment, index }) => [segment, index]);
        expect(characters(text).map((token) => [token.text, token.start])).toEqual(expected);
      }),
      { seed: 1 },
    );
  });
});

describe('Vocabulary', () => {
  const counts = new Map(Object.entries({ 雨: 2, を: 9, 猫: 1, が: 2 }));

  test('numbers keys by frequency from 1, and gives 0 to the rest', () => {
    const vocabulary = Vocabulary.fromCounts(counts);
    expect(vocabulary.encode(characters('猫が雨を犬'))).toEqual([4, 2, 3, 1, 0]);
    expect([vocabulary.size, vocabulary.key(0), vocabulary.key(1)]).toEqual([5, undefined, 'を']);
  });

  test('keeps to its limits', () => {
    expect(Vocabulary.fromCounts(counts, { minCount: 2 }).keys).toEqual(['を', 'が', '雨']);
    expect(Vocabulary.fromCounts(counts, { maxSize: 2 }).keys).toEqual(['を']);
  });

  test('round-trips any keys through bytes', () => {
    const key = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('<unk>', '__proto__', '\n', '\ud800'));
    fc.assert(
      fc.property(fc.uniqueArray(key), (keys) => {
        const read = Vocabulary.fromBytes(new Vocabulary(keys).toBytes());
        expect(keys.map((key) => read.id(key))).toEqual(keys.map((_, index) => index + 1));
      }),
      { seed: 1 },
    );
  });

  test.each([
    ['{"a":1}', /array of strings/],
    ['[1]', /array of strings/],
    ['["a","a"]', /twice/],
  ])('refuses the file %s', (json, message) => {
    expect(() => Vocabulary.fromBytes(new TextEncoder().encode(json))).toThrow(message);
  });
});
