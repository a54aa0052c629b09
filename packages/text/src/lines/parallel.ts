// Reads line-aligned sources side by side.

import { UnreadableInputError } from './decode.ts';

/** Lines that can be read more than once, each time from the start. */
export interface LineSource extends AsyncIterable<string> {
  readonly name: string;
  /** The same text in pieces, line ends included, with no limit on a line. Exported XML is often all one line. */
  pieces?(): AsyncIterable<string>;
}

/**
 * Yields line n of every source together, empty lines included. It counts them all first, so that
 * sources of unequal length are refused before any work.
 */
export async function* parallelLines(sources: readonly LineSource[]): AsyncGenerator<string[]> {
  const counts = await Promise.all(sources.map(countLines));
  if (new Set(counts).size > 1) {
    const lengths = sources.map(({ name }, i) => `${name} has ${counts[i]}`).join(', ');
    throw new UnreadableInputError(`Parallel files need the same number of lines, but ${lengths}.`);
  }
  const readers = sources.map((source) => source[Symbol.asyncIterator]());
  try {
    for (let left = counts[0] ?? 0; left > 0; left--) {
      const row = await Promise.all(readers.map((reader) => reader.next()));
      if (row.some(({ done }) => done)) {
        throw new UnreadableInputError('A parallel file became shorter while it was being read.');
      }
      yield row.map(({ value }) => value);
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return?.()));
  }
}

async function countLines(source: LineSource): Promise<number> {
  let count = 0;
  for await (const _ of source) count += 1;
  return count;
}
