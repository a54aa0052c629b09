import fc from 'fast-check';
import { expect, test } from 'vitest';
import { learnSubwords, Subwords } from '../src/index.ts';
import { learnMerges } from '../src/subwords/merges.ts';

const CORPUS = ['The kitten sleeps, the kitten wakes.', 'The café opens in 2020; the café shuts in 2020.'];
const spell = (subwords, text) => subwords.encode(text).map((id) => subwords.surface(id));

/** Recounts every pair before each merge. */
function plainMerges(counts, alphabet, limit) {
  const order = [...alphabet];
  let words = [...counts].map(([word, count]) => ({ parts: [...word], count }));
  while (order.length < alphabet.length + limit) {
    const pairs = new Map();
    for (const { parts, count } of words) {
      for (let i = 1; i < parts.length; i++) {
        const key = `${parts[i - 1]} ${parts[i]}`;
        pairs.set(key, (pairs.get(key) ?? 0) + count);
      }
    }
    const rank = (key) => key.split(' ').reduce((sum, part) => sum * 1000 + order.indexOf(part), 0);
    const [best] = [...pairs].sort((a, b) => b[1] - a[1] || rank(a[0]) - rank(b[0]));
    if (!best || best[1] < 2) break;
    const merged = best[0].replace(' ', '');
    if (!order.includes(merged)) order.push(merged);
    const pattern = new RegExp(`\\b${best[0]}\\b`, 'g');
    words = words.map(({ parts, count }) => ({ parts: parts.join(' ').replace(pattern, merged).split(' '), count }));
  }
  return order.slice(alphabet.length);
}

test('merges as the plain algorithm does', () => {
  const counts = fc.dictionary(fc.stringMatching(/^[abc]{1,9}$/), fc.integer({ min: 1, max: 5 }));
  fc.assert(
    fc.property(counts, fc.nat(30), (given, limit) => {
      const words = new Map(Object.entries(given));
      expect(learnMerges(words, [...'abc'], limit)).toEqual(plainMerges(words, [...'abc'], limit));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('keeps frequent words whole, and digits and punctuation apart', async () => {
  const subwords = Subwords.fromBytes((await learnSubwords(CORPUS, { size: 200 })).toBytes());
  expect(spell(subwords, 'The kitten, 2020.')).toEqual([' The', ' kitten', ',', ' 2', '0', '2', '0', '.']);
  expect(subwords.encode('\ufeffthe\u00a0 cafe\u0301\r')).toEqual(subwords.encode('the café'));
  expect(subwords.encode('the 🎈')).toContain(subwords.unknownId);
});

test('keeps to the size, whatever the order of the corpus', async () => {
  const subwords = await learnSubwords(CORPUS, { size: 40, reserved: 2 });
  expect(subwords.size).toBe(40);
  expect([0, 1, 2, 3, 4].map((id) => subwords.surface(id)).join('')).toBe('');
  expect((await learnSubwords(CORPUS.toReversed(), { size: 40, reserved: 2 })).model).toEqual(subwords.model);
  await expect(learnSubwords(CORPUS, { size: 4 })).rejects.toThrow('no room');
  await expect(learnSubwords(CORPUS, { size: 40, signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});

test('keeps a symbol whole inside a word', async () => {
  const subwords = await learnSubwords([...CORPUS, 'a {0} a {0}'], { size: 200, symbols: ['{0}'] });
  expect(spell(subwords, 'the{0},')).toEqual([' the', '{0}', ',']);
});

test('gives back any text that it learnt from', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab<s>/1éß猫𠮷🎈.'), minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const text = words.join(' ');
      const subwords = await learnSubwords([text], { size: 60 });
      expect(subwords.decode(subwords.encode(text))).toBe(text);
    }),
    { seed: 1 },
  );
});
