// How far the figures of a comparison would move with other sentences of the same kind.

import { Random } from '@foreword/core';
import { type Instance, meanLatencies, type Place } from '@foreword/simul/evaluate';
import type { Metric } from '@foreword/text';

const TRIALS = 1000;

/** The points as they come out for each of many samples of the sentences, drawn with replacement. */
export function resampled<Point extends { instances: Instance[] }>(
  points: readonly Point[],
  bleu: Metric,
): (Point & Place)[][] {
  const rows = points.map(({ instances }) =>
    instances.map((own) => [
      Number(own.delays.length > 0),
      meanLatencies([own]).laal,
      ...bleu.statistics(own.prediction, own.references),
    ]),
  );
  const random = new Random(1);
  return Array.from({ length: TRIALS }, () => {
    const drawn = rows[0]!.map((_, _at, { length }) => random.integer(length));
    return points.map((point, at) => {
      const sums = rows[at]![0]!.map((_, column) => drawn.reduce((sum, row) => sum + rows[at]![row]![column]!, 0));
      const [timed = 0, lag = 0, ...statistics] = sums;
      return { ...point, bleu: bleu.score(statistics), laal: lag / Math.max(1, timed) };
    });
  });
}

/** Holds 95% of the values. */
export function interval(values: readonly number[]): [low: number, high: number] {
  const sorted = values.toSorted((a, b) => a - b);
  const tail = Math.floor(sorted.length / 40);
  return [sorted[tail]!, sorted.at(-1 - tail)!];
}
