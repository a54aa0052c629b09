import fc from 'fast-check';
import { expect, test } from 'vitest';
import { link } from '../src/align/links.ts';
import { Numbering, range, rowsOf, typesOf } from '../src/data/rows.ts';
import { reduced } from '../src/linguistic/reduce.ts';
import { symbolOf, wordOf, writeWords } from '../src/text/spelling.ts';
import { loadReader, lowerCase } from '../src/text/words.ts';
import { criterionOf } from '../src/tuples/attach.ts';
import { learnPatterns } from '../src/tuples/patterns.ts';
import { segment, targetSpansOf, unfoldedOrder } from '../src/tuples/segment.ts';
import { sentenceUnits, sideUnits } from '../src/tuples/units.ts';
import { toyContext } from './toy.ts';

const linksOf = (text) => text.split(' ').map((pair) => link(...pair.split('-').map(Number)));
const tagged = (text) =>
  text.split(' ').map((word) => {
    const [form, tag, lemma, features] = word.split('/');
    return { text: form, tag, lemma, features };
  });
const toNext = (before) => before.to;

function sentencesOf(lines, typeOf = (word) => word) {
  const numbering = new Numbering();
  return {
    ...rowsOf(lines.map((line) => line.split(' ').map((word) => numbering.add(word, typeOf(word))))),
    types: numbering.types,
  };
}

function tuplesOf(source, target, links, unfold, attach = toNext) {
  const [from, to] = [source.split(' '), target.split(' ')];
  const reach = targetSpansOf(linksOf(links), from.length);
  return segment(reach, unfold ? unfoldedOrder(reach) : range(from.length), to.length, attach)
    .map((tuple) => `${tuple.source.map((i) => from[i]).join(' ')}#${to.slice(tuple.from, tuple.to).join(' ')}`)
    .join(', ');
}

test('crossing links make one regular tuple, and several unfolded ones', () => {
  const pair = ['quiero la casa blanca', 'I want white house', '0-1 2-3 3-2'];
  expect(tuplesOf(...pair, false)).toBe('quiero#I want, la#, casa blanca#white house');
  expect(tuplesOf(...pair, true)).toBe('quiero#I want, blanca#white, la#, casa#house');
  expect(tuplesOf('ne dort pas', 'not sleep', '0-0 2-0 1-1', true)).toBe('ne pas#not, dort#sleep');
});

test('tuples cover both sides once, keep every link inside, and cannot be cut further', () => {
  const place = fc.integer({ min: 0, max: 6 });
  fc.assert(
    fc.property(fc.array(fc.tuple(place, place), { minLength: 1, maxLength: 8 }), fc.boolean(), (links, unfold) => {
      const reach = targetSpansOf(
        links.map(([i, j]) => link(i, j)),
        7,
      );
      const order = unfold ? unfoldedOrder(reach) : range(7);
      const tuples = segment(reach, order, 7, toNext);
      expect(tuples.flatMap(({ source }) => source)).toEqual(order);
      expect(order.toSorted()).toEqual(range(7));
      expect(tuples.flatMap(({ from, to }) => range(to - from, from))).toEqual(range(7));
      for (const { source, from, to } of tuples) {
        for (const [i, j] of links) expect(source.includes(i)).toBe(j >= from && j < to);
        const targetsOf = (words) => links.filter(([i]) => words.includes(i)).map(([, j]) => j);
        for (const cut of range(source.length - 1, 1)) {
          expect(Math.max(...targetsOf(source.slice(0, cut)))).toBeGreaterThanOrEqual(
            Math.min(...targetsOf(source.slice(cut))),
          );
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['next', 'quiero#want, ir#to go'],
  ['previous', 'quiero#want to, ir#go'],
  ['ibm1', 'quiero#want, ir#to go'],
  // Many tags follow `want to`, and only one comes before `to go`.
  ['entropy', 'quiero#want to, ir#go'],
])('a word with no source attaches by %s', (name, expected) => {
  const lines = ['want/V to/P go/V', 'want/V to/P ./PUNCT', 'want/V to/P really/ADV'];
  const target = sideUnits(
    sentencesOf(lines, (word) => tagged(word)[0]),
    { keyOf: lowerCase },
  );
  const lexicon = ([source], words) => [source.name === 'ir' && words.length === 2 ? 0 : -1, 0];
  const attach = criterionOf(name, target, lexicon)(0, [{ name: 'quiero' }, { name: 'ir' }], typesOf(target, 0));
  expect(tuplesOf('quiero ir', 'want to go', '0-0 1-2', false, attach)).toBe(expected);
});

test('patterns must be frequent, likely, short and of about the same size on both sides', async () => {
  const rows = [
    ...Array(3).fill(['D N A', '0-0 1-2 2-1']),
    ['N A', '0-0 1-1'],
    ['P V', '0-1 1-0'],
    ...Array(2).fill(['A A', '0-1 1-0']),
    ...Array(9).fill(['A A', '0-0 1-1']),
    ...Array(2).fill(['X X X X X X', '0-5 1-0 2-1 3-2 4-3 5-4']),
    ...Array(2).fill(['Y Y', '0-5 1-0']),
  ];
  const [tags, links] = [sentencesOf(rows.map((row) => row[0])), rowsOf(rows.map((row) => linksOf(row[1])))];
  expect(await learnPatterns(toyContext(), tags, links, { patternProbability: 0.2 })).toEqual([
    { tags: ['N', 'A'], order: [1, 0], count: 3, probability: 3 / 5 },
  ]);
});

test.each([
  ['en', 'they/PRON have/AUX not/PART followed/VERB/follow it/PRON//Case=Acc', 'V¬[follow] 3p, it'],
  ['en', 'did/AUX she/PRON go/VERB/go home/ADV', 'V[go] 3sf, home'],
  [
    'es',
    'han/AUX/haber/Mood=Ind|Number=Plur|Person=3|VerbForm=Fin seguido/VERB/seguir también/ADV',
    'V[seguir] 3p, también',
  ],
])('full verb forms in %s: %s', (verbsOf, text, expected) => {
  const units = sentenceUnits(tagged(text), { keyOf: lowerCase, verbsOf });
  expect(units.map(({ name, verb }) => (verb ? `${name} ${verb.person}` : name)).join(', ')).toBe(expected);
});

test.each([
  [['D', 'A'], 'ella tiene Dgn⟨el⟩ Agn⟨máximo⟩ prisa'],
  [['V'], 'ella VIndPrespn⟨tener⟩ la máxima prisa'],
  [['full'], 'Ppng⟨⟩ Vmtpn⟨tener⟩ Dgn⟨el⟩ Agn⟨máximo⟩ Nn⟨prisa⟩'],
])('reduction %j', (reductions, expected) => {
  const words = tagged(
    'ella/PRON/él/PronType=Prs tiene/VERB/tener/Mood=Ind|Tense=Pres la/DET/el máxima/ADJ/máximo prisa/NOUN/prisa',
  );
  expect(words.map((word) => reduced(word, reductions).text).join(' ')).toBe(expected);
});

test('symbols hold no marker or space, and spell the text again', async () => {
  const read = await loadReader('en', false);
  const piece = fc.constantFrom(
    ...`a I can't <s> </s> ||| ￭ % %20 %E0 _ " ( , - ¿ 3.5 🎈 é`.split(' '),
    ' ',
    '<a b="c">',
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('').replace(/ +/g, ' ').trim();
      const symbols = read(text).flat().map(symbolOf);
      expect(symbols.join('')).not.toMatch(/[\s<|_]/);
      expect(writeWords(symbols.map(wordOf), true).text).toBe(text);
    }),
    { seed: 2, numRuns: 300 },
  );
});
