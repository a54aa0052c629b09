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
