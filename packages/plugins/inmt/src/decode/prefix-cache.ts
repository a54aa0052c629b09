// What the network has said about one sentence, as a trie of target prefixes. Completion asks the GPU only for what
// is missing here, so a stream gives exactly what a fresh start would, and typing a suggestion costs no GPU work.

import type { Hypothesis, Prediction } from '@foreword/core';

interface TrieNode {
  logProbability: number;
  next: Map<number, TrieNode>;
  /** The likeliest next subwords, best first. */
  best?: number[];
}

/** Far more than one completion needs. Past it the trie starts again, so that endless typing takes flat memory. */
const MOST_NODES = 4096;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export class PrefixCache {
  #root: TrieNode = { logProbability: 0, next: new Map() };
  #size = 0;

  forgetIfFull(): void {
    if (this.#size < MOST_NODES) return;
    this.#root = { logProbability: 0, next: new Map() };
    this.#size = 0;
  }

  /** The likeliest subwords after a prefix, if they are known. */
  best(tokens: readonly number[]): number[] | undefined {
    return this.#path(tokens)[tokens.length]?.best;
  }

  /** Of each subword in turn, as far as they are known. */
  logProbabilities(tokens: readonly number[]): number[] {
    return this.#path(tokens)
      .slice(1)
      .map(({ logProbability }) => logProbability);
  }

  /** The first position that lacks its subword's score or, from `ranked` on, its likeliest subwords. */
  firstUnknown(tokens: readonly number[], ranked: number): number | undefined {
    const path = this.#path(tokens);
    const unranked = path.findIndex(({ best }, position) => position >= ranked && !best);
    if (unranked >= 0) return unranked;
    return path.length > tokens.length ? undefined : path.length - 1;
  }

  /** `predictions` start at position `from`. A `restricted` first one says nothing about what is likeliest. */
  addPredictions(
    tokens: readonly number[],
    from: number,
    predictions: readonly Prediction[],
    restricted: boolean,
  ): void {
    let node = this.#path(tokens)[from]!;
    for (const [i, { best, logProbability }] of predictions.entries()) {
      for (const choice of best) this.#grow(node, choice.token, choice.logProbability);
      if (!restricted || i > 0) node.best = best.map(({ token }) => token);
      if (logProbability !== undefined) node = this.#grow(node, tokens[from + i]!, logProbability);
    }
  }

  addHypothesis(
    prefix: readonly number[],
    { tokens, logProbabilities }: Pick<Hypothesis, 'tokens' | 'logProbabilities'>,
    greedy: boolean,
  ): void {
    let node = this.#path(prefix)[prefix.length]!;
    for (const [i, token] of tokens.entries()) {
      if (greedy) node.best ??= [token];
      node = this.#grow(node, token, logProbabilities[i]!);
    }
  }

  /** The root, then a node for each subword that is known. */
  #path(tokens: readonly number[]): TrieNode[] {
    const path = [this.#root];
    for (const token of tokens) {
      const node = path.at(-1)!.next.get(token);
      if (!node) break;
      path.push(node);
    }
    return path;
  }

  #grow(parent: TrieNode, token: number, logProbability: number): TrieNode {
    let node = parent.next.get(token);
    if (!node) {
      node = { logProbability, next: new Map() };
      parent.next.set(token, node);
      this.#size++;
    }
    return node;
  }
}
