// Multi-reference word error rate over cased 13a tokens. Lower is better, and it can pass 100.

import { tokenise13a } from './bleu.ts';
import { type Metric, percentage } from './metric.ts';

function editDistance(from: readonly string[], to: readonly string[]): number {
  const row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (const word of from) {
    let diagonal = row[0]!++;
    for (let j = 1; j <= to.length; j++) {
      const best = Math.min(diagonal + (word === to[j - 1] ? 0 : 1), row[j]! + 1, row[j - 1]! + 1);
      diagonal = row[j]!;
      row[j] = best;
    }
  }
  return row[to.length]!;
}

/** Statistics: the edits to the nearest reference, and its length. Of equally near references the longest counts. */
export const mwer: Metric = {
  statistics(hypothesis, references) {
    const words = tokenise13a(hypothesis);
    const each = references.map(tokenise13a).map((reference) => [editDistance(words, reference), reference.length]);
    return each.sort((a, b) => a[0]! - b[0]! || b[1]! - a[1]!)[0]!;
  },
  score: percentage,
};
