// Cuts text into the tokens that a verb model reads.

import { characters, loadJapaneseTokenizer, splitSentences, type Token } from '@foreword/text';
import type { ReadingSettings } from '../settings.ts';

export type Tokenizer = (text: string) => Token[];

const IN_WORDS = /^[\p{L}\p{N}]/u;
/** Text in which every character is its own key. */
const SIMPLE_TEXT = /^[ -~À-ÿ„“”–]*$/;
const SIMPLE_WORD = /[0-9A-Za-zÀ-ÖØ-öø-ÿ]+|\S/g;
/** Invisible hints for typesetting, which part no word: soft hyphens, joiners and the non-joiner that breaks a ligature. */
const WITHIN_WORD = /^(?:\u00ad|\u200c|\u200d|\u2060)*$/;
/** Begins the key of a character that follows a space. */
const WORD_START = '▁';

/** Or a symbol: anything that a speech recogniser would not write. */
export function isPunctuation({ key }: Pick<Token, 'key'>): boolean {
  return !/[\p{L}\p{N}]/u.test(key);
}

function adjoin(text: string, before: Token, after: Token): boolean {
  return WITHIN_WORD.test(text.slice(before.end, after.start));
}

/** For languages written with spaces: runs of letters and digits, and each other character alone. */
export function spacedWords(text: string): Token[] {
  // Several times as fast as the general way, which matters over a training corpus.
  if (SIMPLE_TEXT.test(text)) {
    return Array.from(text.matchAll(SIMPLE_WORD), ({ 0: word, index: start }) => {
      return { text: word, start, end: start + word.length, key: word };
    });
  }
  const words: Token[] = [];
  for (const character of characters(text)) {
    const word = words.at(-1);
    if (word && adjoin(text, word, character) && IN_WORDS.test(word.key) && IN_WORDS.test(character.key)) {
      word.text += text.slice(word.end, character.end);
      word.key += character.key;
      word.end = character.end;
    } else words.push(character);
  }
  return words;
}

function spacedCharacters(text: string): Token[] {
  return characters(text).map((token, index, all) =>
    index > 0 && adjoin(text, all[index - 1]!, token) ? token : { ...token, key: WORD_START + token.key },
  );
}

export async function loadWords(language: string): Promise<Tokenizer> {
  return language === 'ja' ? loadJapaneseTokenizer() : spacedWords;
}

export async function loadTokenizer({ unit, lowerCase }: ReadingSettings, language: string): Promise<Tokenizer> {
  const byCharacter = language === 'ja' ? characters : spacedCharacters;
  const tokenize = unit === 'word' ? await loadWords(language) : byCharacter;
  if (!lowerCase) return tokenize;
  return (text) => {
    const tokens = tokenize(text);
    for (const token of tokens) token.key = token.key.toLowerCase();
    return tokens;
  };
}

/** Where the sentence being spoken begins. Models are trained on single sentences, so earlier ones only mislead. */
export function lastSentenceStart(text: string, language: string): number {
  return splitSentences(text, language).at(-1)?.start ?? 0;
}
