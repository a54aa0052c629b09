// Gives words in capitals, or with none, the spelling that the model knows best.

import { baseLanguage } from '@foreword/text';
import type { Familiarity } from '../engine.ts';

export const capitalised = (word: string): string => word.replace(/^./u, (letter) => letter.toUpperCase());

/** Another spelling has to be this much more familiar than lower case, which is right for most words. */
const MARGIN = 0.5;

/** `word` has only letters. Capitals lose `ß`, so that is tried too. */
export function usualSpelling(word: string, language: string, familiarity?: Familiarity): string {
  const base = baseLanguage(language);
  const lower = word.toLocaleLowerCase(base === 'tr' ? 'tr' : 'en');
  if (lower === 'i' && base === 'en' && familiarity?.('I') !== Number.NEGATIVE_INFINITY) return 'I';
  if (!familiarity || lower.length === 1) return lower;
  const stems = base === 'de' && word !== lower ? [lower, lower.replace(/ss(?!.*ss)/, 'ß')] : [lower];
  const spellings = stems.flatMap((stem) => [stem, capitalised(stem), stem.toUpperCase()]);
  const scores = spellings.map((spelling, i) => familiarity(spelling) - (i > 0 ? MARGIN : 0));
  return spellings[scores.indexOf(Math.max(...scores))]!;
}

/** Whether the text ends in what would be a pronoun, if it did not follow an article: `THE US`, `AN IT DEPARTMENT`. */
export function isAcronym(text: string, language: string): boolean {
  return baseLanguage(language) === 'en' && /\b(?:the|an?) (?:us|it|who)$/i.test(text);
}

/** Words that often start a sentence are familiar with a capital too, so a name has to be much more so. */
const NAME_MARGIN = 4;

/** One that the translation has copied from its source needs no margin. */
export function isName(word: string, language: string, familiarity: Familiarity, isCopied: boolean): boolean {
  return (
    (word === 'I' && baseLanguage(language) === 'en') ||
    familiarity(word) > familiarity(word.toLowerCase()) + (isCopied ? 0 : NAME_MARGIN)
  );
}
