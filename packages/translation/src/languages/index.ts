// The languages whose words the checks know. In any other, only digits and symbols are checked.

import { baseLanguage } from '@foreword/text';
import { de } from './de.ts';
import { en } from './en.ts';
import { es } from './es.ts';
import { fr } from './fr.ts';
import { hi } from './hi.ts';
import { hanNumbers, ja } from './ja.ts';
import type { Lexicon } from './lexicon.ts';
import { ro } from './ro.ts';

export type Languages = readonly [source: string, target: string];

const LEXICONS = new Map(Object.entries({ de, en, es, fr, hi, ja, ro, zh: hanNumbers }));
const UNKNOWN: Lexicon = { cardinals: '', scales: {}, units: {}, unsure: true };

export function lexiconOf(language: string): Lexicon {
  return LEXICONS.get(baseLanguage(language)) ?? UNKNOWN;
}

/** The tag as `Intl` takes it, if `Intl` knows the language. A model's tag may be any string. */
export function localeOf(language: string): string | undefined {
  const tag = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2})?(?![a-z])/i.exec(language.replaceAll('_', '-'))?.[0];
  return tag && Intl.NumberFormat.supportedLocalesOf(tag)[0];
}

const RESPELT: Record<string, string> = { '’': "'", ş: 'ș', ţ: 'ț' };

/** The text as lexicons spell it, with the same offsets. */
export function folded(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(/[’şţ\s]/g, (character) => RESPELT[character] ?? ' ');
}

/** Makes each language's tables once, when they are first needed. */
export function perLanguage<Tables>(make: (language: string) => Tables): (language: string) => Tables {
  const made = new Map<string, Tables>();
  return (language) => {
    if (!made.has(language)) made.set(language, make(language));
    return made.get(language)!;
  };
}

const leaderPatternOf = perLanguage((language) => {
  const words = lexiconOf(language)
    .leaders?.split(' ')
    .map((word) => (word.endsWith("'") ? word.replace("'", "['’]") : `${word} `));
  return words && new RegExp(`^(?:${words.join('|')})+(?=\\S)`, 'iu');
});

/** The length of the articles and prepositions that a phrase starts with, if another word follows. */
export function leadersOf(phrase: string, language: string): number {
  return leaderPatternOf(language)?.exec(phrase)?.[0].length ?? 0;
}

export function isLeader(word: string, language: string): boolean {
  return leadersOf(`${word} x`, language) + leadersOf(`${word}'x`, language) > 0;
}
