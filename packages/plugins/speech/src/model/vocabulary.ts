// Turns Whisper's tokens into words. Nothing is ever encoded: a prefix is tokens that the model wrote itself.

/// <reference path="../tokenizers.d.ts" />

import { type Model, modelFile } from '@foreword/core';
import { ByteLevelDecoder } from '@huggingface/tokenizers';
import { VOCABULARY } from './settings.ts';

export interface SpeltWord {
  /** With the space before it and the punctuation after it. */
  text: string;
  tokens: number[];
}

/** In a script without spaces, each token that ends on a whole character is a word. */
const WORD_START =
  /^(?:\s+(?![\s!?:;»])|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Mymr}\p{sc=Khmr}])(?<!\p{M})/u;
const BROKEN = '\ufffd';
/** The bytes of a character are in at most this many tokens. */
const LONGEST_CHARACTER = 4;

export class Vocabulary {
  readonly #spellings: string[];
  readonly #decoder = new ByteLevelDecoder({ type: 'ByteLevel' });

  constructor(model: Model) {
    this.#spellings = new TextDecoder().decode(modelFile(model, VOCABULARY)).split('\n');
  }

  words(tokens: readonly number[]): SpeltWord[] {
    const words: SpeltWord[] = [];
    let held: number[] = [];
    for (const [at, token] of tokens.entries()) {
      held.push(token);
      const decoded = this.#decoder.convert_tokens_to_string(held.map((own) => this.#spellings[own] ?? ''));
      if (decoded.endsWith(BROKEN) && at < tokens.length - 1 && held.length < 4 * LONGEST_CHARACTER) continue;
      const text = decoded.replaceAll(BROKEN, '').replace(/\p{Cc}/gu, ' ');
      const last = words.at(-1);
      if (!last || (last.text.trim() !== '' && WORD_START.test(text))) words.push({ text, tokens: held });
      else Object.assign(last, { text: last.text + text, tokens: [...last.tokens, ...held] });
      held = [];
    }
    return words;
  }
}
