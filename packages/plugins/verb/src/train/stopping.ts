// Fits a model's stopping rule, by playing the dev sentences to it token by token.

import { solvePositiveDefinite } from '@foreword/core';
import type { Token } from '@foreword/text';
import type { Classifier, Specification } from '../model/open.ts';
import { type Evidence, evidenceOf, type Judge, PLAIN_WEIGHTS, type StoppingRule, scoreOf } from '../model/stopping.ts';

export interface LabelledPreverb {
  preverb: Token[];
  label: number;
}

/** The guesses that could be committed to in one sentence, in order. */
export type Chances = (Evidence & { right: boolean })[];

const PREFIXES_PER_BATCH = 4096;
const FOLDS = 5;
const ROUNDS = 12;
const MAX_STEP = 1;
/** Ridge penalties, which pull towards the plain probability. */
const WEIGHT_PRIOR = 1;
const BIAS_PRIOR = 3;
/** One-sided 95% confidence. The cut that only just reaches an accuracy on dev would miss it on half of all new texts. */
const STANDARD_ERRORS = 1.645;

export async function observeChances(
  classifier: Classifier,
  specification: Specification,
  sentences: readonly LabelledPreverb[],
  signal: AbortSignal,
): Promise<Chances[]> {
  const chances = sentences.map((): Chances => []);
  const waiting: { sentence: number; tokens: Token[] }[] = [];
  for (const [index, { preverb }] of sentences.entries()) {
    for (const last of preverb.keys()) waiting.push({ sentence: index, tokens: preverb.slice(0, last + 1) });
    if (waiting.length < PREFIXES_PER_BATCH && index < sentences.length - 1) continue;
    const sequences = waiting.map(({ tokens }) => classifier.encode(tokens));
    const scored = await classifier.score(sequences, signal);
    for (const [row, { sentence, tokens }] of waiting.splice(0).entries()) {
      const evidence = evidenceOf(specification, tokens, scored[row]!.logProbabilities);
      if (evidence) chances[sentence]!.push({ ...evidence, right: evidence.verb === sentences[sentence]!.label });
    }
  }
  return chances;
}

/** Newton steps on the weights and on each kind of bias in turn. A sentence commits once, so each counts once in all. */
function fitJudge(sentences: readonly Chances[]): Judge {
  const judge: Judge = { weights: [...PLAIN_WEIGHTS], verbs: new Map(), tokens: new Map() };
  function forEachChance(add: (chance: Evidence, slope: number, curvature: number) => void): void {
    for (const chances of sentences) {
      for (const chance of chances) {
        const belief = 1 / (1 + Math.exp(-scoreOf(judge, chance)));
        add(chance, (Number(chance.right) - belief) / chances.length, (belief * (1 - belief)) / chances.length);
      }
    }
  }
  function stepWeights(): void {
    const { weights } = judge;
    const system = weights.map((weight, i) => [
      ...weights.map((_, j) => (i === j ? WEIGHT_PRIOR : 0)),
      WEIGHT_PRIOR * (PLAIN_WEIGHTS[i]! - weight),
    ]);
    forEachChance(({ features }, slope, curvature) => {
      for (const [i, row] of system.entries()) {
        for (let j = 0; j < features.length; j++) row[j]! += curvature * features[i]! * features[j]!;
        row[features.length]! += slope * features[i]!;
      }
    });
    const step = solvePositiveDefinite(system);
    const share = Math.min(1, MAX_STEP / Math.hypot(...step));
    judge.weights = weights.map((weight, i) => weight + share * step[i]!);
  }
  function stepBiases(biases: Map<number, number>, kind: 'verb' | 'token'): void {
    const sums = new Map<number, { slope: number; curvature: number }>();
    forEachChance(({ [kind]: id }, slope, curvature) => {
      const sum = sums.get(id) ?? { slope: -BIAS_PRIOR * (biases.get(id) ?? 0), curvature: BIAS_PRIOR };
      sums.set(id, { slope: sum.slope + slope, curvature: sum.curvature + curvature });
    });
    for (const [id, { slope, curvature }] of sums) {
      biases.set(id, (biases.get(id) ?? 0) + Math.max(-MAX_STEP, Math.min(MAX_STEP, slope / curvature)));
    }
  }
  for (let round = 0; round < ROUNDS; round++) {
    stepWeights();
    stepBiases(judge.verbs, 'verb');
    stepBiases(judge.tokens, 'token');
  }
  return judge;
}

/** The lower end of Wilson's score interval. */
function leastAccuracy(right: number, made: number): number {
  const square = STANDARD_ERRORS ** 2;
  return (
    (right + square / 2 - STANDARD_ERRORS * Math.sqrt((right * (made - right)) / made + square / 4)) / (made + square)
  );
}

/** For each accuracy the lowest cut that keeps it, since a lower cut commits both more often and sooner. */
export function fitCuts(sentences: readonly (readonly { score: number; right: boolean }[])[]): number[] {
  const chances = sentences
    .flatMap((own, sentence) => own.map((chance, position) => ({ ...chance, sentence, position })))
    .sort((a, b) => b.score - a.score);
  const commitments = new Map<number, { position: number; right: boolean }>();
  const cuts: number[] = [];
  let right = 0;
  for (const [index, chance] of chances.entries()) {
    const before = commitments.get(chance.sentence);
    if (!before || chance.position < before.position) {
      right += Number(chance.right) - Number(before?.right ?? false);
      commitments.set(chance.sentence, chance);
    }
    const next = chances[index + 1]?.score ?? chance.score - 1;
    if (next === chance.score) continue;
    const percent = Math.floor(100 * leastAccuracy(right, commitments.size));
    for (let at = 0; at < percent; at++) cuts[at] = (chance.score + next) / 2;
  }
  return cuts;
}

/** The cuts come from sentences that the judge has not seen. Each fold is one stretch, since neighbours are alike. */
export function fitStoppingRule(sentences: readonly Chances[]): StoppingRule {
  const scored = Array.from({ length: FOLDS }, (_, fold) => {
    const [start, end] = [fold, fold + 1].map((edge) => Math.floor((edge * sentences.length) / FOLDS));
    const judge = fitJudge([...sentences.slice(0, start), ...sentences.slice(end)]);
    return sentences
      .slice(start, end)
      .map((chances) => chances.map((chance) => ({ score: scoreOf(judge, chance), right: chance.right })));
  });
  return { ...fitJudge(sentences), cuts: fitCuts(scored.flat()) };
}
