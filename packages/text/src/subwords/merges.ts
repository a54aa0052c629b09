// The merging step of byte-pair encoding. A merge touches only the words that hold its pair.

import { Heap } from './heap.ts';

/** A pair seen once says nothing about other text. */
const MIN_COUNT = 2;
const UNKNOWN = -1;

interface Pair {
  left: number;
  right: number;
  count: number;
  /** The words that have held it. */
  words: number[];
}

/** Up to `limit` new pieces, most frequent first. Ties go by the parts' order, so the corpus's order does not matter. */
export function learnMerges(
  wordCounts: ReadonlyMap<string, number>,
  alphabet: readonly string[],
  limit: number,
): string[] {
  const spellings = [...alphabet];
  const symbolOf = new Map(spellings.map((spelling, symbol) => [spelling, symbol]));
  const words = Array.from(wordCounts.keys(), (word) => Array.from(word, (letter) => symbolOf.get(letter) ?? UNKNOWN));
  const counts = [...wordCounts.values()];
  const pairs = new Map<number, Pair>();
  const grown = new Set<Pair>();
  const stride = alphabet.length + limit;

  function tally(left: number | undefined, right: number | undefined, word: number, sign: 1 | -1): void {
    if (left === undefined || right === undefined || left === UNKNOWN || right === UNKNOWN) return;
    let pair = pairs.get(left * stride + right);
    if (!pair) {
      pair = { left, right, count: 0, words: [] };
      pairs.set(left * stride + right, pair);
    }
    pair.count += sign * counts[word]!;
    if (sign < 0) return;
    if (pair.words.at(-1) !== word) pair.words.push(word);
    grown.add(pair);
  }

  function mergeIn(word: number, { left, right }: Pair, merged: number): void {
    const symbols = words[word]!;
    for (let at = 0; at < symbols.length - 1; at++) {
      if (symbols[at] !== left || symbols[at + 1] !== right) continue;
      const before = at > 0 ? symbols[at - 1] : undefined;
      tally(before, left, word, -1);
      tally(left, right, word, -1);
      tally(right, symbols[at + 2], word, -1);
      tally(before, merged, word, 1);
      tally(merged, symbols[at + 2], word, 1);
      symbols.splice(at, 2, merged);
    }
  }

  words.forEach((symbols, word) => {
    for (let at = 1; at < symbols.length; at++) tally(symbols[at - 1], symbols[at], word, 1);
  });
  // An entry holds the count that its pair had when queued. One that has fallen since is queued again.
  const queue = new Heap<{ pair: Pair; count: number }>(
    (a, b) => (b.count - a.count || a.pair.left - b.pair.left || a.pair.right - b.pair.right) < 0,
  );
  while (spellings.length < stride) {
    for (const pair of grown) if (pair.count >= MIN_COUNT) queue.push({ pair, count: pair.count });
    grown.clear();
    const best = queue.pop();
    if (!best) break;
    const { pair } = best;
    if (best.count !== pair.count) {
      grown.add(pair);
      continue;
    }
    const spelling = spellings[pair.left]! + spellings[pair.right]!;
    if (!symbolOf.has(spelling)) symbolOf.set(spelling, spellings.push(spelling) - 1);
    for (const word of pair.words.splice(0)) mergeIn(word, pair, symbolOf.get(spelling)!);
  }
  return spellings.slice(alphabet.length);
}
