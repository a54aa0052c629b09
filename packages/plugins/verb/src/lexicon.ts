// The two lists that a verb model numbers: the tokens that it reads and the verbs that it predicts.

import { type Model, ModelError, messageOf } from '@foreword/core';
import { Vocabulary } from '@foreword/text';

const TOKENS_FILE = 'tokens.json';
const VERBS_FILE = 'verbs.json';

function storedVocabulary({ files }: Model, name: string): Vocabulary {
  const bytes = files.get(name);
  if (!bytes) throw new ModelError(`The model has no ${name}.`);
  try {
    return Vocabulary.fromBytes(bytes);
  } catch (cause) {
    throw new ModelError(`The model's ${name} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** The classes are the verbs, most frequent in training first, then `other`, then `none`. */
export class Lexicon {
  readonly tokens: Vocabulary;
  readonly #verbs: Vocabulary;

  constructor(tokens: Vocabulary, verbs: Vocabulary) {
    this.tokens = tokens;
    this.#verbs = verbs;
  }

  static fromModel(model: Model): Lexicon {
    return new Lexicon(storedVocabulary(model, TOKENS_FILE), storedVocabulary(model, VERBS_FILE));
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
    return new Map([
      [TOKENS_FILE, this.tokens.toBytes()],
      [VERBS_FILE, this.#verbs.toBytes()],
    ]);
  }
}
