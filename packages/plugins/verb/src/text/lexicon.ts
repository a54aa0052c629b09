// The lists that a verb model numbers: the tokens and n-grams that it reads, and the verbs that it predicts.

import { type Model, ModelError, messageOf, modelFile } from '@foreword/core';
import { Counter, type Token, Vocabulary } from '@foreword/text';
import { Ngrams } from './ngrams.ts';

const TOKENS_FILE = 'tokens.json';
const VERBS_FILE = 'verbs.json';
const NGRAMS_FILE = 'ngrams.bin';

const ENDING_MARK = '…';
const ENDING_LENGTH = 3;
/** Shorter tails match by chance more often than as the head of a compound. */
const MIN_HEAD_LENGTH = 5;
const MAX_HEAD_LENGTH = 32;

function endingOf(word: string): string {
  return ENDING_MARK + word.slice(-ENDING_LENGTH);
}

/** A word that is not known reads as the longest known word that it ends in (a compound's head), or as its ending. */
function backedOffId(vocabulary: Vocabulary, word: string): number {
  let id = vocabulary.id(word);
  for (let length = Math.min(word.length - 2, MAX_HEAD_LENGTH); id === Vocabulary.UNKNOWN; length--) {
    if (length < MIN_HEAD_LENGTH) return vocabulary.id(endingOf(word));
    id = vocabulary.id(word.slice(-length));
  }
  return id;
}

/** The most frequent keys, and the `endings` most frequent endings of the words that this leaves unknown. */
export function chooseTokens(
  counts: ReadonlyMap<string, number>,
  { vocabularySize, minCount, endings }: { vocabularySize: number; minCount: number; endings: number },
): Vocabulary {
  const words = Vocabulary.fromCounts(counts, { maxSize: Math.max(2, vocabularySize - endings), minCount });
  if (endings === 0) return words;
  const endingCounts = new Counter();
  for (const [word, count] of counts) {
    if (backedOffId(words, word) === Vocabulary.UNKNOWN) endingCounts.add(endingOf(word), count);
  }
  const kept = Vocabulary.fromCounts(endingCounts, { maxSize: endings + 1, minCount }).keys;
  return Vocabulary.fromCounts([...words.keys, ...kept].map((key) => [key, counts.get(key) ?? endingCounts.get(key)!]));
}

function storedVocabulary(model: Model, name: string): Vocabulary {
  const bytes = modelFile(model, name);
  try {
    return Vocabulary.fromBytes(bytes);
  } catch (cause) {
    throw new ModelError(`The model's ${name} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** The classes are the verbs, most frequent in training first, then any particles, then `other`, then `none`. */
export class Lexicon {
  readonly tokens: Vocabulary;
  readonly ngrams: Ngrams | undefined;
  readonly #verbs: Vocabulary;
  readonly #backsOff: boolean;

  constructor(tokens: Vocabulary, verbs: Vocabulary, { endings }: { endings: number }, ngrams?: Ngrams) {
    this.ngrams = ngrams;
    this.#backsOff = endings > 0;
    this.tokens = tokens;
    this.#verbs = verbs;
  }

  static fromModel(model: Model, settings: { endings: number }): Lexicon {
    const ngrams = model.files.get(NGRAMS_FILE);
    const [tokens, verbs] = [storedVocabulary(model, TOKENS_FILE), storedVocabulary(model, VERBS_FILE)];
    return new Lexicon(tokens, verbs, settings, ngrams && Ngrams.fromBytes(ngrams));
  }

  encode(tokens: readonly Pick<Token, 'key'>[]): number[] {
    return this.#backsOff ? tokens.map(({ key }) => backedOffId(this.tokens, key)) : this.tokens.encode(tokens);
  }

  get verbs(): readonly string[] {
    return this.#verbs.keys;
  }

  get other(): number {
    return this.verbs.length;
  }

  get none(): number {
    return this.verbs.length + 1;
  }

  get sizes(): { tokens: number; classes: number } {
    return { tokens: this.tokens.size, classes: this.verbs.length + 2 };
  }

  classOf(verb: string | undefined): number {
    if (verb === undefined) return this.none;
    const id = this.#verbs.id(verb);
    return id === Vocabulary.UNKNOWN ? this.other : id - 1;
  }

  toFiles(): Map<string, Uint8Array> {
    const files = new Map<string, Uint8Array>([
      [TOKENS_FILE, this.tokens.toBytes()],
      [VERBS_FILE, this.#verbs.toBytes()],
    ]);
    return this.ngrams ? files.set(NGRAMS_FILE, this.ngrams.toBytes()) : files;
  }
}
