// Counts of which head words follow which dependents, such as 開く after 幕府を. They know far more pairs than a small
// network can, and cost one pass over a corpus.

import { checkModelData, ModelError, parseModelJson } from '@foreword/core';
import { z } from 'zod';
import type { Phrase } from '../text/phrases.ts';

export interface Followers {
  /** Of all that were counted, including those that were dropped later. */
  total: number;
  counts: Map<string, number>;
}

const MAX_FOLLOWERS = 24;
/** Past this many pairs in memory, the weaker half goes. */
const MAX_PAIRS = 6_000_000;

const storedRows = z.array(z.string());

const keyOf = ({ headWord, marker }: Phrase) => headWord + marker;

async function piped(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array> {
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream().pipeThrough(through);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Associations {
  readonly #followers = new Map<string, Followers>();
  #pairs = 0;

  of(dependent: Phrase): Followers | undefined {
    return this.#followers.get(keyOf(dependent));
  }

  /** Counts the arcs of a sentence. */
  add(phrases: readonly Phrase[], heads: readonly number[]): void {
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
    const frequency = new Map<string, number>();
    const pairs = [...this.#followers.values()].flatMap((followers) => {
      const ranked = [...followers.counts].sort((a, b) => b[1] - a[1]);
      for (const [word, count] of ranked) frequency.set(word, (frequency.get(word) ?? 0) + count);
      followers.counts = new Map();
      return ranked.slice(0, MAX_FOLLOWERS).map(([word, count]) => ({ followers, word, count, worth: 0 }));
    });
    for (const pair of pairs) pair.worth = pair.count - 1 / Math.log(2 + frequency.get(pair.word)!);
    const kept = pairs.sort((a, b) => b.worth - a.worth).slice(0, most);
    for (const { followers, word, count } of kept) followers.counts.set(word, count);
    for (const [key, { counts }] of this.#followers) if (counts.size === 0) this.#followers.delete(key);
    this.#pairs = kept.length;
  }

  /** Gzipped JSON, with a row `key total word count word count …` for each dependent. Keys hold no spaces. */
  toBytes(): Promise<Uint8Array> {
    const rows = [...this.#followers].map(([key, { total, counts }]) => [key, total, ...[...counts].flat()].join(' '));
    return piped(new TextEncoder().encode(JSON.stringify(rows.sort())), new CompressionStream('gzip'));
  }

  static async fromBytes(bytes: Uint8Array, name: string): Promise<Associations> {
    const json = await piped(bytes, new DecompressionStream('gzip')).catch((cause) => {
      throw new ModelError(`${name} is not gzip data.`, { cause });
    });
    const associations = new Associations();
    for (const row of checkModelData(storedRows, parseModelJson(json, name), name)) {
      const [key, total, ...rest] = row.split(' ');
      const counts = new Map<string, number>();
      for (let at = 0; at < rest.length; at += 2) counts.set(rest[at]!, Number(rest[at + 1]));
      if (![Number(total), ...counts.values()].every((count) => count > 0)) {
        throw new ModelError(`${name} has a bad count for "${key}".`);
      }
      associations.#followers.set(key!, { total: Number(total), counts });
      associations.#pairs += counts.size;
    }
    return associations;
  }
}
