// A head start for words that are spelt alike. It decides most for names, numbers and words seen once.

import type { TranslationTable } from './translation-table.ts';

/** Shorter words are alike by chance, unless they are numbers or marks. */
const MIN_LETTERS = 4;
const MIN_LIKENESS = 0.5;

export const withoutAccents = (text: string): string => text.normalize('NFD').replace(/[\u0300-\u036f]/g, '');

/** Dice's coefficient of the letter pairs, with the first letter as one more. */
function diceCoefficient(a: string, b: string): number {
  let shared = 1;
  for (let at = 0; at + 1 < a.length; at++) if (b.includes(a.slice(at, at + 2))) shared++;
  return Math.min(1, (2 * shared) / (a.length + b.length));
}

/** For each pair of the table, `weight` if its words are the same, less if they are alike, and otherwise 0. */
export function cognatePrior({ source, target, words }: TranslationTable, weight: number): Float32Array {
  const [sources, targets] = [source.types.map(withoutAccents), target.types.map(withoutAccents)];
  const initials = (keys: string[]) => Int32Array.from(keys, (key) => key.charCodeAt(0));
  const [sourceInitials, targetInitials] = [initials(sources), initials(targets)];
  const isShort = (key: string) => key.length < MIN_LETTERS;
  const prior = new Float32Array(words[0].length);
  for (let pair = 0; pair < prior.length; pair++) {
    if (sourceInitials[words[0][pair]!] !== targetInitials[words[1][pair]!]) continue;
    const [a, b] = [sources[words[0][pair]!]!, targets[words[1][pair]!]!];
    const alike = a === b ? 1 : isShort(a) || isShort(b) ? 0 : diceCoefficient(a, b);
    if (alike >= MIN_LIKENESS) prior[pair] = weight * alike * alike;
  }
  return prior;
}
