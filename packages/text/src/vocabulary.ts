// Numbers token keys for a model's tables, and stores that numbering as a file.

export interface VocabularyLimits {
  /** The most ids, the unknown one included. */
  maxSize?: number;
  /** Keys seen less often than this stay unknown. */
  minCount?: number;
}

/** Id 0 stands for every unknown key. It has no spelling, so no text can be mistaken for it. */
export class Vocabulary {
  static readonly UNKNOWN = 0;

  /** The known keys: `keys[i]` has id `i + 1`. */
  readonly keys: readonly string[];
  readonly #ids: Map<string, number>;

  constructor(keys: readonly string[]) {
    this.keys = keys;
    this.#ids = new Map(keys.map((key, index) => [key, index + 1]));
    if (this.#ids.size !== keys.length) throw new Error('A vocabulary lists the same key twice.');
  }

  /** Most frequent first. Ties go in code-unit order, so the order of a corpus does not matter. */
  static fromCounts(
    counts: Iterable<readonly [string, number]>,
    { maxSize = Number.POSITIVE_INFINITY, minCount = 1 }: VocabularyLimits = {},
  ): Vocabulary {
    const ranked = [...counts]
      .filter(([, count]) => count >= minCount)
      .sort(([keyA, countA], [keyB, countB]) => countB - countA || (keyA < keyB ? -1 : 1));
    return new Vocabulary(ranked.slice(0, Math.max(0, maxSize - 1)).map(([key]) => key));
  }

  /** Reads what `toBytes` wrote. */
  static fromBytes(bytes: Uint8Array): Vocabulary {
    const keys: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    if (!Array.isArray(keys) || !keys.every((key) => typeof key === 'string')) {
      throw new Error('A vocabulary file must hold a JSON array of strings.');
    }
    return new Vocabulary(keys);
  }

  /** The number of ids, the unknown one included: the rows that an embedding table needs. */
  get size(): number {
    return this.keys.length + 1;
  }

  id(key: string): number {
    return this.#ids.get(key) ?? Vocabulary.UNKNOWN;
  }

  /** Undefined for the unknown id. */
  key(id: number): string | undefined {
    return this.keys[id - 1];
  }

  encode(tokens: readonly { key: string }[]): number[] {
    return tokens.map((token) => this.id(token.key));
  }

  /** The keys as a JSON array, in UTF-8. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return new TextEncoder().encode(JSON.stringify(this.keys));
  }
}
