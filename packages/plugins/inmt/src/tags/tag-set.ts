// A tagged model's tags, and the words that they belong to.

import type { Subwords } from '@foreword/text';

/** Interleaved tags have the last ids of the target vocabulary. Those of heads count from 0. */
export class TagSet {
  readonly names: readonly string[];
  readonly ids: number[];
  readonly #firstId: number;
  readonly #idOf: Map<string, number>;

  constructor(names: readonly string[], firstId: number) {
    this.names = names;
    this.#firstId = firstId;
    this.#idOf = new Map(names.map((name, i) => [name, this.#firstId + i]));
    this.ids = [...this.#idOf.values()];
  }

  idOf(name: string): number | undefined {
    return this.#idOf.get(name);
  }

  nameOf(id: number): string {
    return this.names[id - this.#firstId] ?? '';
  }
}

/** Tag, subword, tag, subword, …, end. `tokens` end with the end id, which has no tag. */
export function interleave(tokens: readonly number[], tags: readonly number[]): number[] {
  return tokens.flatMap((token, i) => (i < tags.length ? [tags[i]!, token] : token));
}

/** Where the word that starts at `start` ends. A word is a run of letters and digits, or else one subword. */
export function wordEnd(subwords: Subwords, tokens: readonly number[], start: number): number {
  const goesOn = (before: string, next: string) =>
    before === ' ' ? /^\S/.test(next) : /[\p{L}\p{M}\p{Nd}]$/u.test(before) && /^[\p{L}\p{M}\p{Nd}]/u.test(next);
  let end = start + 1;
  while (end < tokens.length && goesOn(subwords.surface(tokens[end - 1]!), subwords.surface(tokens[end]!))) end++;
  return end;
}

export function wordRanges(subwords: Subwords, tokens: readonly number[]): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  for (let start = 0; start < tokens.length; start = ranges.at(-1)![1]) {
    ranges.push([start, wordEnd(subwords, tokens, start)]);
  }
  return ranges;
}
