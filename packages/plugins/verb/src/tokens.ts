// Cuts text into the tokens that a verb model reads.

import { characters, loadJapaneseTokenizer, splitJapaneseSentences, type Token } from '@foreword/text';
import type { NetworkSettings } from './settings.ts';

export type Tokenizer = (text: string) => Token[];

const IN_WORDS = /^[\p{L}\p{N}]/u;

/** For languages written with spaces: runs of letters and digits, and each other character alone. */
function spacedWords(text: string): Token[] {
  const words: Token[] = [];
  for (const character of characters(text)) {
    const word = words.at(-1);
    if (word?.end === character.start && IN_WORDS.test(word.key) && IN_WORDS.test(character.key)) {
      word.text += character.text;
      word.key += character.key;
      word.end = character.end;
    } else words.push(character);
  }
  return words;
}

export async function loadTokenizer(unit: NetworkSettings['unit'], language: string): Promise<Tokenizer> {
  if (unit === 'character') return characters;
  return language === 'ja' ? loadJapaneseTokenizer() : spacedWords;
}

/** Where the sentence being spoken begins. Models are trained on single sentences, so earlier ones only mislead. */
export function lastSentenceStart(text: string, language: string): number {
  const sentence = language === 'ja' ? splitJapaneseSentences(text).at(-1) : undefined;
  return sentence === undefined ? 0 : text.lastIndexOf(sentence);
}
