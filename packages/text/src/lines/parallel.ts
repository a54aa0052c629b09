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
 * sources of unequal length are refused before any work. Only blank lines at the end may be left over.
 */
export async function* parallelLines(sources: readonly LineSource[]): AsyncGenerator<string[]> {
  const counts = await Promise.all(sources.map(countLines));
  const shared = Math.min(...counts.map(({ all }) => all));
  if (counts.some(({ toLastText }) => toLastText > shared)) {
    const lengths = sources.map(({ name }, i) => `${name} has ${counts[i]!.all}`).join(', ');
    throw new UnreadableInputError(`Parallel files need the same number of lines, but ${lengths}.`);
  }
  const readers = sources.map((source) => source[Symbol.asyncIterator]());
  try {
    for (let left = sources.length > 0 ? shared : 0; left > 0; left--) {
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

async function countLines(source: LineSource): Promise<{ all: number; toLastText: number }> {
  let [all, toLastText, first] = [0, 0, ''];
  for await (const line of source) {
    if (++all === 1) first = line;
    if (/\S/.test(line)) toLastText = all;
  }
  // A file whose lines end in CR has been given a last LF, as by an editor.
  if (toLastText === 1 && /\r[^\r]*\r/.test(first)) {
    throw new UnreadableInputError(`${source.name} mixes CR and LF as line ends. Save it with LF or CRLF.`);
  }
  return { all, toLastText };
}
