// Evaluation, with scorers whose right figures can be worked out on paper.

import { expect, test } from 'vitest';
import { evaluateVerbs, type VerbScorer } from '../src/evaluate/evaluate.ts';
import { corpusOf } from './corpus.ts';

const VERBS = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];

function scorerOf(scores: (prefix: string) => number[], verbs = VERBS): VerbScorer {
  return { verbs, logProbabilities: async (prefixes) => prefixes.map((prefix) => Float32Array.from(scores(prefix))) };
}

/** Ranks the verbs in order of frequency, below "other" and "none". */
const byFrequency = scorerOf(() => [-3, -4, -5, -6, -7, -8, -9, -1, -1]);

function evaluate(scorer: VerbScorer, lines: string[], verbs?: number, language = 'xx', options = {}) {
  const context = {
    corpora: [corpusOf(lines)],
    options: { verbs, ...options },
    signal: new AbortController().signal,
    progress() {},
  };
  return evaluateVerbs(scorer, context, language);
}

/** A sentence of that many tokens, the verb included. */
const sentence = (tokens: number, verb: string) => `${'w '.repeat(tokens - 1)}\t${verb}`;

test('shows the text up to each word before the verb', async () => {
  const seen: string[] = [];
  const scorer = scorerOf((prefix) => [-seen.push(prefix), -1, -1], ['建設する']);
  await evaluate(scorer, ['市は駅の北に橋を建設した。'], undefined, 'ja');
  expect(seen).toEqual([
    '市',
    '市は',
    '市は駅',
    '市は駅の',
    '市は駅の北',
    '市は駅の北に',
    '市は駅の北に橋',
    '市は駅の北に橋を',
  ]);
});

test('scores each share by itself, over more sentences than one batch', async () => {
  const wakesAtSevenWords = scorerOf((prefix) => [-2, -2, -2, -2, -2, -2, prefix.length >= 13 ? -1 : -3, -9, -9]);
  const lines = Array.from({ length: 100 }, (_, index) => sentence(index < 75 ? 11 : 21, 'g'));
  expect(await evaluate(wakesAtSevenWords, lines)).toMatchObject({
    ...{ top1_30: 0, top1_50: 25, top1_70: 100, top1_90: 100, top1_100: 100 },
    ...{ top5_30: 0, top5_50: 25, top5_70: 100, top5_90: 100, top5_100: 100 },
    ...{ count: 100, coverage: 100, majority: 0 },
  });
});

test('counts an unknown verb as a miss, and leaves out sentences with no verb or no preverb', async () => {
  const lines = [sentence(2, 'a'), sentence(60, 'e'), sentence(9, 'f'), sentence(9, 'z'), 'w w\t', sentence(1, 'a')];
  const expected = { top1_100: 25, top5_100: 50, count: 4, coverage: 75, majority: 25 };
  expect(await evaluate(byFrequency, lines)).toMatchObject(expected);
});

test('with verbs, keeps sentences of 10 to 50 tokens with a frequent verb, and ranks only those verbs', async () => {
  const prefersRareVerbs = scorerOf(() => [-9, -8, -7, -6, -5, -4, -3, -2, -1]);
  const kept = [sentence(10, 'a'), sentence(10, 'b'), sentence(50, 'b'), sentence(50, 'b')];
  const metrics = await evaluate(
    prefersRareVerbs,
    [...kept, sentence(9, 'a'), sentence(51, 'a'), sentence(20, 'c')],
    2,
  );
  expect(metrics).toMatchObject({ top1_100: 75, top5_100: 100, count: 4, coverage: 80, majority: 25 });
});

test('gives a model with equal scores the floor, not full marks', async () => {
  const uniform = scorerOf(() => Array(9).fill(-2));
  expect(await evaluate(uniform, [sentence(5, 'a'), sentence(5, 'g')])).toMatchObject({ top1_100: 50, top5_100: 50 });
});

test('refuses what it cannot score', async () => {
  const broken = scorerOf(() => Array(9).fill(Number.NaN));
  await expect(evaluate(broken, [sentence(10, 'a')])).rejects.toThrow('not a number');
  await expect(evaluate(byFrequency, [sentence(10, 'a')], 8)).rejects.toThrow('knows only 7 verbs');
  await expect(evaluate(byFrequency, ['w w\t'])).rejects.toThrow('Nothing to score: no sentence in sample.txt');
});

/** Gives the first two verbs these probabilities, and the rest to "no final verb". */
const twoVerbs = (probabilities: (words: number) => [number, number], verbs = ['a', 'b']) =>
  scorerOf((prefix) => {
    const [a, b] = probabilities(prefix.trim().split(/ +/).length);
    return [a, b, 0, 1 - a - b].map(Math.log);
  }, verbs);

test('calibration error counts sentences with no verb, or with verbs is conditional on those', async () => {
  const scorer = twoVerbs(() => [0.45, 0.15]);
  const lines = [sentence(10, 'a'), sentence(10, 'b'), 'w w\t', 'w w\t'];
  expect(await evaluate(scorer, lines)).toMatchObject({
    ece: expect.closeTo(45 - 25),
    ece_none: expect.closeTo(50 - 40),
  });
  expect((await evaluate(scorer, lines, 2)).ece).toBeCloseTo(75 - 50);
});

test('commits at the first word that reaches the threshold, and stays committed', async () => {
  const scorer = twoVerbs((words) => (words === 4 ? [0.7, 0.1] : [0.1, 0.3]));
  const lines = [sentence(5, 'a'), sentence(10, 'b'), sentence(4, 'a'), 'w w\t'];
  expect(await evaluate(scorer, lines)).toMatchObject({
    commit_rate: 50,
    commit_accuracy: 50,
    commit_words_early: (1 + 6) / 2,
  });
  const never = await evaluate(scorer, lines, undefined, 'xx', { threshold: 0.8 });
  expect([never.commit_rate, never.commit_accuracy]).toEqual([0, undefined]);
});

test('a stopping rule is asked after every token, inside words too', async () => {
  const tokenize = (text) => [...text].map((key, start) => ({ text: key, key, start, end: start + 1 }));
  const stop = (tokens) => ({ x: 0, y: 1 })[tokens.at(-1).key];
  const lines = ['ww wxy ww \ta', 'ww ww wy \ta', 'ww \ta', 'x\t'];
  expect(await evaluate({ ...byFrequency, stopping: { tokenize, stop } }, lines)).toMatchObject({
    ...(await evaluate(byFrequency, lines)),
    ...{ commit_rate: 75, commit_accuracy: 100 / 3, commit_words_early: (2 + 1 + 1) / 3 },
  });
});

test('a synonym counts as right', async () => {
  const lines = [sentence(5, 'g'), sentence(5, 'f')];
  const metrics = await evaluate(byFrequency, lines, undefined, 'xx', { synonyms: corpusOf(['a;g']) });
  expect(metrics).toMatchObject({ top1_100: 50, top5_100: 50, majority: 50 });
});

test('gives the accuracy by the last case marker seen', async () => {
  const lines = ['Der Rat will den Plan \ta', 'Wir wollen dem Plan \tb', 'Wir wollen den Weg \tb'];
  expect(await evaluate(byFrequency, lines, undefined, 'de', { byCase: true })).toMatchObject({
    ...{ case_der_top1_30: 100, case_der_count_30: 1, case_dem_top1_100: 0 },
    ...{ case_den_top1_100: 50, case_den_count_100: 2 },
  });
});

test('spoken text has no capitals or punctuation, but the same verb', async () => {
  const seen: string[] = [];
  const scorer = { ...scorerOf((prefix) => [-seen.push(prefix), -1, -1], ['regnet']), label: 'form' as const };
  const metrics = await evaluate(scorer, ['Schön, dass es regnet!'], undefined, 'de', { spoken: true });
  expect([seen, metrics.top1_100]).toEqual([['schön', 'schön  dass', 'schön  dass es'], 100]);
});
