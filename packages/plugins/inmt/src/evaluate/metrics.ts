// Turns what a model did on each test sentence into the reported figures, and compares two models.

import { type Metrics, Random } from '@foreword/core';
import {
  approximateRandomisation,
  bleuFor,
  chrf,
  pairedBootstrap,
  percentage,
  type Score,
  type Statistics,
  sumStatistics,
} from '@foreword/text';
import { wordsOf } from '@foreword/translation';
import { sum } from '../decode/prefix-cache.ts';
import type { Effort } from './simulate.ts';

export interface Outcome {
  translation: string;
  /** The translation's, which decides what BLEU counts. */
  language: string;
  /** The simulated translator wants the first. */
  references: string[];
  effort?: Effort;
}

interface Measure {
  name: string;
  statistics(outcome: Outcome): Statistics;
  score: Score;
}

export type Bin = [first: number, last: number];

/** The paper's groups of sentences, by the reference's words. */
export const LENGTHS: Bin[] = [
  [1, 15],
  [16, 25],
  [26, 35],
  [36, Number.POSITIVE_INFINITY],
];
const POSITIONS: Bin[] = [
  [1, 1],
  [2, 2],
  [3, 3],
  [4, 5],
  [6, 10],
  [11, 15],
  [16, 25],
  [26, Number.POSITIVE_INFINITY],
];
const COMPARISON_SEED = 1;

function qualityMeasures(language = ''): Measure[] {
  return Object.entries({ bleu: bleuFor(language), chrf }).map(([name, metric]) => ({
    name,
    statistics: ({ translation, references }) => metric.statistics(translation, references),
    score: metric.score,
  }));
}

/** Each gives a part and its whole. */
const EFFORT_COUNTS: Record<string, (effort: Effort) => Statistics> = {
  wpa: ({ words }) => [words.filter(({ predicted }) => predicted).length, words.length],
  wsr: ({ words, overran }) => [words.filter(({ predicted }) => !predicted).length + Number(overran), words.length],
  ksr: ({ words, overran }) => [
    sum(words.map(({ keystrokes }) => keystrokes)) + Number(overran),
    sum(words.map(({ characters }) => characters)),
  ],
};
const EFFORT: Measure[] = Object.entries(EFFORT_COUNTS).map(([name, count]) => ({
  name,
  statistics: ({ effort }) => count(effort!),
  score: percentage,
}));

function shareMeasures(outcomes: readonly Outcome[]): Measure[] {
  const names = new Set(outcomes.flatMap(({ effort }) => Object.keys(effort?.shares ?? {})));
  return Array.from(names, (name) => ({
    name,
    statistics: ({ effort }) => effort?.shares?.[name] ?? [0, 0],
    score: percentage,
  }));
}

export function ofLength(outcomes: readonly Outcome[], [first, last]: Bin): Outcome[] {
  return outcomes.filter(({ references: [reference = ''] }) => {
    const length = wordsOf(reference).length;
    return first <= length && length <= last;
  });
}

function effortMeasures([first]: readonly Outcome[]): Measure[] {
  return EFFORT.filter(({ name }) => (name === 'ksr' ? first?.effort?.byKeystroke : first?.effort));
}

function measuresFor(outcomes: readonly Outcome[]): Measure[] {
  return [...qualityMeasures(outcomes[0]?.language), ...effortMeasures(outcomes)];
}

function figures(measures: readonly Measure[], outcomes: readonly Outcome[], suffix = ''): Metrics {
  if (outcomes.length === 0) return {};
  return Object.fromEntries(
    measures.map(({ name, statistics, score }) => [name + suffix, score(sumStatistics(outcomes.map(statistics)))]),
  );
}

export function binName([first, last]: Bin): string {
  return first === last ? `${first}` : `${first}_${Number.isFinite(last) ? last : 'up'}`;
}

/** Groups with no sentence or word are left out. */
export function summarise(outcomes: readonly Outcome[]): Metrics {
  const measures = [...measuresFor(outcomes), ...shareMeasures(outcomes)];
  const byLength = LENGTHS.map(([first, last]) => {
    const group = ofLength(outcomes, [first, last]);
    const suffix = `_length_${binName([first, last])}`;
    return group.length > 0 && { ...figures(measures, group, suffix), [`sentences${suffix}`]: group.length };
  });
  const byPosition = POSITIONS.map(([first, last]) => {
    const group = outcomes.flatMap((outcome) => {
      const words = outcome.effort?.words.slice(first - 1, last) ?? [];
      return words.length === 0 ? [] : { ...outcome, effort: { ...outcome.effort!, words, overran: false } };
    });
    return figures(effortMeasures(group), group, `_position_${binName([first, last])}`);
  });
  return Object.assign(figures(measures, outcomes), { sentences: outcomes.length }, ...byLength, ...byPosition);
}

/** For each measure, the baseline's figure and the chance of so large a difference between equal models. */
export function compare(system: readonly Outcome[], baseline: readonly Outcome[], only?: string[]): Metrics {
  const metrics: Metrics = {};
  for (const { name, statistics, score } of measuresFor(system)) {
    if (only && !only.includes(name)) continue;
    const random = new Random(COMPARISON_SEED);
    const samples = {
      system: system.map(statistics),
      baseline: baseline.map(statistics),
      score,
      random: () => random.float(),
    };
    const comparison = name === 'bleu' ? pairedBootstrap(samples) : approximateRandomisation(samples);
    metrics[`${name}_baseline`] = comparison.baseline;
    metrics[`${name}_p_value`] = comparison.pValue;
  }
  return metrics;
}
