// Makes pairs of short, tidy sentences more like speech: several in one breath, and as a recogniser writes them.

import type { Random } from '@foreword/core';
import { type SentencePair, writesSpaces } from '@foreword/text';
import { capitalised, usualSpelling } from '@foreword/translation';
import type { Specification } from '../settings.ts';
import { familiarityIn } from '../text/vocabulary.ts';

const WORD = /[\p{L}\p{M}]+/gu;
const FIRST_WORD = /^[\p{L}\p{M}]+/u;
const FULL_STOP = /(?<=[\p{L}\p{N}])[.。]$/u;
/** Not the last mark of the text, nor one inside a word or a number. */
const INNER_MARKS = /[,;:.!?](?= )|["„“”«»「」『』、]|[。！？](?!$)| [–—-](?= )/gu;

export class Speech {
  readonly #languages: Specification['languages'];
  readonly #spellers: ((word: string) => string)[];

  constructor({ languages, source, target, knownWords }: Specification) {
    this.#languages = languages;
    this.#spellers = [familiarityIn(source, knownWords), familiarityIn(target)].map(
      (familiarity, side) => (word) => usualSpelling(word.toLowerCase(), languages[side]!, familiarity),
    );
  }

  /** The two as one sentence, with a comma between them. Only a statement can come first. */
  joined(first: SentencePair, second: SentencePair): SentencePair | undefined {
    if (!first.every((side) => FULL_STOP.test(side))) return undefined;
    const join = (side: 0 | 1) =>
      first[side].replace(FULL_STOP, writesSpaces(this.#languages[side]) ? ', ' : '、') +
      second[side].replace(FIRST_WORD, this.#spellers[side]!);
    return [join(0), join(1)];
  }

  /** The source loses its punctuation, and its case is guessed as the translation layer guesses it for lower case. */
  spoken([source, target]: SentencePair, random: Random): SentencePair {
    const stop = writesSpaces(this.#languages[0]) ? '.' : '。';
    const bare = source.replace(INNER_MARKS, '').replace(random.float() < 0.5 ? /[!！]$/ : /[!！?？]$/, stop);
    const recased = writesSpaces(this.#languages[0]) ? capitalised(bare.replace(WORD, this.#spellers[0]!)) : bare;
    return [recased || source, target];
  }
}
