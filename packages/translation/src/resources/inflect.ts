// The endings of nouns and adjectives. A stemmer would do more, and take `universe` for a form of `university`.

import { baseLanguage } from '@foreword/text';

/** Each rule is what an inflected word ends in, and what its plain form has there. These are for number and case. */
const NOUN_ENDINGS: Record<string, string> = {
  en: 's: ses:s xes:x zes:z ches:ch shes:sh oes:o ies:y ves:f ves:fe men:man ices:ex ices:ix ses:sis',
  fr: 's: aux:au eux:eu oux:ou aux:al',
  es: 's: es: ces:z ones:ón',
  it: 'i:o i:e e:a',
  pt: 's: es: ões:ão ais:al',
  nl: 's: en:',
  de: 'e: n: s: en: es: er: ern: nen: se: sen:',
};
/** These make an adjective agree. On a noun they make another word: `porte` is no form of `port`, nor `puerta` of `puerto`. */
const AGREEMENT_ENDINGS: Record<string, string> = {
  fr: 'e: es: ale:al ales:al ive:if ives:if euse:eux euses:eux elle:el elles:el ienne:ien iennes:ien ère:er ères:er',
  es: 'a:o as:o',
  it: 'a:o e:o',
  pt: 'a:o as:o',
  nl: 'e:',
  de: 'em: en:er e:er es:er em:er en:es e:es er:e es:e em:e',
};
/** A language with no list is taken to change up to this many last letters of a word. */
const UNKNOWN_ENDING = 2;
const SHORTEST_STEM = 3;

const rulesIn = (list?: string) => list?.split(' ').map((rule) => rule.split(':') as [string, string]) ?? [];
const RULES = new Map(
  Object.entries(NOUN_ENDINGS).map(([language, list]) => [
    language,
    { noun: rulesIn(list), any: [...rulesIn(list), ...rulesIn(AGREEMENT_ENDINGS[language])] },
  ]),
);

/** Which endings a word may take. */
export type WordClass = 'noun' | 'any';

/** `pass` is no plural of `pas`. */
const takes = (word: string, ending: string) => ending !== 's' || !/[sxz]$/.test(word);

/** What the word may be a form of, itself first. Two words that share one of these are forms of one word. */
export function plainForms(word: string, language: string, wordClass: WordClass = 'any'): string[] {
  const base = baseLanguage(language);
  const rules = RULES.get(base)?.[wordClass];
  if (!rules) {
    const stems = Array.from({ length: UNKNOWN_ENDING }, (_, i) => word.slice(0, -1 - i));
    return [word, ...stems.filter(({ length }) => length > SHORTEST_STEM)];
  }
  const forms = rules.flatMap(([ending, plain]) => {
    const form = word.slice(0, -ending.length) + plain;
    return word.endsWith(ending) && form.length >= SHORTEST_STEM && takes(form, ending) ? form : [];
  });
  // A German plural may also change its last vowel.
  const unchanged =
    base === 'de'
      ? forms.map((form) => form.replace(/[äöü](?=u?[^aeiouäöü]*$)/, (vowel) => vowel.normalize('NFD')[0]!))
      : [];
  return [...new Set([word, ...forms, ...unchanged])];
}

export function isFormOf(word: string, plain: string, language: string, wordClass: WordClass = 'any'): boolean {
  const forms = plainForms(word, language, wordClass);
  return RULES.has(baseLanguage(language))
    ? forms.includes(plain)
    : plainForms(plain, language).some((stem) => forms.includes(stem));
}

/** Spellings that may be forms of the word, of which a model can tell the real ones. */
export function inflections(word: string, language: string): string[] {
  const forms = (RULES.get(baseLanguage(language))?.any ?? []).flatMap(([ending, plain]) =>
    word.endsWith(plain) && takes(word, ending) ? word.slice(0, word.length - plain.length) + ending : [],
  );
  return [...new Set(forms)];
}
