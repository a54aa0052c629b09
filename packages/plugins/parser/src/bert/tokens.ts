// Text to the token ids of an imported BERT.

import { type Model, ModelError, messageOf, modelFile } from '@foreword/core';
import { bertWords, type JapaneseTokenizer, type Token, WordPiece } from '@foreword/text';
import type { BertSettings } from '../settings.ts';

export const VOCABULARY = 'vocab.txt';

const ASCII_SYMBOLS = /^[!-/:-@[-`{-~]+$/;

/** From [CLS] to [SEP], each with where it starts in the text. */
export type BertTokeniser = (text: string) => { id: number; start: number }[];

export function readWordPiece(bytes: Uint8Array, { vocabulary }: BertSettings) {
  const lines = new TextDecoder()
    .decode(bytes)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  if (lines.length > vocabulary) {
    throw new ModelError(`${VOCABULARY} has ${lines.length} pieces, but the model has only ${vocabulary}.`);
  }
  try {
    const pieces = new WordPiece(lines);
    const [first, last] = [pieces.idOf('[CLS]'), pieces.idOf('[SEP]')];
    return { pieces, first, last, mask: lines.includes('[MASK]') ? pieces.idOf('[MASK]') : last };
  } catch (cause) {
    throw new ModelError(`${VOCABULARY} cannot be used. ${messageOf(cause)}`, { cause });
  }
}

/** MeCab reads the text in NFKC, where IPADIC knows no ASCII symbol and makes one word of a run of them. */
function mecabWords(words: readonly Token[], lowerCase: boolean): Token[] {
  const joined: Token[] = [];
  for (const { text, start, end, key } of words) {
    const before = joined.at(-1);
    if (before?.end === start && ASCII_SYMBOLS.test(before.key + key))
      Object.assign(before, { end, key: before.key + key });
    else joined.push({ text, start, end, key: lowerCase ? key.toLowerCase() : key });
  }
  return joined;
}

export function bertTokeniser(model: Model, settings: BertSettings, tokenize: JapaneseTokenizer): BertTokeniser {
  const { pieces, first, last } = readWordPiece(modelFile(model, VOCABULARY), settings);
  return (text) => {
    const words =
      settings.words === 'ipadic' ? mecabWords(tokenize(text), settings.lowerCase) : bertWords(text, settings);
    const inner = words.flatMap((word) =>
      pieces.split(word.key).map(({ id, start }) => ({ id, start: Math.min(word.start + start, word.end - 1) })),
    );
    return [{ id: first, start: -1 }, ...inner, { id: last, start: text.length }];
  };
}
