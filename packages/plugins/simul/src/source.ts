// The source language as it is heard: where words and sentences end, and what a speech recogniser leaves out.

import { baseLanguage, loadJapaneseTokenizer, splitSentences, writesSpaces } from '@foreword/text';
import { unbreakable } from '@foreword/translation';

export interface SourceLanguage {
  language: string;
  spaced: boolean;
  /** Where each word ends. Punctuation goes with the word that it touches. */
  wordEnds(text: string): number[];
  endsSentence(text: string): boolean;
  /** A sentence so far, as translators know them: with a capital, and with no spaces between Japanese words. */
  written(text: string): string;
  /** The sentence and then a `future` verb, if any, with a stop unless it has one. */
  ended(text: string, future?: string): string;
}

const STOPS = new Map(Object.entries({ ja: '。', zh: '。', yue: '。', hi: '।', th: '' }));
const HAS_STOP = /[.!?…।॥؟۔。！？]["'”’“»«」』)\]]*$/;
const GAP_IN_JAPANESE = /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu;

/** German asks with a question word, or with a verb before its subject. */
const GERMAN_QUESTION = new RegExp(
  '^(?:w(?:er|e[nm]|essen|as|ann|arum|ie|ieso|eshalb|elche[mnrs]?|o(?:her|hin|mit|von|für|zu|r[aiuü]\\p{L}+)?)' +
    '|ist|sind|bist|seid|war(?:en|st)?|hast|hat|habt|haben|kann(?:st)?|könn\\p{L}+|darf(?:st)?|soll\\p{L}*|muss|müssen' +
    '|will(?:st)?|wollen|wird|wirst|werden|würde\\p{L}*|möchte\\p{L}*|gibt es|\\p{L}{2,}st du)(?!\\p{L})',
  'iu',
);
const QUESTIONS = new Map([['de', GERMAN_QUESTION]]);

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
  return {
    language: tag,
    spaced,
    wordEnds(text) {
      const whole = unbreakable(text, language);
      return wordEnds(text).filter((at) => !whole.some(({ start, end }) => start < at && at < end));
    },
    // The rules look at what follows a stop, so they are shown the start of another sentence.
    endsSentence: (text) =>
      HAS_STOP.test(text) && splitSentences(`${text} A`, language, { anyCase: true }).at(-1)?.text === 'A',
    written(text) {
      const plain = text.normalize('NFC').replace(/\s+/g, ' ');
      if (!spaced) return plain.replace(GAP_IN_JAPANESE, '');
      return plain.replace(/^\p{Ll}(?=\p{Ll}*[,.!?]?(?: |$))/u, (letter) => letter.toUpperCase());
    },
    ended(text, future) {
      const whole = future === undefined ? text : `${text}${spaced ? ' ' : ''}${future}`;
      // A stop would become part of a URL or a path.
      if (!/[\p{L}\p{M}\p{N}]$/u.test(whole) || /[/@]\S*$/.test(whole)) return whole;
      return whole + (QUESTIONS.get(language)?.test(whole) ? '?' : (STOPS.get(language) ?? '.'));
    },
  };
}
