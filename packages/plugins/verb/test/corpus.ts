// A corpus held in memory.

import type { Corpus } from '@foreword/core';

export function corpusOf(lines: readonly string[]): Corpus {
  return {
    name: 'sample.txt',
    async *[Symbol.asyncIterator]() {
      yield* lines;
    },
  };
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
