// The NIST score (Doddington 2002) over cased 13a tokens. Unlike the other metrics it has no upper bound.

import { Counter } from '../counter.ts';
import { tokenise13a } from './bleu.ts';
import type { Metric } from './metric.ts';
import { countNgrams } from './ngrams.ts';

const MAX_ORDER = 5;
/** A translation of two thirds the length gets half the score. */
const BETA = Math.log(0.5) / Math.log(1.5) ** 2;

/**
 * A match is worth more the rarer it is among all the references of the test set, so those come first.
 * Statistics: the hypothesis's length, the references' mean, then information and totals for each order.
 */
export function nistFor(allReferences: readonly string[]): Metric {
  const counts = new Counter();
  for (const words of allReferences.map(tokenise13a)) {
    counts.add('', words.length);
    for (const ngrams of countNgrams(words, MAX_ORDER)) for (const [ngram, count] of ngrams) counts.add(ngram, count);
  }
  const informationOf = (ngram: string) => Math.log2(counts.get(ngram.replace(/[^ ]+ $/, ''))! / counts.get(ngram)!);

  return {
    statistics(hypothesis, references) {
      const words = tokenise13a(hypothesis);
      const referenceWords = references.map(tokenise13a);
      const referenceNgrams = referenceWords.map((reference) => countNgrams(reference, MAX_ORDER));
      const information = countNgrams(words, MAX_ORDER).map((ngrams, order) => {
        let sum = 0;
        for (const [ngram, count] of ngrams) {
          const matches = Math.min(count, Math.max(...referenceNgrams.map((own) => own[order]!.get(ngram) ?? 0)));
          if (matches > 0) sum += matches * informationOf(ngram);
        }
        return sum;
      });
      const totals = information.map((_, order) => Math.max(0, words.length - order));
      return [words.length, referenceWords.flat().length / references.length, ...information, ...totals];
    },

    score([length = 0, referenceLength = 0, ...sums]) {
      if (length === 0) return 0;
      const gain = sums.slice(0, MAX_ORDER).reduce((sum, own, order) => sum + own / (sums[MAX_ORDER + order] || 1), 0);
      return gain * Math.exp(BETA * Math.log(Math.min(1, length / referenceLength)) ** 2);
    },
  };
}
