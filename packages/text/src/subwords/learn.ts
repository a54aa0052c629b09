// Learns a byte-pair encoding from a corpus: counts its words in one pass, then merges pairs in them.

import { Counter } from '../counter.ts';
import { detached } from './bpe.ts';
import { learnMerges } from './merges.ts';
import { SPACE_MARK } from './model.ts';
import { createNormaliser } from './normalise.ts';
import { Subwords } from './subwords.ts';

export interface LearnOptions {
  /** The most ids in all: control ids, characters and merges. A small corpus gives fewer. */
  size: number;
  /** Control ids to keep for the caller, numbered from 3, after padding (0), the end (1) and unknown (2). */
  reserved?: number;
  /** Strings that always stay one piece, such as placeholders. */
  symbols?: readonly string[];
  /** The share of the corpus's characters that get ids; the rarest stay unknown. */
  coverage?: number;
  signal?: AbortSignal;
}

/** No merge crosses these: a run of letters, one digit (so that any number can be copied), or a run of other signs. */
const WORD = /▁?(?:[\p{L}\p{M}\u200c\u200d]{1,32}|\p{N}|[^▁\p{L}\p{M}\p{N}]{1,8})/gu;
/** Past this many different words the rarest are forgotten, which bounds memory for any corpus. */
const MAX_WORDS = 2_000_000;
const BUILT_IN_CONTROLS = 3;

export async function learnSubwords(
  lines: AsyncIterable<string> | Iterable<string>,
  { size, reserved = 0, symbols = [], coverage = 0.99999, signal }: LearnOptions,
): Promise<Subwords> {
  const spacing = { leadingSpace: true, collapseSpaces: true, symbols: [...symbols] };
  const controlIds = Array.from({ length: BUILT_IN_CONTROLS + reserved }, (_, id) => id);
  const room = size - controlIds.length - symbols.length;
  if (!(room >= 2)) throw new RangeError(`${size} subwords leave no room for characters.`);

  const normalise = createNormaliser(spacing);
  const counts = new Counter();
  for (const [written, count] of await countWrittenWords(lines, signal)) {
    const text = symbols.reduce((rest, symbol) => rest.replaceAll(symbol, SPACE_MARK), normalise(written).text);
    for (const word of text.match(WORD) ?? []) counts.add(word, count);
  }

  const alphabet = chooseAlphabet(counts, coverage).slice(0, room);
  const merged = learnMerges(counts, alphabet, room - alphabet.length);
  const pieces = [...new Set([...symbols, ...merged, ...alphabet])];
  return new Subwords({
    algorithm: 'bpe',
    ...spacing,
    pieces,
    controlIds,
    endId: 1,
    unknownId: 2,
    byteFallback: false,
  });
}

/** Splits only at spaces, so that the slow steps see each word once. */
async function countWrittenWords(lines: AsyncIterable<string> | Iterable<string>, signal?: AbortSignal) {
  const counts = new Map<string, { count: number }>();
  for await (const line of lines) {
    signal?.throwIfAborted();
    for (const word of line.split(' ')) {
      const entry = counts.get(word);
      if (entry) entry.count++;
      else counts.set(detached(word), { count: 1 });
    }
    if (counts.size <= MAX_WORDS) continue;
    for (let floor = 1; counts.size > MAX_WORDS / 2; floor *= 2) {
      for (const [word, { count }] of counts) if (count <= floor && counts.size > MAX_WORDS / 2) counts.delete(word);
    }
  }
  return Array.from(counts, ([word, { count }]) => [word, count] as const);
}

/** The space, then characters from the most frequent on. Those of ASCII are kept however rare. */
function chooseAlphabet(words: ReadonlyMap<string, number>, coverage: number): string[] {
  const counts = new Counter();
  let total = 0;
  for (const [word, count] of words) {
    for (const character of word.replace(SPACE_MARK, '')) {
      counts.add(character, count);
      total += count;
    }
  }
  const alphabet = [SPACE_MARK];
  let covered = 0;
  for (const [character, count] of [...counts].sort(
    ([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1),
  )) {
    if (covered < coverage * total || character <= '~') alphabet.push(character);
    covered += count;
  }
  return alphabet;
}
