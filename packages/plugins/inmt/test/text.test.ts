import { learnSubwords } from '@foreword/text';
import { describe, expect, test } from 'vitest';
import { alignedTail, withoutLoop } from '../src/decode/tails.ts';
import { summarise } from '../src/evaluate/metrics.ts';
import { simulateTranslator } from '../src/evaluate/simulate.ts';
import { addKnownWords, KNOWN_WORDS_BYTES, unknownNames } from '../src/text/known-words.ts';
import { familiarityIn, readable, unreadable } from '../src/text/vocabulary.ts';

const source = await learnSubwords(
  [
    'abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ é 0123456789 .,!?\'-:"[] 彼は長い間病に苦しんでいた',
    ...Array(20).fill('the Paris'),
  ],
  { size: 120 },
);

describe('what a model cannot read', () => {
  const hidden = (text) => unreadable(text, { source }).map((span) => span.text);

  test('is a whole word with an unknown letter, but no curly apostrophe', () => {
    expect(hidden('L’ami de Wałęsa')).toContain('Wałęsa');
    expect(hidden('L’ami')).toEqual([]);
  });

  test('is one unknown kanji, and not its clause', () => {
    expect(hidden('彼は長い間鬱病に苦しんでいた。')).toEqual(['鬱']);
  });

  test('is no Japanese or Chinese mark that has a plain form', () => {
    expect(readable('「彼」、《病》【間】。', source)).toBe('"彼","病"[間].');
  });
});

test('a word is most familiar in the spelling that the subwords were learnt from', () => {
  const familiarity = familiarityIn(source);
  expect(['the', 'The', 'THE'].sort((a, b) => familiarity(b) - familiarity(a))[0]).toBe('the');
  expect(['paris', 'Paris', 'PARIS'].sort((a, b) => familiarity(b) - familiarity(a))[0]).toBe('Paris');
  expect(familiarity('Ж')).toBe(Number.NEGATIVE_INFINITY);
});

test('a name is unknown unless a word with its first letters was seen', () => {
  const filter = new Uint8Array(KNOWN_WORDS_BYTES);
  addKnownWords(filter, 'Tom, éteignez la lumière.');
  const text = 'E\u0301teignons Tom et Zwirblax, pas zorglub ni Москва.';
  expect(unknownNames(filter, text)).toEqual([{ text: 'Zwirblax', start: 18, end: 26 }]);
});

test('a loop is cut back to once, and an old tail is found after the nearest match', () => {
  expect(withoutLoop([9, 1, 2, 1, 2, 1, 2, 1], 0)).toEqual([9, 1, 2]);
  expect(withoutLoop([9, 1, 2, 1, 2], 0)).toEqual([9, 1, 2, 1, 2]);
  expect(alignedTail([5, 6, 7, 5, 8, source.endId], [3, 4, 4, 5], source)).toEqual([8]);
});

test.each(['ja', 'zh-TW'])('one wrong character does not make BLEU 0 in %s', (language) => {
  const { bleu } = summarise([{ translation: '東西南北春夏秋冬', references: ['東西南北春夏秋山'], language }]);
  expect(bleu).toBeCloseTo(100 * (4 / 8) ** (1 / 4));
});

describe('the simulated translator', () => {
  /** Suggests the first of the sentences that starts with the typed text. */
  function effortFor(reference, sentences) {
    const task = simulateTranslator(reference, function* (typed) {
      return { text: sentences.find((sentence) => sentence.startsWith(typed)) ?? typed };
    });
    return summarise([{ translation: sentences[0], references: [reference], effort: task.next().value }]);
  }

  test("counts the paper's example: one word of eleven, with one keystroke", () => {
    const reference = 'we decide therefore, citizens, to take control of things';
    const metrics = effortFor(reference, ['we decide therefore, citizens, to take things in hand', reference]);
    expect(metrics).toMatchObject({ wpa: 1000 / 11, wsr: 100 / 11, ksr: 100 / 56, wpa_length_1_15: 1000 / 11 });
    expect(metrics).toMatchObject({ wpa_position_1: 100, wpa_position_6_10: 80, wpa_position_11_15: 100 });
  });

  test('a longer word is wrong, and cutting off an excess is one stroke', () => {
    expect(effortFor('a cat', ['a cats'])).toMatchObject({ wpa: 50, wsr: 100, ksr: 20 });
  });

  test('with no help, every character is a keystroke', () => {
    expect(effortFor('été 🎈', [''])).toMatchObject({ wpa: 0, wsr: 100, ksr: 100 });
  });
});
