// Small pieces for streams of lines.

import type { LineSource } from './parallel.ts';

/** Lines in memory, as a corpus. */
export function lineSource(name: string, lines: readonly string[]): LineSource {
  return {
    name,
    async *[Symbol.asyncIterator]() {
      yield* lines;
    },
  };
}

/** The last group may be smaller, and none is empty. */
export async function* groupsOf<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  size: number,
): AsyncGenerator<Item[]> {
  let group: Item[] = [];
  for await (const item of items) {
    if (group.push(item) < size) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
}

/** By default it escapes the separators that JSON allows but some line readers split at. */
export function jsonLine(value: unknown, escaped = /[\u0085\u2028\u2029]/g): string {
  return JSON.stringify(value).replace(escaped, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
