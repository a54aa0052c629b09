// chrF with sacreBLEU's defaults: beta 2, case:mixed, eff:yes, nc:6, nw:0, space:no.

import type { Metric, Statistics } from './metric.ts';
import { countMatches, countNgrams, splitAtSpaces } from './ngrams.ts';

const MAX_ORDER = 6;
const BETA_SQUARED = 4;

function characterNgrams(text: string) {
  const characters = Array.from(splitAtSpaces(text).join(''));
  return countNgrams(characters, MAX_ORDER).map((counts, order) => ({
    counts,
    total: Math.max(0, characters.length - order),
  }));
}

function score(totals: Statistics): number {
  let precision = 0;
  let recall = 0;
  let orders = 0;
  for (let at = 0; at < totals.length; at += 3) {
    if (totals[at] === 0 || totals[at + 1] === 0) continue;
    precision += totals[at + 2]! / totals[at]!;
    recall += totals[at + 2]! / totals[at + 1]!;
    orders += 1;
  }
  if (precision === 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * (((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall));
}

/** Statistics: for each order, the n-grams of the hypothesis, of its best reference, and of both. */
export const chrf: Metric = {
  statistics(hypothesis, references) {
    const own = characterNgrams(hypothesis);
    return references
      .map((reference) =>
        characterNgrams(reference).flatMap(({ counts, total }, order) => [
          total > 0 ? own[order]!.total : 0,
          total,
          countMatches(own[order]!.counts, [counts]),
        ]),
      )
      .reduce((best, statistics) => (score(statistics) > score(best) ? statistics : best));
  },
  score,
};
