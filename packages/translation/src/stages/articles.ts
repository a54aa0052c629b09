// Articles whose form depends on whether the next word starts with a vowel.

import { baseLanguage } from '@foreword/text';
import { capitalised } from './truecase.ts';

interface Articles {
  /** Which starts of words are vowels and which consonants. The sound of others, such as `h`, cannot be told. */
  vowel: RegExp;
  consonant: RegExp;
  /** The forms before a consonant, and the one before a vowel. Longer ones come first. */
  forms: [beforeConsonant: string[], beforeVowel: string][];
}

const ARTICLES: Record<string, Articles> = {
  en: {
    vowel: /^(?!uni|us[ae]|eu|one\b)[aeiou]/i,
    consonant: /^[b-df-gj-np-tv-z]\p{Ll}/iu,
    forms: [[['a '], 'an ']],
  },
  fr: {
    vowel: /^(?!onz|oui)[aeiouàâéèêîôœ]/i,
    consonant: /^[b-df-gj-np-tv-xzç]/i,
    forms: [
      [['du ', 'de la '], "de l'"],
      [['au ', 'à la '], "à l'"],
      [['le ', 'la '], "l'"],
      [['de '], "d'"],
      [['ce '], 'cet '],
    ],
  },
};

/** If the article that ends `before` cannot stand before `word`, that text with each article that may. */
export function withFittingArticles(before: string, word: string, language: string): string[] {
  const articles = ARTICLES[baseLanguage(language)];
  const plain = before.toLowerCase().replaceAll('’', "'");
  for (const [beforeConsonant, beforeVowel] of articles?.forms ?? []) {
    const [wrong, right] = articles!.vowel.test(word)
      ? [beforeConsonant, [beforeVowel]]
      : [articles!.consonant.test(word) ? [beforeVowel] : [], beforeConsonant];
    const found = wrong.find((form) => plain.endsWith(form) && !/\p{L}$/u.test(plain.slice(0, -form.length)));
    if (!found) continue;
    const isCapital = /^\p{Lu}/u.test(before.slice(-found.length));
    return right.map((form) => before.slice(0, -found.length) + (isCapital ? capitalised(form) : form));
  }
  return [];
}
