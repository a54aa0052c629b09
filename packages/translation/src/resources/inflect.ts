// The endings of nouns and adjectives. A stemmer would do more, and take `universe` for a form of `university`.

import { baseLanguage } from '@foreword/text';

/** What an inflected word ends in, and what its plain form has there. */
const ENDINGS: Record<string, string> = {
  en: 's: es: ies:y ves:f ves:fe men:man ices:ex ices:ix ses:sis',
  fr: 's: x: e: es: aux:al ale:al ales:al ive:if ives:if euse:eux euses:eux elle:el elles:el ienne:ien iennes:ien ère:er ères:er',
  es: 's: es: a:o as:o ces:z ones:ón',
  it: 'i:o i:e e:a a:o',
  pt: 's: es: a:o as:o ões:ão ais:al',
  nl: 's: e: en:',
  de: 'e: n: s: en: es: er: em: ern: nen: se: sen: en:er e:er es:er em:er en:es e:es er:e es:e em:e',
};
/** A language with no list is taken to change up to this many last letters of a word. */
const UNKNOWN_ENDING = 2;
const SHORTEST_STEM = 3;

const rulesOf = new Map(
  Object.entries(ENDINGS).map(([language, list]) => [
    language,
    list.split(' ').map((rule) => rule.split(':') as [string, string]),
  ]),
);

/** What the word may be a form of, itself first. Two words that share one of these are forms of one word. */
export function plainForms(word: string, language: string): string[] {
  const base = baseLanguage(language);
  const rules = rulesOf.get(base);
  if (!rules)
    return [
      word,
      ...Array.from({ length: UNKNOWN_ENDING }, (_, i) => word.slice(0, -1 - i)).filter(
        ({ length }) => length > SHORTEST_STEM,
      ),
    ];
  const forms = rules.flatMap(([ending, plain]) =>
    word.endsWith(ending) && word.length - ending.length + plain.length >= SHORTEST_STEM
      ? word.slice(0, -ending.length) + plain
      : [],
  );
  // A German plural may also change its last vowel.
  const unchanged =
    base === 'de'
      ? forms.map((form) => form.replace(/[äöü](?=u?[^aeiouäöü]*$)/, (vowel) => vowel.normalize('NFD')[0]!))
      : [];
  return [...new Set([word, ...forms, ...unchanged])];
}

export function isFormOf(word: string, plain: string, language: string): boolean {
  const forms = plainForms(word, language);
  return rulesOf.has(baseLanguage(language))
    ? forms.includes(plain)
    : plainForms(plain, language).some((stem) => forms.includes(stem));
}

/** Spellings that may be forms of the word, of which a model can tell the real ones. */
export function inflections(word: string, language: string): string[] {
  const rules = rulesOf.get(baseLanguage(language)) ?? [];
  return [
    ...new Set(
      rules.flatMap(([ending, plain]) =>
        word.endsWith(plain) ? word.slice(0, word.length - plain.length) + ending : [],
      ),
    ),
  ];
}
