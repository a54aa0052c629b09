import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  approximateRandomisation,
  bleu,
  bleuFor,
  characterBleu,
  chineseBleu,
  chrf,
  corpusScore,
  mwer,
  nistFor,
  pairedBootstrap,
  percentage,
} from '../src/index.ts';

const { cases, paired } = JSON.parse(readFileSync(new URL('fixtures/sacrebleu.json', import.meta.url), 'utf8'));

function seeded(state = 1) {
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

test.each(Object.entries({ bleu, characterBleu, chineseBleu, chrf }))("%s is sacreBLEU's", (name, metric) => {
  for (const { hypotheses, references, scores } of cases) {
    expect(corpusScore(metric, hypotheses, references), hypotheses[0]).toBeCloseTo(scores[name], 9);
  }
});

test.each([
  [chineseBleu, ['zh', 'zh-TW', 'cmn_Hans', 'yue']],
  [characterBleu, ['ja', 'ja_JP', 'jpn', 'jap', 'th']],
  [bleu, ['en', 'ko', 'zh-Latn', 'ROMANCE', '']],
])('BLEU suits the target language (%#)', (metric, languages) => {
  for (const language of languages) expect(bleuFor(language), language).toBe(metric);
});

test("nist and mwer are NLTK's", () => {
  const { references, cases } = JSON.parse(readFileSync(new URL('fixtures/nltk.json', import.meta.url), 'utf8'));
  const lists = references.map((text) => [text]);
  for (const expected of cases) {
    expect(corpusScore(nistFor(references), expected.hypotheses, lists)).toBeCloseTo(expected.nist, 9);
    expect(corpusScore(mwer, expected.hypotheses, lists)).toBeCloseTo(expected.mwer, 9);
  }
});

test('nist pools several references, and mwer takes the nearest', () => {
  const references = ['a b', 'a c'];
  // Of four words, `b` and `c` carry 2 bits each. Neither reference has the bigram.
  expect(corpusScore(nistFor(references), ['b c'], [references])).toBeCloseTo(2, 9);
  expect(corpusScore(mwer, ['a b c'], [['x y z', 'a b c d', 'a']])).toBe(25);
});

test('a translation that is one of its references scores 100', () => {
  const text = fc.lorem({ maxCount: 9 }).map((words) => `one two three ${words}`);
  fc.assert(
    fc.property(text, text, (same, other) => {
      for (const metric of [bleu, chrf]) expect(corpusScore(metric, [same], [[other, same]])).toBeCloseTo(100, 9);
    }),
    { seed: 1 },
  );
});

test("the paired tests give sacreBLEU's p-values, within sampling error", () => {
  const [baseline, system] = [paired.baseline, paired.system].map((texts) =>
    texts.map((text, i) => bleu.statistics(text, [paired.references[i]])),
  );
  const samples = { baseline, system, score: bleu.score, random: seeded(), trials: 20_000 };
  const bootstrap = pairedBootstrap(samples);
  expect(Math.abs(bootstrap.pValue - paired.pValues.bs)).toBeLessThan(0.015);
  expect(Math.abs(approximateRandomisation(samples).pValue - paired.pValues.ar)).toBeLessThan(0.015);
  expect(bootstrap.interval[0]).toBeLessThan(bootstrap.system - bootstrap.baseline);
  expect(bootstrap.interval[1]).toBeGreaterThan(bootstrap.system - bootstrap.baseline);
});

test('randomisation of four wins in four finds the exact 2 in 16', () => {
  const samples = { baseline: Array(4).fill([0, 1]), system: Array(4).fill([1, 1]), score: percentage };
  const result = approximateRandomisation({ ...samples, random: seeded() });
  expect(result).toEqual({ baseline: 0, system: 100, pValue: expect.closeTo(0.125, 1.7) });
});

test.each([pairedBootstrap, approximateRandomisation])('a system does not differ from itself', (compare) => {
  const baseline = [1, 2, 3].map((right) => [right, 4]);
  const samples = { baseline, system: baseline, score: percentage, random: seeded() };
  expect(compare(samples).pValue).toBe(1);
  expect(() => compare({ ...samples, system: [] })).toThrow('3 and 0');
});
