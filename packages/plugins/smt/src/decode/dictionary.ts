// Finds the entries for a sequence of source words, and ranks them under a set of weights.

import { PairTable } from '../data/pair-table.ts';
import { histogram, type Rows, rowLength, rowOf, sortedBy, startsOf } from '../data/rows.ts';
import { dot, FEATURES, PLACE } from '../features.ts';
import type { LanguageModel } from '../lm/stored.ts';
import { COPY_ENTRY, END_ENTRY, SCORE_STEP, SCORES, type TupleTable } from '../tuples/table.ts';
import { type LanguageModels, symbolIn } from './scorer.ts';

/** In context a symbol is likelier than its unigram says, so an estimate takes only this much of that. */
const UNIGRAM_SHARE = 0.6;
export const ROOT = -1;

/** A trie over the source sides of a table. */
export class Dictionary {
  readonly table: TupleTable;
  readonly #models: LanguageModels;
  readonly #keyIds: Map<string, number>;
  readonly #trie = new PairTable();
  /** By node, plus one. */
  readonly #entries: Rows;

  constructor(table: TupleTable, models: LanguageModels) {
    this.table = table;
    this.#models = models;
    this.#keyIds = new Map(table.sourceKeys.map((key, id) => [key, id]));
    const nodes = table.tuples.map((_, entry) => 1 + rowOf(table.sources, entry).reduce((node, id) => this.#trie.add(node, id), ROOT));
    const [all, size] = [nodes.map((_, entry) => entry), this.#trie.size + 1];
    this.#entries = { ids: sortedBy(all, nodes, size), starts: startsOf(histogram(nodes, size)) };
  }

  idOf(key: string): number | undefined {
    return this.#keyIds.get(key);
  }

  /** The node after one more word, or -1 if no entry goes on with it. */
  follow(node: number, id: number): number {
    return this.#trie.find(node, id);
  }

  entriesAt(node: number): Int32Array {
    return node < 0 ? new Int32Array() : rowOf(this.#entries, node + 1);
  }

  /** The entries for this word alone. */
  entriesOf(id: number | undefined): Int32Array {
    return this.entriesAt(id === undefined ? -1 : this.follow(ROOT, id));
  }

  deletes(entry: number): boolean {
    return rowLength(this.table.targets, entry) === 0;
  }

  /** Adds the entry's features that need no context. */
  addFeatures(entry: number, features: Float64Array): void {
    if (entry === END_ENTRY) return;
    const { scores, counts, targets } = this.table;
    for (const name of SCORES) features[PLACE[name]]! -= SCORE_STEP * scores[name][entry]!;
    features[PLACE.wordBonus]! += rowLength(targets, entry);
    features[PLACE.tupleBonus]!++;
    if (this.deletes(entry)) features[PLACE.deletion]!++;
    if (entry === COPY_ENTRY) features[PLACE.copy]!++;
    else features[PLACE.rarity]! += 1 / Math.max(1, counts[entry]!);
  }

  /** A guess at what the language models will add. */
  guess(entry: number, weights: Float64Array): number {
    const { tuples, targets, tags } = this.table;
    const unigram = (model: LanguageModel | undefined, id: number) =>
      model?.levels[0]!.logProbabilities[symbolIn(model, id)] ?? 0;
    let total = weights[PLACE.tupleLm]! * unigram(this.#models.tuples, tuples[entry]!);
    for (let at = targets.starts[entry]!; at < targets.starts[entry + 1]!; at++) {
      total += weights[PLACE.targetLm]! * unigram(this.#models.target, targets.ids[at]!);
      total += weights[PLACE.posLm]! * unigram(this.#models.pos, tags[at]!);
    }
    return UNIGRAM_SHARE * total;
  }
}

/** The entries for one stretch of the source, the most promising first. */
export interface Choices {
  entries: Int32Array;
  /** Without the language models, and with a guess at them. */
  scores: Float64Array;
  estimates: Float64Array;
}

/** Ranks entries, and remembers what it has ranked. */
export class Chooser {
  readonly dictionary: Dictionary;
  readonly weights: Float64Array;
  readonly #limit: number;
  readonly #bonus: (entry: number) => number;
  readonly #ranked = new Map<number, Choices>();

  /** `bonus` steers the search, and is no part of the model's score. */
  constructor(dictionary: Dictionary, weights: Float64Array, limit: number, bonus = (_entry: number) => 0) {
    this.dictionary = dictionary;
    this.weights = weights;
    this.#limit = limit;
    this.#bonus = bonus;
  }

  at(node: number): Choices {
    const choices = this.#ranked.get(node) ?? this.rank([...this.dictionary.entriesAt(node)]);
    this.#ranked.set(node, choices);
    return choices;
  }

  rank(entries: number[]): Choices {
    const features = new Float64Array(FEATURES.length);
    const best = entries
      .map((entry) => {
        this.dictionary.addFeatures(entry, features.fill(0));
        const score = dot(this.weights, features) + this.#bonus(entry);
        return { entry, score, estimate: score + this.dictionary.guess(entry, this.weights) };
      })
      .sort((a, b) => b.estimate - a.estimate)
      .slice(0, this.#limit);
    return {
      entries: Int32Array.from(best, ({ entry }) => entry),
      scores: Float64Array.from(best, ({ score }) => score),
      estimates: Float64Array.from(best, ({ estimate }) => estimate),
    };
  }
}
