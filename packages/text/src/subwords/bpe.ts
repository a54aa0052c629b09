// Cuts text by byte-pair encoding as SentencePiece does: neighbours that make the best piece merge first.

import { Heap } from './heap.ts';
import { type Cut, type Segmenter, SPACE_MARK, type SubwordModel, widthAt } from './model.ts';
import { Trie } from './trie.ts';

const MAX_CACHED_WORDS = 20_000;
const MAX_CACHED_LENGTH = 48;

interface Merge {
  score: number;
  start: number;
  middle: number;
  end: number;
}

export function bpeSegmenter({ pieces, symbols }: SubwordModel, scores: Float32Array): Segmenter {
  const indexOf = new Map(pieces.map((piece, index) => [piece, index]));
  const symbolTrie = new Trie(symbols);
  const isSymbol = new Set(symbols);

  function mergeAll(text: string): Cut[] {
    // Parts are named by where they start. One that was merged into its neighbour ends at -1.
    const endOf: number[] = [];
    const startBefore: number[] = [];
    const merges = new Heap<Merge>((a, b) => a.score > b.score || (a.score === b.score && a.start < b.start));
    const offer = (start: number | undefined, middle: number) => {
      const end = endOf[middle];
      if (start === undefined || end === undefined) return;
      const piece = indexOf.get(text.slice(start, end));
      if (piece === undefined || isSymbol.has(text.slice(start, middle)) || isSymbol.has(text.slice(middle, end)))
        return;
      merges.push({ score: scores[piece]!, start, middle, end });
    };
    for (let start = 0; start < text.length; start = endOf[start]!) {
      endOf[start] = start + (symbolTrie.longestAt(text, start) || widthAt(text, start));
      startBefore[endOf[start]!] = start;
      offer(startBefore[start], start);
    }
    for (let merge = merges.pop(); merge; merge = merges.pop()) {
      const { start, middle, end } = merge;
      if (endOf[start] !== middle || endOf[middle] !== end) continue;
      endOf[start] = end;
      endOf[middle] = -1;
      startBefore[end] = start;
      offer(startBefore[start], start);
      offer(start, end);
    }
    const cuts: Cut[] = [];
    for (let start = 0; start < text.length; start = endOf[start]!) {
      cuts.push({ end: endOf[start]!, piece: indexOf.get(text.slice(start, endOf[start])) ?? -1 });
    }
    return cuts;
  }

  if (pieces.some((piece) => piece.includes(SPACE_MARK, 1))) return mergeAll;

  // No piece spans two words, so each word is cut alone, and once.
  const cache = new Map<string, Cut[]>();
  return (text) => {
    const cuts: Cut[] = [];
    for (let start = 0; start < text.length; ) {
      const space = text.indexOf(SPACE_MARK, start + 1);
      const word = text.slice(start, space < 0 ? text.length : space);
      let wordCuts = cache.get(word);
      if (!wordCuts) {
        wordCuts = mergeAll(word);
        if (cache.size >= MAX_CACHED_WORDS) cache.clear();
        if (word.length <= MAX_CACHED_LENGTH) cache.set(detached(word), wordCuts);
      }
      for (const { end, piece } of wordCuts) cuts.push({ end: start + end, piece });
      start += word.length;
    }
    return cuts;
  };
}

/** A copy to keep. V8's slices hold on to the whole line that they were cut from. */
export function detached(slice: string): string {
  return Array.from(slice).join('');
}
