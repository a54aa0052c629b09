// Corpus BLEU with sacreBLEU's defaults: case:mixed, eff:no, tok:13a, smooth:exp.

import type { Metric } from './metric.ts';
import { countMatches, countNgrams, splitAtSpaces } from './ngrams.ts';

const MAX_ORDER = 4;

/** The tokens of mteval-v13a. */
export function tokenise13a(text: string): string[] {
  const plain = text
    .replaceAll('<skipped>', '')
    .replace(/-\n(?=\s*\S)/g, '')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  return splitAtSpaces(
    ` ${plain} `
      .replace(/[{-~[-` -&(-+:-@/]/g, ' $& ')
      .replace(/([^0-9])([.,])/g, '$1 $2 ')
      .replace(/([.,])([^0-9])/g, ' $1 $2')
      .replace(/([0-9])-/g, '$1 - '),
  );
}

/** Statistics: the hypothesis's length, the closest reference's, then matches and totals for each order. */
function bleuOver(tokenise: (text: string) => string[]): Metric {
  return {
    statistics(hypothesis, references) {
      const words = tokenise(hypothesis);
      const referenceWords = references.map(tokenise);
      const [closest = 0] = referenceWords
        .map(({ length }) => length)
        .sort((a, b) => Math.abs(a - words.length) - Math.abs(b - words.length) || a - b);
      const referenceNgrams = referenceWords.map((reference) => countNgrams(reference, MAX_ORDER));
      const matches = countNgrams(words, MAX_ORDER).map((ngrams, order) =>
        countMatches(
          ngrams,
          referenceNgrams.map((reference) => reference[order]!),
        ),
      );
      return [words.length, closest, ...matches, ...matches.map((_, order) => Math.max(0, words.length - order))];
    },

    score([length = 0, referenceLength = 0, ...counts]) {
      if (!counts[0] || !counts.at(-1)) return 0;
      let logPrecisions = 0;
      let smoothed = 1;
      for (let order = 0; order < MAX_ORDER; order++) {
        if (counts[order] === 0) smoothed /= 2;
        logPrecisions += Math.log((counts[order] || smoothed) / counts[MAX_ORDER + order]!);
      }
      return 100 * Math.exp(Math.min(0, 1 - referenceLength / length) + logPrecisions / MAX_ORDER);
    },
  };
}

export const bleu = bleuOver(tokenise13a);

/** sacreBLEU's `tok:char`, for languages written without spaces. */
export const characterBleu = bleuOver((text) => Array.from(splitAtSpaces(text).join('')));
