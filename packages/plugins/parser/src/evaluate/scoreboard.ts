// The paper's metrics for prefixes, and the usual ones for whole sentences, from gold and predicted structures.

import type { Metrics } from '@foreword/core';
import { type Bunsetsu, characters } from '@foreword/text';
import { dependentsToCome } from '../decode.ts';
import { headsOfPrefix } from '../text/treebank.ts';
import { percent, Tally, TOPS } from './tally.ts';

/** The most chunks that are right when the gold heads to come are paired, in order, with the predicted ones. */
function bestPairing(gold: readonly number[], heads: readonly number[]): number {
  const found = dependentsToCome(heads);
  let best = new Array<number>(found.length + 1).fill(0);
  for (const wanted of dependentsToCome(gold)) {
    const next = [0];
    for (const [at, group] of found.entries()) {
      const shared = group.filter((chunk) => wanted.includes(chunk)).length;
      next.push(Math.max(next[at]!, best[at + 1]!, best[at]! + shared));
    }
    best = next;
  }
  return best.at(-1)!;
}

export class Scoreboard {
  readonly chunks = new Tally();
  readonly heads = new Tally();
  readonly endToEnd = new Tally();
  readonly seen = new Tally();
  readonly unseen = new Tally();
  readonly paired = new Tally();
  readonly open = new Tally();
  readonly words = TOPS.map(() => new Tally());
  readonly #arcs = { drawn: 0, revised: 0 };

  /** With the gold chunks. The last chunk has no head to find. */
  addSentence(gold: readonly number[], heads: readonly number[]): void {
    for (const [chunk, head] of gold.slice(0, -1).entries()) this.heads.add(heads[chunk] === head, true, true);
  }

  /** With the parser's own chunks. Each is named by its span, and an arc is right if both its chunks are. */
  addRawSentence(gold: { spans: string[]; heads: readonly number[] }, own: typeof gold): void {
    const arcsOf = ({ spans, heads }: typeof gold) =>
      spans.slice(0, -1).map((span, at) => `${span}>${spans[heads[at]!]}`);
    const compare = (tally: Tally, wanted: string[], found: string[]) =>
      tally.add(found.filter((item) => wanted.includes(item)).length, wanted.length, found.length);
    compare(this.chunks, gold.spans, own.spans);
    compare(this.endToEnd, arcsOf(gold), arcsOf(own));
  }

  /** `gold` is the whole sentence. `words` has the ranked words of each head to come. */
  addPrefix(
    gold: { heads: readonly number[]; headWords: readonly string[] },
    heads: readonly number[],
    words: string[][],
  ): void {
    const count = heads.length;
    const right = headsOfPrefix(gold.heads, count);
    this.paired.add(bestPairing(right, heads), 0, 0);
    for (const [chunk, wanted] of right.entries()) {
      const head = heads[chunk]!;
      const [isOpen, seemsOpen] = [wanted >= count, head >= count];
      this.seen.add(!isOpen && head === wanted, !isOpen, !seemsOpen);
      this.unseen.add(isOpen && head === wanted, isOpen, seemsOpen);
      this.paired.add(0, isOpen, seemsOpen);
      this.open.add(isOpen && seemsOpen, isOpen, seemsOpen);
      const rank = isOpen && seemsOpen ? words[head - count]!.indexOf(gold.headWords[gold.heads[chunk]!]!) : -1;
      for (const [index, top] of TOPS.entries()) this.words[index]!.add(rank >= 0 && rank < top, isOpen, seemsOpen);
    }
  }

  /**
   * `history` has the heads after each chunk. A chunk's arc is revised if it ever points at a heard chunk and later
   * elsewhere, or at a head to come and later at a chunk that had been heard by then.
   */
  addHistory(history: readonly (readonly number[])[]): void {
    for (let chunk = 0; chunk < history.length - 1; chunk++) {
      const isRevised = history.slice(chunk, -1).some((before, step) => {
        const [was, is] = [before[chunk]!, history[chunk + step + 1]![chunk]!];
        return was < before.length ? is !== was : is < before.length;
      });
      this.#arcs.drawn++;
      this.#arcs.revised += Number(isRevised);
    }
  }

  metrics(): Metrics {
    return {
      ...this.chunks.metrics('chunk'),
      head_accuracy: this.heads.f1,
      end_to_end_f1: this.endToEnd.f1,
      ...this.seen.metrics('seen'),
      ...this.unseen.metrics('unseen'),
      unseen_paired_f1: this.paired.f1,
      open_f1: this.open.f1,
      ...Object.assign({}, ...this.words.map((tally, index) => tally.metrics('word', `_top${TOPS[index]}`))),
      revised_arcs: percent(this.#arcs.revised, this.#arcs.drawn),
    };
  }
}

/** Scores any system's trees of the gold sentences' text. Which chunk has a space does not matter. */
export function compareTrees(gold: readonly Bunsetsu[][], found: readonly Bunsetsu[][]): Metrics {
  function spanned(chunks: readonly Bunsetsu[]) {
    let end = 0;
    const spans = chunks.map(({ text }) => {
      const start = end;
      end += characters(text).length;
      return `${start}-${end}`;
    });
    return { spans, heads: chunks.map(({ head }) => head) };
  }
  const board = new Scoreboard();
  for (const [index, tree] of gold.entries()) board.addRawSentence(spanned(tree), spanned(found[index] ?? []));
  return { chunk_f1: board.chunks.f1, end_to_end_f1: board.endToEnd.f1 };
}
