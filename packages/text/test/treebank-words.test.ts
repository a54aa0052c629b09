import fc from 'fast-check';
import { expect, test } from 'vitest';
import { treebankWords } from '../src/index.ts';

test.each([
  [
    'en',
    "I can't, won’t and cannot; Ann's dog shouldn't've.",
    "I|ca|n't|,|wo|n’t|and|can|not|;|Ann|'s|dog|should|n't|'ve|.",
  ],
  [
    'en',
    "Dr. O'Neil paid $1,200.50 (5%) in the U.S. at 9:30...",
    "Dr.|O'Neil|paid|$|1,200.50|(|5|%|)|in|the|U.S.|at|9:30|...",
  ],
  [
    'en',
    'A well-known e-mail -- see https://example.org/a?b=1.',
    'A|well|-|known|e-mail|--|see|https://example.org/a?b=1|.',
  ],
  ['en', 'Ask jo@example.org, {name} 👍🏽', 'Ask|jo@example.org|,|{name}|👍🏽'],
  ['fr', "Qu’a-t-il dit aujourd'hui jusqu'à l'aube ?", "Qu’|a|-t-il|dit|aujourd'hui|jusqu'|à|l'|aube|?"],
  [
    'fr',
    "Donne-le-moi au rendez-vous, c'est-à-dire 80 000 euros",
    "Donne|-le|-moi|au|rendez-vous|,|c'est-à-dire|80 000|euros",
  ],
  ['fr', 'l’e\u0301te\u0301', 'l’|e\u0301te\u0301'],
  [
    'de-CH',
    "Am 3. Mai gibt's z.B. im EU-Rat „Kaffee“ für 12.",
    "Am|3.|Mai|gibt|'s|z.B.|im|EU|-|Rat|„|Kaffee|“|für|12|.",
  ],
  ['de', 'Ver\u00adtrag', 'Ver\u00adtrag'],
  ['es', '¿Dárselo al Sr. Gil?', '¿|Dárselo|al|Sr.|Gil|?'],
  ['hi', 'मैं घर जाता हूँ।', 'मैं|घर|जाता|हूँ|।'],
])('%s: %s', (language, sentence, words) => {
  expect(treebankWords(sentence, language).map(({ text }) => text)).toEqual(words.split('|'));
});

test('words slice the text in order, and leave out only space', () => {
  const pieces = [..."l'-.,1 𠮷🎈\u0301\r{}@", "n't", 'il', 'Dr', 'www.a', ' 000', '%s', '<b>'];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 });
  fc.assert(
    fc.property(text, fc.constantFrom('en', 'fr', 'de', 'es'), (text, language) => {
      let done = 0;
      for (const word of treebankWords(text, language)) {
        expect(word.start).toBeGreaterThanOrEqual(done);
        expect(text.slice(done, word.start).trim()).toBe('');
        expect(word.text.trim()).not.toBe('');
        expect(text.slice(word.start, word.end)).toBe(word.text);
        done = word.end;
      }
      expect(text.slice(done).trim()).toBe('');
    }),
    { seed: 1, numRuns: 300 },
  );
});
