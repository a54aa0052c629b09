// What a tagged network has said about one source, as a tree of interleaved prefixes. A computation reads the tree
// and notes what it lacks; all of that is then fetched together, and the computation is tried again.

import type { Prediction } from '@foreword/core';
import { predict, type Source, type Task } from '../../decode/workspace.ts';

/** A prefix. After an even length comes a tag or the end, and after an odd length a subword. */
export class Node {
  readonly parent: Node | undefined;
  readonly token: number;
  readonly length: number;
  /** Of `token`, after `parent`. */
  logProbability: number | undefined;
  /** The likeliest children, best first. */
  best: Node[] | undefined;
  readonly #children = new Map<number, Node>();

  constructor(parent?: Node, token = -1) {
    this.parent = parent;
    this.token = token;
    this.length = parent ? parent.length + 1 : 0;
  }

  child(token: number): Node {
    if (!this.#children.has(token)) this.#children.set(token, new Node(this, token));
    return this.#children.get(token)!;
  }

  tokens(): number[] {
    const tokens = new Array<number>(this.length);
    for (let node: Node = this; node.parent; node = node.parent) tokens[node.length - 1] = node.token;
    return tokens;
  }
}

/** Each gives `undefined` if the answer is not known yet. */
export interface Asker {
  readonly root: Node;
  /** Where a tag comes next, the end's probability is then known too. */
  best(node: Node): Node[] | undefined;
  /** The likeliest of some subwords. The same array must be passed in each attempt. */
  bestOf(node: Node, allowed: number[]): Node[] | undefined;
  score(node: Node): number | undefined;
}

export interface TaggedVocabulary {
  tagIds: number[];
  endId: number;
  /** What may not follow a tag: the tags, the end, and control ids. */
  notSubwords: number[];
  /** What may not follow a subword: all but the tags and the end. */
  notTags: number[];
}

interface Query {
  at: Node;
  next?: number;
  allowed?: number[];
}

/** How many tags are considered at a place, and how many subwords after a tag. */
export const LISTED_TAGS = 16;
const LISTED_SUBWORDS = 8;
/** Far more than one completion needs. Past it the tree starts again, so that endless typing takes flat memory. */
const MOST_ANSWERS = 4096;

export class Lattice {
  readonly source: Source;
  readonly vocabulary: TaggedVocabulary;
  #root = new Node();
  #answers = 0;

  constructor(source: Source, vocabulary: TaggedVocabulary) {
    this.source = source;
    this.vocabulary = vocabulary;
  }

  /** The result of the first attempt that lacks nothing. */
  *settle<Result>(attempt: (ask: Asker) => Result): Task<Result> {
    if (this.#answers > MOST_ANSWERS) [this.#root, this.#answers] = [new Node(), 0];
    const root = this.#root;
    const restricted = new Map<Node, Map<number[], Node[]>>();
    for (;;) {
      const [unranked, unscored, partial] = [new Set<Node>(), new Set<Node>(), [] as Query[]];
      const result = attempt({
        root,
        best: (node) => node.best ?? void unranked.add(node),
        bestOf: (at, allowed) => restricted.get(at)?.get(allowed) ?? void partial.push({ at, allowed }),
        score: (node) => node.logProbability ?? void unscored.add(node),
      });
      // Scoring a child also ranks its parent.
      const scorings = [...unscored].map(({ parent, token }) => ({ at: parent!, next: token }));
      for (const { at } of scorings) unranked.delete(at);
      const queries: Query[] = [...scorings, ...[...unranked].map((at) => ({ at })), ...partial];
      if (queries.length === 0) return result;
      for (const [{ at, next, allowed }, { best, logProbability }] of yield* this.#fetch(queries)) {
        for (const choice of best) at.child(choice.token).logProbability ??= choice.logProbability;
        if (next !== undefined) at.child(next).logProbability ??= logProbability;
        const children = best.map(({ token }) => at.child(token));
        if (allowed) restricted.set(at, (restricted.get(at) ?? new Map()).set(allowed, children));
        else at.best ??= children;
        this.#answers++;
      }
    }
  }

  *#fetch(queries: readonly Query[]): Task<[Query, Prediction][]> {
    const { tagIds, endId, notSubwords } = this.vocabulary;
    const forTags = queries.filter(({ at }) => at.length % 2 === 0).map(({ at }) => ({ at, next: endId }));
    const forSubwords = queries.filter(({ at }) => at.length % 2 === 1);
    const request = ({ at, ...rest }: Query) => ({ tokens: at.tokens(), from: at.length, ...rest });
    const answers = [
      ...(yield* predict(this.source, forTags.map(request), { top: LISTED_TAGS, shortlist: tagIds, banned: [endId] })),
      ...(yield* predict(this.source, forSubwords.map(request), { top: LISTED_SUBWORDS, banned: notSubwords })),
    ];
    return [...forTags, ...forSubwords].map((query, i) => [query, answers[i]![0]!]);
  }
}
