import { learnSubwords } from '@foreword/text';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { alignedTail, withoutLoop } from '../src/decode/tails.ts';
import { summarise } from '../src/evaluate/metrics.ts';
import { simulateTranslator } from '../src/evaluate/simulate.ts';
import { addKnownWords, KNOWN_WORDS_BYTES, unknownNames } from '../src/text/known-words.ts';
import { layOut, passGap, typedSentenceEnd } from '../src/text/layout.ts';
import { lostNumbers, mendNumbers } from '../src/text/numbers.ts';
import { applyEdits, unscored } from '../src/text/scored-text.ts';
import { Disguise, findCarried } from '../src/text/stand-ins.ts';

const standIns = ['①', '②'];
const source = await learnSubwords(["abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ é 0123456789 .,!?'-:"], {
  size: 100,
  symbols: standIns,
});
const cut = (line, options = {}) =>
  layOut(line, { source, standIns, languages: ['fr', 'en'] }, { split: true, verbatim: true, ...options });
const edited = (text, edits) => applyEdits(unscored(text), edits).text;
const disguiseOf = (text) => new Disguise(text, findCarried(text, { source, standIns }), standIns);
const awkward = fc
  .array(
    fc.constantFrom(
      'Oui',
      'non',
      ' ',
      '. ',
      '\r',
      '\n',
      '🎈',
      '雨',
      '<b>',
      '{x}',
      '①',
      'https://a.org/b',
      '12',
      'e\u0301',
      '\ud83c',
    ),
  )
  .map((parts) => parts.join(''));

describe('the layout of a line', () => {
  test.each([
    ['Il pleut. Le Dr. Roy part.', ['Il pleut.', 'Le Dr. Roy part.'], ['', ' ', '']],
    ['Merci 🎈 On se voit.', ['Merci', 'On se voit.'], ['', ' 🎈 ', '']],
    ['Un 🎈 rouge', ['Un 🎈 rouge'], ['', '']],
    [' <p>Oui.</p><p>Non.</p>', ['Oui.', 'Non.'], [' <p>', '</p><p>', '</p>']],
    ['rouge\rporte', ['rouge\rporte'], ['', '']],
    ['Q-7', [], ['Q-7']],
    ['https://example.org {name} – 12', [], ['https://example.org {name} – 12']],
  ])('%j', (line, sentences, gaps) => expect(cut(line)).toEqual({ sentences, gaps }));

  test('keeps a line whole on request', () => {
    expect(cut('Il pleut. Il part.', { split: false }).sentences).toEqual(['Il pleut. Il part.']);
  });

  test('loses no character', () => {
    const joined = ({ sentences, gaps }) => gaps.map((gap, i) => gap + (sentences[i] ?? '')).join('');
    fc.assert(
      fc.property(awkward, (line) => joined(cut(line)) === line),
      { seed: 1 },
    );
  });

  test.each([
    ['It pours', undefined],
    ['It pours. ', 9],
    ['It pours. The', 9],
    ['Says Dr. ', undefined],
    ['Oh. It', undefined],
  ])('the typed text %j leaves its sentence at %s', (typed, end) => {
    expect(typedSentenceEnd(typed, { suggested: 'It rains.', gap: ' ', isLast: false, language: 'en' })).toBe(end);
  });

  test('a gap may be typed in part, otherwise spaced, or left out', () => {
    expect(passGap(' </', ' </p> ')).toEqual({ length: 3, missing: 'p> ' });
    expect(passGap('</p>  On', ' </p> ')).toEqual({ length: 6, missing: '' });
    expect(passGap(' On', ' </p> ')).toEqual({ length: 1, missing: '' });
  });
});

describe('stand-ins', () => {
  const restored = (disguise, output) => edited(output, disguise.restore(output, 0, disguise.hideIn('').pending, true));

  test('a model that copies its input gives back the original', () => {
    fc.assert(
      fc.property(awkward, (text) => restored(disguiseOf(text), disguiseOf(text).source) === text),
      { seed: 1 },
    );
  });

  test('a word with an unknown letter is hidden whole, but a curly apostrophe is not', () => {
    expect(disguiseOf('L’ami de Wałęsa').source).toBe('L’ami de ①');
  });

  test.each([
    ['② then ①.', '{b} then {a}.'],
    ['Only ② ②!', 'Only {b} {a}!'],
    ['None', 'None {a} {b}'],
  ])('each span comes back once from %j', (output, expected) => {
    expect(restored(disguiseOf('{a} puis {b}'), output)).toBe(expected);
  });

  test('what is typed is not added again', () => {
    const { text, pending } = disguiseOf('{a} puis {b}').hideIn('First {b}');
    expect({ text, pending }).toEqual({ text: 'First ②', pending: [{ text: '{a}', standIn: '①' }] });
  });
});

test('a name is unknown unless a word with its first letters was seen', () => {
  const filter = new Uint8Array(KNOWN_WORDS_BYTES);
  addKnownWords(filter, 'Tom, éteignez la lumière.');
  const text = 'E\u0301teignons Tom et Zwirblax, pas zorglub ni Москва.';
  expect(unknownNames(filter, text)).toEqual([{ text: 'Zwirblax', start: 18, end: 26 }]);
});

describe('numbers', () => {
  test('may change their separators, but not their digits', () => {
    expect(lostNumbers('1 200,5 à 14 h 30', '1,200.5 at 14:30')).toEqual([]);
    expect(lostNumbers('12 et 122', '122').map(({ text }) => text)).toEqual(['12']);
  });

  test('are mended in a completion, but never in what was typed', () => {
    const mended = (text, typed) => edited(text, mendNumbers(text, typed.length, 'Pay 1,234 now'));
    expect(mended('Send 1,224 now', 'Send ')).toBe('Send 1,234 now');
    expect(mended('Send 1,224 now', 'Send 1,2')).toBe('Send 1,234 now');
    expect(mended('Send 1,224 now', 'Send 1,22')).toBe('Send 1,224 now');
    expect(mended('Send 1 now', 'Send 1 ')).toBe('Send 1 now');
  });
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
