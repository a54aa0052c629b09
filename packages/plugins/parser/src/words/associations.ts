// Counts of which head words follow which dependents, such as 開く after 幕府を. They know far more pairs than a small
// network can, and cost one pass over a corpus.

import { ModelError, parseModelJson } from '@foreword/core';
import { Counter } from '@foreword/text';
import type { Phrase } from '../text/phrases.ts';

export interface Followers {
  /** Of all that were counted, including those that were dropped later. */
  total: number;
  counts: Map<string, number>;
}

const MAX_FOLLOWERS = 24;
/** Past this many pairs in memory, the weaker half goes. */
const MAX_PAIRS = 6_000_000;

/** Far above what `MAX_PAIRS` can take. */
const MAX_UNPACKED_MEBIBYTES = 256;

/** `key total word count word count …`, for one dependent. Keys and words hold no spaces. */
const ROW = /^[^ ]* [1-9]\d*(?: [^ ]* [1-9]\d*)*$/;
const isRow = (row: unknown) => typeof row === 'string' && ROW.test(row);

const keyOf = ({ headWord, marker }: Phrase) => headWord + marker;

/** Without `Response`, which Node takes longer to load than to do this. */
async function piped(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array> {
  const reader = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream().pipeThrough(through).getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_UNPACKED_MEBIBYTES * 2 ** 20) {
      await reader.cancel();
      throw new ModelError(`The associations take more than the limit of ${MAX_UNPACKED_MEBIBYTES} MiB.`);
    }
    parts.push(next.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

function readRow(row: string): [key: string, Followers] {
  const [key, total, ...rest] = row.split(' ');
  const counts = new Map<string, number>();
  for (let at = 0; at < rest.length; at += 2) counts.set(rest[at]!, Number(rest[at + 1]));
  return [key!, { total: Number(total), counts }];
}

export class Associations {
  /** A stored table stays as sorted rows until it is changed, since a prediction needs only a few of them. */
  #rows: string[] = [];
  readonly #followers = new Map<string, Followers>();
  #pairs = 0;

  of(dependent: Phrase): Followers | undefined {
    const key = keyOf(dependent);
    const start = `${key} `;
    let low = 0;
    for (let high = this.#rows.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.#rows[middle]! < start) low = middle + 1;
      else high = middle;
    }
    return this.#rows[low]?.startsWith(start) ? readRow(this.#rows[low]!)[1] : this.#followers.get(key);
  }

  /** Counts the arcs of a sentence. */
  add(phrases: readonly Phrase[], heads: readonly number[]): void {
    this.#readRows();
    for (const [chunk, dependent] of phrases.entries()) {
      const head = phrases[heads[chunk]!];
      if (!head || heads[chunk]! <= chunk) continue;
      const followers = this.of(dependent) ?? { total: 0, counts: new Map() };
      const count = followers.counts.get(head.headWord) ?? 0;
      this.#followers.set(keyOf(dependent), followers);
      followers.total++;
      followers.counts.set(head.headWord, count + 1);
      if (count === 0) this.#pairs++;
    }
    if (this.#pairs > MAX_PAIRS) this.prune(MAX_PAIRS / 2);
  }

  /** Keeps the pairs that are most frequent, and among equals those of the more frequent head words. */
  prune(most: number): void {
    this.#readRows();
    const frequency = new Counter();
    const pairs = [...this.#followers.values()].flatMap((followers) => {
      const ranked = [...followers.counts].sort((a, b) => b[1] - a[1]);
      for (const [word, count] of ranked) frequency.add(word, count);
      followers.counts = new Map();
      return ranked.slice(0, MAX_FOLLOWERS).map(([word, count]) => ({ followers, word, count, worth: 0 }));
    });
    for (const pair of pairs) pair.worth = pair.count - 1 / Math.log(2 + frequency.get(pair.word)!);
    const kept = pairs.sort((a, b) => b.worth - a.worth).slice(0, most);
    for (const { followers, word, count } of kept) followers.counts.set(word, count);
    for (const [key, { counts }] of this.#followers) if (counts.size === 0) this.#followers.delete(key);
    this.#pairs = kept.length;
  }

  /** A gzipped JSON list of rows. */
  toBytes(): Promise<Uint8Array> {
    this.#readRows();
    const rows = [...this.#followers].map(([key, { total, counts }]) => [key, total, ...[...counts].flat()].join(' '));
    return piped(new TextEncoder().encode(JSON.stringify(rows.sort())), new CompressionStream('gzip'));
  }

  static async fromBytes(bytes: Uint8Array, name: string): Promise<Associations> {
    const json = await piped(bytes, new DecompressionStream('gzip')).catch((cause) => {
      throw cause instanceof ModelError ? cause : new ModelError(`${name} is not gzip data.`, { cause });
    });
    const rows = parseModelJson(json, name);
    if (!Array.isArray(rows) || !rows.every(isRow)) throw new ModelError(`${name} is not a list of words and counts.`);
    const associations = new Associations();
    associations.#rows = rows.sort();
    return associations;
  }

  #readRows(): void {
    for (const [key, followers] of this.#rows.splice(0).map(readRow)) {
      this.#followers.set(key, followers);
      this.#pairs += followers.counts.size;
    }
  }
}
