import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSentencePiece, Subwords } from '../src/index.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/sentencepiece/${name}`, import.meta.url));
const { lines, models } = JSON.parse(fixture('expected.json').toString());
const unigram = readSentencePiece(fixture('unigram.model'));

describe.each(Object.keys(models))('%s', (name) => {
  const subwords = Subwords.fromBytes(readSentencePiece(fixture(`${name}.model`)).toBytes());

  test("gives SentencePiece's ids", () => {
    expect(lines.map((line) => subwords.encode(line))).toEqual(models[name].map(({ ids }) => ids));
  });

  test('decodes as SentencePiece does', () => {
    expect(models[name].map(({ ids }) => subwords.decode(ids))).toEqual(models[name].map(({ decoded }) => decoded));
  });

  test('has subwords that follow each other through any text, and no control but the unknown one', () => {
    const part = fc.oneof(fc.constantFrom(...lines), fc.string({ unit: 'binary' }), fc.constant('\ud800'));
    fc.assert(
      fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
        const text = parts.join('');
        const pieces = subwords.tokenise(text);
        expect(pieces.map((piece) => piece.text).join('')).toBe(
          text.slice(pieces[0]?.start ?? 0, pieces.at(-1)?.end ?? 0),
        );
        expect(pieces.some(({ id }) => id !== subwords.unknownId && subwords.model.controlIds.includes(id))).toBe(
          false,
        );
      }),
      { seed: 1 },
    );
  });
});

test("takes a network's own numbering, in which a piece may be missing and an unknown character known", () => {
  const ids = { '</s>': 0, '<unk>': 1, '▁': 2, Ω: 3, '>>fra<<': 4, '<pad>': 5 };
  const subwords = readSentencePiece(fixture('unigram.model'), { ids, size: 8 });
  expect(subwords.encode('Ω')).toEqual([2, 3]);
  expect(subwords.encode('the')).toContain(1);
  expect([subwords.size, subwords.endId, subwords.idOf('>>fra<<'), subwords.idOf('▁no')]).toEqual([8, 0, 4, undefined]);
  expect(subwords.decode([4, 2, 3, 1, 7, 0, 5])).toBe('Ω');
});

test('finds the ids that fit what was typed, as a search of every surface does', () => {
  const ids = Array.from({ length: unigram.size }, (_, id) => id).filter((id) => unigram.surface(id) !== '');
  for (const typed of ['', ' ', ' th', 'e', ' the', ' kitten', '</s', '🎈']) {
    const fitting = (fits) => new Set(ids.filter((id) => fits(unigram.surface(id))));
    expect(new Set(unigram.idsStartingWith(typed))).toEqual(fitting((surface) => surface.startsWith(typed)));
    expect(new Set(unigram.idsWithin(typed))).toEqual(
      fitting((surface) => surface !== typed && typed.startsWith(surface)),
    );
  }
});

test('continuing text starts a word only after a space', () => {
  const spell = (text) => unigram.encode(text, { continuing: true }).map((id) => unigram.surface(id));
  expect(spell('ten  is').join('')).toBe('ten is');
  expect(spell(' ten').join('')).toBe(' ten');
  expect(unigram.normalise('  la fene\u0302tre… ')).toBe(' la fenêtre...');
});

test('gives unknown characters whole, with their marks', () => {
  const spans = unigram.unknownSpans('🎈 le 👩‍👩‍👧 chat e\u0330 नदी.');
  expect(spans.map(({ text }) => text)).toEqual(['🎈', '👩‍👩‍👧', 'e\u0330', 'नदी']);
  expect(unigram.unknownSpans('le chat')).toEqual([]);
});

test('refuses what is not a model', () => {
  for (const bytes of [Buffer.from('{"a": 1}'), Buffer.alloc(0), fixture('unigram.model').subarray(0, 1000)]) {
    expect(() => readSentencePiece(bytes)).toThrow('not a SentencePiece model');
  }
  expect(() => Subwords.fromBytes(Buffer.from(JSON.stringify({ ...unigram.model, endId: 9999 })))).toThrow('not valid');
});
