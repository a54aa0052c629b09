// Corpus BLEU with sacreBLEU's defaults: case:mixed, eff:no, tok:13a, smooth:exp.

import { isChinese, writesSpaces } from '../language.ts';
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
  return splitAtPunctuation(` ${plain} `);
}

/** sacreBLEU's ranges. It misspells the two beyond U+FFFF, which so cover U+2001 to U+2A6D and not those ideographs. */
const CHINESE_CHARACTER =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

function splitAtPunctuation(text: string): string[] {
  return splitAtSpaces(
    text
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

/** sacreBLEU's `tok:zh`: Chinese characters one by one, and 13a's tokens between them. */
export const chineseBleu = bleuOver((text) =>
  splitAtPunctuation(splitAtSpaces(text).join(' ').replace(CHINESE_CHARACTER, ' $& ')),
);

/** The BLEU that suits translations into a language. */
export function bleuFor(language: string): Metric {
  if (isChinese(language)) return chineseBleu;
  return writesSpaces(language) ? bleu : characterBleu;
}
