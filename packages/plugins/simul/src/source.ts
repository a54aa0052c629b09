// The source language as it is heard: where words and sentences end, and what a speech recogniser leaves out.

import { baseLanguage, loadJapaneseTokenizer, splitSentences, writesSpaces } from '@foreword/text';
import { unbreakable } from '@foreword/translation';

interface Negation {
  word: string;
  /** Matches a text that has one already. */
  heard: RegExp;
  /** The end of a negated sentence, with its verb if that is still to come. */
  ending(verb?: string): string;
}

export interface SourceLanguage {
  language: string;
  spaced: boolean;
  /** For a language that may negate late. */
  negation?: Negation;
  /** Matches words that more likely go on with a sentence than begin one, such as a negation or an ending. */
  continuation?: RegExp;
  /** Where each word ends. Punctuation goes with the word that it touches. */
  wordEnds(text: string): number[];
  endsSentence(text: string): boolean;
  /** The text without the spaces that a recogniser puts between Japanese words. */
  joined(text: string): string;
  /** A sentence so far, as translators know them. One with no capital at all is left for the translation layer to recase. */
  written(text: string): string;
  /** Equal for two texts that differ only in case and punctuation. */
  wording(text: string): string;
  /** The sentence and then a `future` verb, if any, with a stop unless it has one. */
  ended(text: string, future?: string): string;
}

const STOPS = new Map(Object.entries({ ja: '。', zh: '。', yue: '。', hi: '।', th: '' }));
const HAS_STOP = /[.!?…।॥؟۔。！？]["'”’“»«」』)\]]*$/;
const HESITATES = /(?:…|\.\.\.)$/;
const GAP_IN_JAPANESE = /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) | (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu;
/** But for the separators and signs of numbers. */
const PUNCTUATION = /(?<!\d)[^\p{L}\p{M}\p{N}\p{S}\s%-]|[^\p{L}\p{M}\p{N}\p{S}\s%](?!\d)/gu;

/** German asks with a question word, or with a verb before its subject. `Wie gesagt` and `was du sagst` ask nothing. */
const GERMAN_QUESTION = new RegExp(
  '^(?!wie gesagt|w(?:as|er|e[nm]|ie|o|ann|arum) (?:ich|du|er|sie|es|wir|man) )' +
    '(?:w(?:er|e[nm]|essen|as|ann|arum|ie|ieso|eshalb|elche[mnrs]?|o(?:her|hin|mit|von|für|zu|r[aiuü]\\p{L}+)?)' +
    '|ist|sind|bist|seid|war(?:en|st)?|hast|hat|habt|haben|kann(?:st)?|könn\\p{L}+|darf(?:st)?|soll\\p{L}*|muss|müssen' +
    '|will(?:st)?|wollen|wird|wirst|werden|würde\\p{L}*|möchte\\p{L}*|gibt es|\\p{L}{2,}st du)(?!\\p{L})',
  'iu',
);
const QUESTIONS = new Map([['de', GERMAN_QUESTION]]);

const NEGATIONS = new Map<string, Negation>([
  [
    'de',
    {
      word: 'nicht',
      heard: /(?<!\p{L})(?:nichts?|nie(?:mals|mand\p{L}*)?|kein\p{L}{0,2})(?!\p{L})/iu,
      ending: (verb) => (verb ? `nicht ${verb}` : 'nicht'),
    },
  ],
  // ことはない negates any dictionary form, so the verb needs no inflecting.
  ['ja', { word: 'ない', heard: /ない|なかっ|ません/, ending: (verb) => (verb ? `${verb}ことはない` : 'ない') }],
]);

const CONTINUATIONS = new Map([
  [
    'de',
    /^\W*(?:(?:aber|doch|leider|noch|gar|auch|überhaupt) )*(?:nichts?|nie(?:mals)?|kein\p{L}{0,2}|\p{Ll}*ge\p{Ll}{2,}(?:t|en))(?!\p{L})/u,
  ],
  ['ja', /^\s*(?:ま[せすし]|な[いかく]|で[すしは]|じゃ|ありませ|いませ|ことは)/],
]);

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

async function loadWordEnds(language: string): Promise<SourceLanguage['wordEnds']> {
  if (language !== 'ja') {
    const word = writesSpaces(language) ? /\S+/g : /(?:[a-z\d]+|\S)[\p{M}\p{P}]*/giu;
    return (text) => Array.from(text.matchAll(word), (match) => match.index + match[0].length);
  }
  const tokenize = await loadJapaneseTokenizer();
  return (text) => {
    const words = tokenize(text);
    const closes = (at: number) => /^[\p{Po}\p{Pe}\p{Pf}]+$/u.test(words[at]?.text ?? '');
    return words.flatMap(({ end }, at) => (closes(at + 1) ? [] : end));
  };
}

export async function loadSourceLanguage(tag: string): Promise<SourceLanguage> {
  const language = baseLanguage(tag);
  const spaced = writesSpaces(language);
  const wordEnds = await loadWordEnds(language);
  const joined = (text: string) => (spaced ? text : text.replace(GAP_IN_JAPANESE, ''));
  return {
    language: tag,
    spaced,
    negation: NEGATIONS.get(language),
    continuation: CONTINUATIONS.get(language),
    wordEnds(text) {
      const whole = unbreakable(text, language);
      return wordEnds(text).filter((at) => !whole.some(({ start, end }) => start < at && at < end));
    },
    // The rules look at what follows a stop, so they are shown the start of another sentence.
    endsSentence: (text) =>
      HAS_STOP.test(text) &&
      !HESITATES.test(text) &&
      splitSentences(`${text} A`, language, { anyCase: true }).at(-1)?.text === 'A',
    joined,
    written(text) {
      const plain = joined(text.normalize('NFC').replace(/\s+/g, ' '));
      if (!spaced || !/\p{Lu}/u.test(plain)) return plain;
      return plain.replace(/^\p{Ll}(?=\p{Ll}*[,.!?]?(?: |$))/u, (letter) => letter.toUpperCase());
    },
    wording: (text) =>
      text
        .normalize('NFKC')
        .toLowerCase()
        .replace(PUNCTUATION, ' ')
        .replace(/\s+/g, spaced ? ' ' : '')
        .trim(),
    ended(text, future) {
      const whole = future === undefined ? text : `${text}${spaced ? ' ' : ''}${future}`;
      // A stop would become part of a URL or a path.
      if (!/[\p{L}\p{M}\p{N}]$/u.test(whole) || /[/@]\S*$/.test(whole)) return whole;
      return whole + (QUESTIONS.get(language)?.test(whole) ? '?' : (STOPS.get(language) ?? '.'));
    },
  };
}
