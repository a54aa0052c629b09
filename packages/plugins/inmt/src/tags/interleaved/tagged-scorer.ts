// Makes a tagged network look like a plain one. The tags of a prefix follow from its subwords alone, so completion
// needs to know nothing of them, and a stream gives what a fresh start would.

import type { Prediction, ScoredToken, Token } from '@foreword/core';
import type { Subwords } from '@foreword/text';
import type { Completer } from '../../decode/completer.ts';
import { sum } from '../../decode/prefix-cache.ts';
import type { Attention, Path, Scorer } from '../../decode/scorer.ts';
import {
  attention,
  type PredictRequest,
  type SearchRequest,
  type Source,
  search,
  type Task,
} from '../../decode/workspace.ts';
import { type TagSet, wordRanges } from '../tag-set.ts';
import type { Asker, Lattice, Node } from './lattice.ts';

/** Subwords whose tags are given, for as long as a prefix follows them. */
export interface ForcedTags {
  tokens: readonly number[];
  tags: readonly (number | undefined)[];
  /** Whether they also give the tag of the next word, whichever word that turns out to be. */
  ahead: boolean;
}

export interface TaggedScorerOptions {
  subwords: Subwords;
  tags: TagSet;
  /** Whether a word's tag is chosen once the word is known. If not, it keeps the tag that was predicted before it. */
  posterior: boolean;
  /** The most tags over which a subword's probability is summed. */
  width: number;
}

/** A sentence that has just been translated. */
export interface Translated {
  completer: Completer;
  scorer: TaggedScorer;
  translation: number[];
  subwords: Subwords;
  tags: TagSet;
}

/** A tag with less than this share of the likeliest one's probability is not worth a row of the output layer. */
const SMALLEST_SHARE = 0.05;

/** The prefix before one subword, and the tag that is given for that subword, if any. */
interface Place {
  node: Node;
  given: number | undefined;
}

export class TaggedScorer implements Scorer {
  /** The best subword under the best tag need not be the best over all tags. */
  readonly beamIsGreedy = false;
  readonly #lattice: Lattice;
  readonly #options: TaggedScorerOptions;
  #forced: ForcedTags | undefined;
  /** The last tag of each word, by its first subword. Guessing it lets an old suggestion's tail run in parallel. */
  #guesses = new Map<number, number>();
  /** The posterior's choices, by the prefix before a word and then the word. Every walk passes them again. */
  readonly #chosen = new WeakMap<Node, Map<string, number>>();

  constructor(lattice: Lattice, options: TaggedScorerOptions) {
    this.#lattice = lattice;
    this.#options = options;
  }

  get source(): Source {
    return this.#lattice.source;
  }

  /** A scorer with other forced tags, which shares this one's work. */
  forcing(forced: ForcedTags): TaggedScorer {
    const scorer = new TaggedScorer(this.#lattice, this.#options);
    scorer.#forced = forced;
    scorer.#guesses = this.#guesses;
    return scorer;
  }

  *predict(requests: PredictRequest[], top: number): Task<Prediction[][]> {
    return yield* this.#lattice.settle((ask) =>
      requests.map(({ tokens, from, allowed }) => {
        const places = this.#walk(ask, tokens);
        return Array.from({ length: tokens.length + 1 - from }, (_, i) => {
          const place = places[from + i];
          const prediction = place && this.#mix(ask, place, top, tokens[from + i], i === 0 ? allowed : undefined);
          return prediction ?? { best: [], logProbability: undefined };
        });
      }),
    );
  }

  *continue(requests: SearchRequest[]): Task<Path[]> {
    const paths = requests.map((): Path => ({ tokens: [], logProbabilities: [], ended: false }));
    for (let open = [...requests.keys()]; open.length > 0; ) {
      const whole = open.map((i) => [...requests[i]!.prefix, ...paths[i]!.tokens]);
      const found = yield* this.predict(
        whole.map((tokens) => ({ tokens, from: tokens.length })),
        1,
      );
      open = open.filter((index, i) => {
        const [path, { token, logProbability }] = [paths[index]!, found[i]![0]!.best[0]!];
        path.logProbabilities.push(logProbability);
        path.ended = token === this.#options.subwords.endId;
        return path.tokens.push(token) < requests[index]!.maxTokens && !path.ended;
      });
    }
    return paths;
  }

  /** The beam runs over tags and subwords in turn. The first translation keeps its tags. */
  *translations(maxTokens: number, width: number, count: number): Task<Path[]> {
    const { endId, notSubwords, notTags } = this.#lattice.vocabulary;
    const request = { prefix: [], maxTokens: 2 * maxTokens };
    const [found = []] = yield* search(this.source, [request], { width, count, bannedInTurn: [notTags, notSubwords] });
    const paths = found.map(({ tokens, ended }) => ({
      tokens: tokens.filter((token, i) => i % 2 === 1 || token === endId),
      tags: tokens.filter((token, i) => i % 2 === 0 && token !== endId),
      ended,
    }));
    this.#forced ??= { ...paths[0]!, ahead: !this.#options.posterior };
    const scored = yield* this.predict(
      paths.map(({ tokens }) => ({ tokens, from: 0 })),
      1,
    );
    return paths.map(({ tokens, ended }, i) => ({
      tokens,
      ended,
      logProbabilities: tokens.map((_, at) => scored[i]![at]!.logProbability!),
    }));
  }

  *annotate(tokens: readonly number[]): Task<Partial<Token>[]> {
    const ids = (yield* this.interleaved(tokens)).filter((_, i) => i % 2 === 0);
    return ids.map((id) => ({ tag: this.#options.tags.nameOf(id) }));
  }

  *attention(tokens: readonly number[]): Task<Attention[]> {
    return (yield* attention(this.source, yield* this.interleaved(tokens))).map((rows) => ({
      predicts: rows.filter((_, i) => i % 2 === 1),
      reads: rows.filter((_, i) => i % 2 === 0).slice(1),
    }));
  }

  *interleaved(tokens: readonly number[]): Task<number[]> {
    return yield* this.#lattice.settle((ask) => this.#walk(ask, tokens).at(-1)!.node.tokens());
  }

  /** The place before each subword and after the last, as far as the tags are known or can be guessed. */
  #walk(ask: Asker, tokens: readonly number[]): Place[] {
    const { subwords } = this.#options;
    const forced = this.#forced;
    const departure = tokens.findIndex((token, i) => token !== forced?.tokens[i]);
    const followed = departure < 0 ? tokens.length : departure;
    const placeOf = (node: Node, at: number) => ({
      node,
      given: forced?.ahead && at <= followed ? forced.tags[at] : undefined,
    });
    const places = [placeOf(ask.root, 0)];
    for (const [start, end] of wordRanges(subwords, tokens)) {
      const [before, first] = [places[start]!, tokens[start]!];
      if (first === subwords.endId) break;
      // A word's tag may change with each of its subwords.
      for (let length = start + 1; length <= end; length++) {
        const word = tokens.slice(start, length);
        const forcedTag = length <= followed ? forced?.tags[start] : undefined;
        const tag = forcedTag ?? before.given ?? this.#choose(ask, before.node, word) ?? this.#guesses.get(first);
        if (tag === undefined) return places;
        this.#guesses.set(first, tag);
        places.push(placeOf(spell(before.node.child(tag), word).at(-1)!, length));
      }
    }
    return places;
  }

  /** The posterior's best tag. A tag is tried only if it could still win, which is seldom for an expected word. */
  #choose(ask: Asker, before: Node, word: readonly number[]): number | undefined {
    const tags = ask.best(before);
    if (!tags || !this.#options.posterior) return tags?.[0]?.token;
    const chosen = this.#chosen.get(before) ?? new Map<string, number>();
    this.#chosen.set(before, chosen);
    const spelling = word.join();
    if (chosen.has(spelling)) return chosen.get(spelling);
    const options = tags.map((tag) => {
      const nodes = spell(tag, word);
      const bounds = nodes.map((node) => node.logProbability ?? node.parent!.best?.at(-1)?.logProbability ?? 0);
      const isExact = nodes.every((node) => node.logProbability !== undefined);
      return { tag, nodes, isExact, upperBound: tag.logProbability! + sum(bounds) };
    });
    options.sort((a, b) => b.upperBound - a.upperBound);
    const leader = options.findIndex(({ isExact }) => isExact);
    if (leader === 0) return chosen.set(spelling, options[0]!.tag.token).get(spelling);
    // With no leader, either nothing has been asked here yet, or the word is a surprise under the usual tags.
    const untried = tags[0]!.best ? options.length : this.#summed(tags).length;
    for (const { nodes } of options.slice(0, leader > 0 ? leader : untried)) nodes.forEach(ask.score);
    return undefined;
  }

  #summed(tags: readonly Node[]): Node[] {
    const least = tags[0]!.logProbability! + Math.log(SMALLEST_SHARE);
    return tags.slice(0, this.#options.width).filter(({ logProbability }) => logProbability! >= least);
  }

  /** The next subword's distribution, summed over the likeliest tags. */
  #mix(ask: Asker, { node, given }: Place, top: number, wanted?: number, allowed?: number[]): Prediction | undefined {
    const ranked = ask.best(node);
    if (!ranked) return undefined;
    const tags = given === undefined ? this.#summed(ranked) : [node.child(given)];
    const lists = tags.map(ask.best);
    const offers = allowed ? tags.map((tag) => ask.bestOf(tag, allowed)) : lists;
    if (lists.includes(undefined) || offers.includes(undefined)) return undefined;

    const end = node.child(this.#options.subwords.endId);
    const priors = tags.map(({ logProbability = 0 }) => Math.exp(logProbability));
    const goingOn = Math.max(-Math.expm1(end.logProbability!), Number.EPSILON) / sum(priors);
    const mixed = (token: number, counts: (child: Node, tag: number) => boolean) => {
      const terms = tags.map((tag, i) => {
        const child = tag.child(token);
        return counts(child, i) ? priors[i]! * Math.exp(ask.score(child) ?? 0) : 0;
      });
      return Math.log(goingOn * sum(terms));
    };
    // A subword that leads under some tags is summed over those alone, which needs no further pass.
    const score = (token: number) => {
      if (token === end.token) return end.logProbability!;
      const isListed = lists.some((list) => list!.some((child) => child.token === token));
      return mixed(token, (child, tag) => !isListed || lists[tag]!.includes(child));
    };
    const rank = (tokens: Iterable<number>, scoreOf: (token: number) => number): ScoredToken[] =>
      Array.from(tokens, (token) => ({ token, logProbability: scoreOf(token) }))
        .sort((a, b) => b.logProbability - a.logProbability)
        .slice(0, top);

    const offered = new Set(offers.flatMap((list) => list!.map(({ token }) => token)));
    const leading = rank(offered, (token) => mixed(token, (child, tag) => offers[tag]!.includes(child)));
    const tokens = [...leading.map(({ token }) => token), ...(allowed ? [] : [end.token])];
    return { best: rank(tokens, score), logProbability: wanted === undefined ? undefined : score(wanted) };
  }
}

/** The node of each subword of a word, when all have the tag of the node `first`. */
function spell(first: Node, word: readonly number[]): Node[] {
  const nodes: Node[] = [];
  for (const token of word) nodes.push((nodes.at(-1)?.child(first.token) ?? first).child(token));
  return nodes;
}
