// Counts and matches n-grams of words or characters, for BLEU and chrF.

import { Counter } from '../counter.ts';

export type NgramCounts = Map<string, number>;

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these separators as white space.
const PYTHON_WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

/** As Python's `str.split()`, whose white space is not JavaScript's. */
export function splitAtSpaces(text: string): string[] {
  return text.match(PYTHON_WORD) ?? [];
}

/** The counts for each order from 1 to `maxOrder`. No item may hold a space. */
export function countNgrams(items: readonly string[], maxOrder: number): NgramCounts[] {
  const orders = Array.from({ length: maxOrder }, () => new Counter());
  for (let start = 0; start < items.length; start++) {
    let ngram = '';
    for (let order = 0; order < maxOrder && start + order < items.length; order++) {
      ngram += `${items[start + order]} `;
      orders[order]!.add(ngram);
    }
  }
  return orders;
}

/** Each n-gram matches at most as often as one of the references has it. */
export function countMatches(hypothesis: NgramCounts, references: readonly NgramCounts[]): number {
  let matches = 0;
  for (const [ngram, count] of hypothesis) {
    matches += Math.min(
      count,
      references.reduce((most, reference) => Math.max(most, reference.get(ngram) ?? 0), 0),
    );
  }
  return matches;
}
