// The best paths through a word graph that differ in their words, found lazily (Huang and Chiang 2005).

import { PairTable } from '../data/pair-table.ts';
import { COPY_ENTRY, type TupleTable } from '../tuples/table.ts';
import type { Hypothesis, WordGraph } from './search.ts';

/** The hypotheses along one path, without the first. Each stands for the step that made it. */
export type Derivation = Hypothesis[];

export interface Path {
  step: Hypothesis;
  before: Path | undefined;
}

interface RankedPath extends Path {
  score: number;
  /** Equal for paths with the same words. */
  words: number;
}

export function derivationOf(path: Path | undefined): Derivation {
  const steps: Derivation = [];
  for (let at = path; at?.step.previous; at = at.before) steps.push(at.step);
  return steps.reverse();
}

export function bestDerivations(graph: WordGraph, { targets }: TupleTable, count: number): Derivation[] {
  const trie = new PairTable();
  /** By survivor: its paths so far, and for each step into it, how many of the paths before that step are used. */
  const found = new Map<Hypothesis, { paths: RankedPath[]; used: number[] }>();
  found.set(graph[0]!, { paths: [{ step: graph[0]!, before: undefined, score: 0, words: -1 }], used: [] });

  function wordsAfter(before: number, { entry, arc }: Hypothesis): number {
    if (entry === COPY_ENTRY) return trie.add(before, -1 - arc.positions[0]!);
    let words = before;
    for (let at = targets.starts[entry]!; at < targets.starts[entry + 1]!; at++)
      words = trie.add(words, targets.ids[at]!);
    return words;
  }

  function pathTo(survivor: Hypothesis, rank: number): RankedPath | undefined {
    const incoming = survivor.incoming!;
    const state = found.get(survivor) ?? { paths: [], used: incoming.map(() => 0) };
    found.set(survivor, state);
    const { paths, used } = state;
    while (paths.length <= rank) {
      let [best, bestScore] = [-1, Number.NEGATIVE_INFINITY];
      for (let at = 0; at < used.length; at++) {
        const step = incoming[at]!;
        // Steps come best first, and no path through one scores more than the step itself.
        if (step.score <= bestScore) break;
        const before = pathTo(step.previous!, used[at]!);
        const score = before ? before.score + step.score - step.previous!.score : bestScore;
        if (score > bestScore) [best, bestScore] = [at, score];
      }
      if (best < 0) return undefined;
      const step = incoming[best]!;
      const before = pathTo(step.previous!, used[best]!++)!;
      const words = wordsAfter(before.words, step);
      if (paths.every((path) => path.words !== words)) paths.push({ step, before, score: bestScore, words });
    }
    return paths[rank];
  }

  const derivations: Derivation[] = [];
  while (derivations.length < count) {
    const path = pathTo(graph.at(-1)!, derivations.length);
    if (!path) break;
    derivations.push(derivationOf(path));
  }
  return derivations;
}
