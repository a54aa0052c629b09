// Small pieces for streams of lines.

import { decodeLineGroups, decodeText } from './decode.ts';
import type { LineSource } from './parallel.ts';

const CHUNK_BYTES = 2 ** 20;

/** Lines in memory, as a corpus. */
export function lineSource(name: string, lines: readonly string[]): LineSource {
  return {
    name,
    async *[Symbol.asyncIterator]() {
      yield* lines;
    },
  };
}

/** A file that a page was given, as a corpus. */
export function blobSource(name: string, blob: Blob, encoding?: string): LineSource {
  async function* chunks() {
    for (let start = 0; start < blob.size; start += CHUNK_BYTES) {
      yield new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer());
    }
  }
  return {
    name,
    pieces: () => decodeText(chunks(), { name, encoding }),
    async *[Symbol.asyncIterator]() {
      for await (const group of decodeLineGroups(chunks(), { name, encoding })) {
        for (const line of group) {
          if (typeof line !== 'string') throw line;
          yield line;
        }
      }
    },
  };
}

/** The text with its line ends, in pieces of any length. */
export async function* piecesOf(source: LineSource): AsyncGenerator<string> {
  if (source.pieces) yield* source.pieces();
  else for await (const line of source) yield `${line}\n`;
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
