// The runs of tokens that a network has embeddings for. They give it at once what the regression's features know.

import { ModelError } from '@foreword/core';
import { Vocabulary } from '@foreword/text';

/** Only tokens with lower ids, which are the frequent ones, are part of n-grams. So a key fits 32 bits. */
const TOKENS = 2 ** 14;
export const MAX_NGRAMS = 200_000;
const MAX_ORDER = 4;
const MIN_COUNT = 5;
const NONE = -1;

/** An n-gram is its start and its last token. A start is a token's id, or `TOKENS` more than a shorter n-gram's. */
function keyOf(start: number, token: number): number {
  return start === NONE || startOf(token) === NONE ? NONE : start * TOKENS + token;
}

const startOf = (token: number) => (token === Vocabulary.UNKNOWN || token >= TOKENS ? NONE : token);

export class Ngrams {
  readonly #ids: ReadonlyMap<number, number>;

  private constructor(keys: readonly number[]) {
    this.#ids = new Map(keys.map((key, id) => [key, id]));
  }

  /** The `most` that are most frequent. */
  static count(sentences: readonly ArrayLike<number>[], most: number): Ngrams {
    let known = new Ngrams([]);
    // Each round counts what is one token longer than something known. No n-gram is more frequent than its start.
    for (let order = 2; order <= MAX_ORDER; order++) {
      const counts = new Map<number, number>();
      for (const ids of sentences) known.#scan(ids, 0, (key) => counts.set(key, (counts.get(key) ?? 0) + 1));
      const frequent = [...counts].filter(([, count]) => count >= MIN_COUNT).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
      known = known.#renumbered(frequent.slice(0, most).map(([key]) => key));
    }
    return known;
  }

  static fromBytes(bytes: Uint8Array): Ngrams {
    if (bytes.length % 4 !== 0) throw new ModelError("The model's list of n-grams is cut short.");
    return new Ngrams([...new Uint32Array(Uint8Array.from(bytes).buffer)]);
  }

  get size(): number {
    return this.#ids.size;
  }

  /** Calls `visit` for each known n-gram whose last token is at `from` or later. */
  find(ids: ArrayLike<number>, from: number, visit: (ngram: number, last: number) => void): void {
    this.#scan(ids, Math.max(0, from - MAX_ORDER + 1), (key, last) => {
      const id = this.#ids.get(key);
      if (id !== undefined && last >= from) visit(id, last);
    });
  }

  toBytes(): Uint8Array {
    return new Uint8Array(Uint32Array.from(this.#ids.keys()).buffer);
  }

  /** Visits each run of tokens from `from` on whose start is a token or a known n-gram. */
  #scan(ids: ArrayLike<number>, from: number, visit: (key: number, last: number) => void): void {
    for (let first = from; first < ids.length; first++) {
      let start = startOf(ids[first]!);
      for (let last = first + 1; last < Math.min(first + MAX_ORDER, ids.length); last++) {
        const key = keyOf(start, ids[last]!);
        if (key === NONE) break;
        visit(key, last);
        const id = this.#ids.get(key);
        start = id === undefined ? NONE : TOKENS + id;
      }
    }
  }

  /** From keys that name their starts by this list's ids. One whose start is not among them is left out. */
  #renumbered(keys: readonly number[]): Ngrams {
    const starts = new Map<number, number>();
    const kept: number[] = [];
    for (const key of keys) {
      const old = Math.floor(key / TOKENS);
      const start = old < TOKENS ? old : starts.get(old);
      if (start === undefined) continue;
      if (this.#ids.has(key)) starts.set(TOKENS + this.#ids.get(key)!, TOKENS + kept.length);
      kept.push(keyOf(start, key % TOKENS));
    }
    return new Ngrams(kept);
  }
}
