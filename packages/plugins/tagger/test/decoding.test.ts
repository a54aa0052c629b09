import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editOf, ruleFor } from '../src/lemma-rules.ts';
import { bestSequences } from '../src/sequences.ts';
import { spellingOf } from '../src/spelling.ts';

test.each([
  ['gesagt', 'sagen', 'aufgemacht', 'aufmachen'],
  ['Häuser', 'Haus', 'Wälder', 'Wald'],
  ['hablábamos', 'hablar', 'Cantábamos', 'cantar'],
  ['cities', 'city', 'PARTIES', 'party'],
  ['PARIS', 'Paris', 'ROME', 'Rome'],
  ['walked', 'walk', 'walks', undefined],
])('the rule of %s -> %s turns %s into %s', (word, lemma, other, expected) => {
  expect(editOf(ruleFor(word, lemma))(other)).toBe(expected);
});

test("a word's own rule gives its lemma", () => {
  const word = fc.string({ unit: fc.constantFrom(...'abAäİß𠮷 '), minLength: 1, maxLength: 80, size: 'medium' });
  fc.assert(
    fc.property(word, word, (form, lemma) => editOf(ruleFor(form, lemma))(form) === lemma),
    { seed: 1, numRuns: 300 },
  );
});

test('the best sequences are those of an exhaustive search', () => {
  const ranking = fc
    .array(fc.integer({ min: -20, max: 0 }), { minLength: 1, maxLength: 3 })
    .map((scores) => scores.sort((a, b) => b - a).map((score, index) => ({ tag: `t${index}`, score })));
  fc.assert(
    fc.property(
      fc.array(ranking, { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 1, max: 9 }),
      (rankings, count) => {
        let all = [{ tags: [], score: 0 }];
        for (const choices of rankings) {
          all = all.flatMap(({ tags, score }) =>
            choices.map((next) => ({ tags: [...tags, next.tag], score: score + next.score })),
          );
        }
        const found = bestSequences(rankings, count);
        const bestScores = all.map(({ score }) => score).sort((a, b) => b - a);
        expect(found.map(({ score }) => score)).toEqual(bestScores.slice(0, count));
        expect(all).toEqual(expect.arrayContaining(found));
        expect(new Set(found.map(({ tags }) => tags.join())).size).toBe(found.length);
      },
    ),
    { seed: 1 },
  );
});

test.each([
  ['e\u0301te\u0301', 'été'],
  ['l’', "l'"],
  ['ｃａｆｅ', 'cafe'],
  ['Ver\u00adtrag', 'Vertrag'],
  ['„', '``'],
  ['1984', '2027'],
])('%s is read as %s', (written, plain) => expect(spellingOf(written)).toEqual(spellingOf(plain)));
