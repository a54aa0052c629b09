// Cuts text into the most probable sequence of pieces, by SentencePiece's Viterbi search.

import { type Cut, type Segmenter, type SubwordModel, widthAt } from './model.ts';
import { Trie } from './trie.ts';

const UNKNOWN_PENALTY = 10;
/** Above any log probability, so that a symbol beats the pieces that it could be cut into. */
const SYMBOL_BONUS_PER_BYTE = 0.1;

export function unigramSegmenter({ pieces, symbols }: SubwordModel, pieceScores: Float32Array): Segmenter {
  const trie = new Trie(pieces);
  const isSymbol = new Set(symbols);
  const scores = pieceScores.map((score, piece) =>
    isSymbol.has(pieces[piece]!) ? SYMBOL_BONUS_PER_BYTE * (new TextEncoder().encode(pieces[piece]).length - 1) : score,
  );
  const unknownScore = Math.fround(scores.reduce((least, score) => Math.min(least, score), 0) - UNKNOWN_PENALTY);

  return (text) => {
    // Sums are rounded to f32 along the whole line, as SentencePiece's are: that decides between equal cuts.
    const best = new Array<number>(text.length + 1).fill(Number.NEGATIVE_INFINITY);
    const lastPiece = new Array<number>(text.length + 1).fill(-1);
    const lastStart = new Array<number>(text.length + 1).fill(0);
    const offer = (start: number, end: number, piece: number, score: number) => {
      const total = Math.fround(best[start]! + score);
      if (total <= best[end]!) return;
      best[end] = total;
      lastPiece[end] = piece;
      lastStart[end] = start;
    };
    best[0] = 0;
    for (let start = 0; start < text.length; ) {
      const afterCharacter = start + widthAt(text, start);
      let covered = false;
      for (let node = Trie.ROOT, end = start; end < text.length; ) {
        node = trie.next(node, text.charCodeAt(end++));
        if (node === 0) break;
        const piece = trie.value(node);
        if (piece < 0) continue;
        offer(start, end, piece, scores[piece]!);
        covered ||= end === afterCharacter;
      }
      if (!covered) offer(start, afterCharacter, -1, unknownScore);
      start = afterCharacter;
    }
    const cuts: Cut[] = [];
    for (let end = text.length; end > 0; end = lastStart[end]!) cuts.push({ end, piece: lastPiece[end]! });
    return cuts.reverse();
  };
}
