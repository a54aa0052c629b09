// Finds full verb forms in tagged Spanish and English: a verb with its auxiliaries, negation and subject pronoun.

import { ForewordError } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { featureOf, lowerCase, type Word } from '../text/words.ts';

/** Person and number. `3sf` is `3s` with a feminine pronoun. */
export const PERSONS = ['1s', '2s', '3s', '3sf', '1p', '2p', '3p'] as const;
export type Person = (typeof PERSONS)[number];

interface Grammar {
  /** In the order of `PERSONS`. */
  pronouns: string[];
  otherPronouns: Record<string, Person>;
  /** Over one letter a word: Pronoun, Negation, Auxiliary, Verb. */
  form: RegExp;
  /** Whether a finite verb, as a template has it, tells only the third person singular from the rest. */
  hasTwoForms(slot: string): boolean;
}

const GRAMMARS: Record<string, Grammar> = {
  en: {
    pronouns: ['I', 'you', 'he', 'she', 'we', 'you', 'they'],
    otherPronouns: { it: '3s' },
    // A statement, or a question that puts its auxiliary first.
    form: /P?(?:AN?)*V|AN?PN?A*V|P?(?:AN?)+|AN?P/g,
    hasTwoForms: (slot) => !slot.startsWith('[be,'),
  },
  es: {
    pronouns: ['yo', 'tú', 'él', 'ella', 'nosotros', 'vosotros', 'ellos'],
    otherPronouns: { nosotras: '1p', vosotras: '2p', ellas: '3p' },
    form: /P?N?(?:A*V|A+)/g,
    hasTwoForms: () => false,
  },
};
const NEGATIONS = new Set(['not', "n't", 'no']);

export interface VerbForm {
  /** `V[seguir]`, or `V¬[seguir]` if negated. */
  verbClass: string;
  person: Person | undefined;
  /** One for each word: `PRONOUN`, a finite verb's lemma, mood and tense, or the word itself. */
  template: string[];
}

export const PRONOUN = '[subject]';

export function grammarOf(language: string): Grammar {
  const base = baseLanguage(language);
  if (!Object.hasOwn(GRAMMARS, base)) throw new ForewordError(`Verb classes are for es and en, not for ${language}.`);
  return GRAMMARS[base]!;
}

function personOfPronoun(word: Word, { pronouns, otherPronouns }: Grammar): Person | undefined {
  if (word.tag !== 'PRON' || featureOf(word, 'Case') === 'Acc') return undefined;
  const text = lowerCase(word);
  return PERSONS[pronouns.findIndex((pronoun) => pronoun.toLowerCase() === text)] ?? otherPronouns[text];
}

function letterOf(word: Word, grammar: Grammar): string {
  if (word.tag === 'VERB' || word.tag === 'AUX') return word.tag[0]!;
  if (personOfPronoun(word, grammar)) return 'P';
  return NEGATIONS.has(lowerCase(word)) && word.tag !== 'DET' ? 'N' : '-';
}

/** The number of words in each of a sentence's units: a full verb form, or any other word alone. */
export function unitLengths(words: readonly Word[], language: string): number[] {
  const grammar = grammarOf(language);
  const letters = words.map((word) => letterOf(word, grammar)).join('');
  const lengthAt = new Map(Array.from(letters.matchAll(grammar.form), (match) => [match.index, match[0].length]));
  const lengths: number[] = [];
  for (let at = 0; at < words.length; at += lengths.at(-1)!) lengths.push(lengthAt.get(at) ?? 1);
  return lengths;
}

const isFiniteVerb = (word: Word) => featureOf(word, 'VerbForm') === 'Fin' && featureOf(word, 'Mood') !== undefined;

/** `undefined` for a unit that is no verb form. */
export function verbFormOf(words: readonly Word[], language: string): VerbForm | undefined {
  const grammar = grammarOf(language);
  const letters = words.map((word) => letterOf(word, grammar));
  const main = words[letters.findLastIndex((letter) => letter === 'V' || letter === 'A')];
  if (!main) return undefined;
  const [subject, finite] = [words[letters.indexOf('P')], words.find(isFiniteVerb)];
  const inflected = finite && `${featureOf(finite, 'Person')}${featureOf(finite, 'Number')?.[0]?.toLowerCase()}`;
  return {
    verbClass: `V${letters.includes('N') ? '¬' : ''}[${(main.lemma ?? main.text).toLowerCase()}]`,
    person: subject ? personOfPronoun(subject, grammar) : PERSONS.find((person) => person === inflected),
    template: words.map((word) => {
      if (word === subject) return PRONOUN;
      if (word !== finite) return lowerCase(word);
      // `'m` and `am` inflect apart, so that a pronoun keeps the spacing that it had.
      return `[${word.lemma},${featureOf(word, 'Mood')},${featureOf(word, 'Tense')}${word.joinsLeft ? ',joined' : ''}]`;
    }),
  };
}
