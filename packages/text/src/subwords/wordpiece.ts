// BERT's tokeniser: words by its "basic" rules, then the longest pieces from the left.

import type { Token } from '../characters.ts';

export interface BertCasing {
  lowerCase: boolean;
  stripAccents: boolean;
  /** Makes a word of each kanji. */
  splitKanji: boolean;
}

const MAX_WORD_LENGTH = 100;
const PUNCTUATION = '!-/:-@\\[-`{-~\\p{P}';
/** The blocks that the `tokenizers` library takes for Chinese. */
const KANJI =
  '\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{2a6df}\\u{2a700}-\\u{2b81f}\\u{2b920}-\\u{2ceaf}\\u{2f800}-\\u{2fa1f}';
/** The other white space is control characters, which are dropped without ending a word. */
const SPACE = '\\t\\n\\r\\p{Z}';
const DROPPED = /[\p{Cc}\p{Cf}\p{Co}\ufffd]/gu;
const wordPattern = (alone: string) => new RegExp(`[${alone}]|[^${alone}${SPACE}]+`, 'gu');
const WORDS = { withKanji: wordPattern(PUNCTUATION + KANJI), without: wordPattern(PUNCTUATION) };

/** Each word's `key` is what `WordPiece` takes. */
export function bertWords(text: string, { lowerCase, stripAccents, splitKanji }: BertCasing): Token[] {
  return Array.from(text.matchAll(splitKanji ? WORDS.withKanji : WORDS.without), ({ 0: word, index: start }) => {
    let key = word.replace(DROPPED, '');
    if (stripAccents) key = key.normalize('NFD').replace(/\p{Mn}/gu, '');
    // Letter by letter, so that a final sigma is no special case.
    if (lowerCase) key = Array.from(key, (letter) => letter.toLowerCase()).join('');
    return { text: word, start, end: start + word.length, key };
  }).filter(({ key }) => key !== '');
}

export class WordPiece {
  readonly #ids: Map<string, number>;
  readonly #unknownId: number;

  /** The lines of `vocab.txt`. */
  constructor(pieces: readonly string[]) {
    this.#ids = new Map(pieces.map((piece, id) => [piece, id]));
    this.#unknownId = this.idOf('[UNK]');
  }

  idOf(piece: string): number {
    const id = this.#ids.get(piece);
    if (id === undefined) throw new RangeError(`The vocabulary has no ${piece}.`);
    return id;
  }

  /** A word's pieces, each with its offset in the word. One unknown id stands for a word that pieces cannot spell. */
  split(word: string): { id: number; start: number }[] {
    const unknown = [{ id: this.#unknownId, start: 0 }];
    if ([...word].length > MAX_WORD_LENGTH) return unknown;
    const pieces = [];
    for (let start = 0, end = word.length; start < word.length; ) {
      const id = this.#ids.get((start > 0 ? '##' : '') + word.slice(start, end));
      if (id !== undefined) {
        pieces.push({ id, start });
        [start, end] = [end, word.length];
      } else if (--end === start) return unknown;
    }
    return pieces;
  }
}
