// Beam search over many graphs at once. A stack holds the hypotheses that cover the same number of slots.
// Each step sends the expansions of one stack of every line to the GPU, and files the results in later stacks.

import type { Arc, GraphNode } from './graph.ts';
import { Batch, RESULT_WORDS, type Scorer, type States } from './scorer.ts';

export interface Hypothesis extends States {
  node: GraphNode;
  score: number;
  /** The score with the node's estimate of the future. */
  rank: number;
  /** How it was reached. The first hypothesis has no `previous`, and the other fields mean nothing there. */
  previous: Hypothesis | undefined;
  arc: Arc;
  entry: number;
  tupleLm: number;
  targetLm: number;
  posLm: number;
  /** On a hypothesis that survived: itself and then the worse ones that were recombined with it. */
  incoming: Hypothesis[] | undefined;
}

/** The surviving hypotheses, each after all that lead to it. The last is the only one that covers the line. */
export type WordGraph = Hypothesis[];

export interface Pruning {
  /** The most hypotheses in a stack. */
  beam: number;
  /** How far below the best of its stack a hypothesis may rank. */
  threshold: number;
}

/** Bounds the memory of one dispatch. */
const MAX_BATCH = 2 ** 17;

class Stack {
  /** What ranks below this cannot survive. */
  floor = Number.NEGATIVE_INFINITY;
  readonly #candidates: Hypothesis[] = [];
  #crowded: number;
  readonly #pruning: Pruning;

  constructor(pruning: Pruning) {
    this.#pruning = pruning;
    this.#crowded = 3 * pruning.beam;
  }

  add(hypothesis: Hypothesis): void {
    this.floor = Math.max(this.floor, hypothesis.rank - this.#pruning.threshold);
    if (this.#candidates.push(hypothesis) < this.#crowded) return;
    this.#prune(false);
    this.#crowded = this.#candidates.length + 3 * this.#pruning.beam;
  }

  /** The survivors, best first. */
  settle(): Hypothesis[] {
    return this.#prune(true);
  }

  #prune(recombine: boolean): Hypothesis[] {
    const candidates = this.#candidates.sort((a, b) => b.rank - a.rank);
    const survivors: Hypothesis[] = [];
    let kept = 0;
    for (; kept < candidates.length && survivors.length < this.#pruning.beam; kept++) {
      const candidate = candidates[kept]!;
      if (candidate.rank < this.floor) break;
      let at = 0;
      while (at < survivors.length && !canRecombine(survivors[at]!, candidate)) at++;
      if (at === survivors.length) survivors.push(candidate);
      if (!recombine) continue;
      survivors[at]!.incoming ??= [];
      survivors[at]!.incoming!.push(candidate);
    }
    if (survivors.length === this.#pruning.beam) this.floor = survivors.at(-1)!.rank;
    candidates.length = kept;
    return survivors;
  }
}

function canRecombine(a: Hypothesis, b: Hypothesis): boolean {
  return a.tupleState === b.tupleState && a.wordState === b.wordState && a.node === b.node && a.tagState === b.tagState;
}

/** The first `count` choices of an arc, waiting for their scores. */
interface Waiting {
  previous: Hypothesis;
  arc: Arc;
  count: number;
  stack: Stack;
}

function fileResults(waiting: readonly Waiting[], integers: Uint32Array): void {
  const floats = new Float32Array(integers.buffer);
  let at = 0;
  for (const { previous, arc, count, stack } of waiting) {
    for (let choice = 0; choice < count; choice++, at += RESULT_WORDS) {
      const score = floats[at + 3]!;
      const rank = score + arc.to.future;
      if (rank < stack.floor) continue;
      stack.add({
        node: arc.to,
        score,
        rank,
        previous,
        arc,
        entry: arc.choices.entries[choice]!,
        tupleState: integers[at]!,
        wordState: integers[at + 1]!,
        tagState: integers[at + 2]!,
        tupleLm: floats[at + 4]!,
        targetLm: floats[at + 5]!,
        posLm: floats[at + 6]!,
        incoming: undefined,
      });
    }
  }
}

/** What an arc's choices would rank, but for their own estimates. */
const estimateVia = (hypothesis: Hypothesis, arc: Arc) => hypothesis.score + arc.bias + arc.to.future;

function bestEstimate(hypotheses: readonly Hypothesis[]): number {
  let best = Number.NEGATIVE_INFINITY;
  for (const hypothesis of hypotheses) {
    for (const arc of hypothesis.node.arcs())
      best = Math.max(best, estimateVia(hypothesis, arc) + arc.choices.estimates[0]!);
  }
  return best;
}

export interface SearchRequest {
  start: GraphNode;
  slots: number;
}

export async function search(
  scorer: Scorer,
  requests: readonly SearchRequest[],
  { weights, signal, ...pruning }: Pruning & { weights: Float64Array; signal?: AbortSignal | undefined },
): Promise<WordGraph[]> {
  const lines = requests.map(({ start, slots }) => {
    const stacks = Array.from({ length: slots + 1 }, () => new Stack(pruning));
    stacks[0]!.add({ ...scorer.start, node: start, score: 0, rank: start.future } as Hypothesis);
    return { stacks, graph: [] as WordGraph };
  });
  const batch = new Batch();
  const waiting: Waiting[] = [];
  async function flush(): Promise<void> {
    if (batch.size > 0) fileResults(waiting.splice(0), await scorer.score(batch, weights));
    signal?.throwIfAborted();
  }
  /** Choices that are expected to fall past the threshold are not even scored. */
  function expand(previous: Hypothesis, stacks: Stack[], floor: number): void {
    batch.addHypothesis(previous, previous.score);
    for (const arc of previous.node.arcs()) {
      const { entries, scores, estimates } = arc.choices;
      const needed = floor - estimateVia(previous, arc);
      let count = 0;
      while (count < entries.length && estimates[count]! >= needed) count++;
      if (count === 0) continue;
      batch.addExpansions(entries, scores, count, arc.bias);
      waiting.push({ previous, arc, count, stack: stacks[arc.to.covered]! });
    }
  }

  for (let covered = 0; lines.some(({ stacks }) => covered < stacks.length); covered++) {
    for (const { stacks, graph } of lines) {
      const survivors = stacks[covered]?.settle() ?? [];
      graph.push(...survivors);
      if (covered >= stacks.length - 1) continue;
      const floor = bestEstimate(survivors) - pruning.threshold;
      for (const hypothesis of survivors) {
        expand(hypothesis, stacks, floor);
        if (batch.size >= MAX_BATCH) await flush();
      }
    }
    await flush();
  }
  return lines.map(({ graph }) => graph);
}
