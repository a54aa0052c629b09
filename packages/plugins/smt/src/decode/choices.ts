// Scores the entries for a stretch of the source with every feature that does not depend on the translation so far.

import type { ChoiceModel } from '../context/choice.ts';
import { range, rowLength } from '../data/rows.ts';
import { dot, FEATURES, PLACE } from '../features.ts';
import type { LanguageModel } from '../lm/stored.ts';
import type { SourceIndex } from '../tuples/source-index.ts';
import { COPY_ENTRY, END_ENTRY, SCORE_STEP, SCORES, type TupleTable } from '../tuples/table.ts';
import { type LanguageModels, symbolIn } from './scorer.ts';
import type { Slot } from './source.ts';

/** In context a symbol is likelier than its unigram says, so an estimate takes only this much of that. */
const UNIGRAM_SHARE = 0.6;

export function addEntryFeatures({ scores, counts, targets }: TupleTable, entry: number, features: Float64Array): void {
  if (entry === END_ENTRY) return;
  for (const name of SCORES) features[PLACE[name]]! -= SCORE_STEP * scores[name][entry]!;
  features[PLACE.wordBonus]! += rowLength(targets, entry);
  features[PLACE.tupleBonus]!++;
  if (rowLength(targets, entry) === 0) features[PLACE.deletion]!++;
  if (entry === COPY_ENTRY) features[PLACE.copy]!++;
  else features[PLACE.rarity]! += 1 / Math.max(1, counts[entry]!);
}

/** The entries for one stretch of the source, the most promising first. */
export interface Choices {
  entries: number[];
  /** The `context` feature. */
  contexts: number[];
  /** Weighted: without the language models, and with a guess at them. */
  scores: number[];
  estimates: number[];
}

export interface ChoiceSources {
  index: SourceIndex;
  models: LanguageModels;
  context: ChoiceModel | undefined;
}

export class Chooser {
  readonly index: SourceIndex;
  readonly weights: Float64Array;
  readonly #sources: ChoiceSources;
  readonly #limit: number;
  /** For each entry its score and its guess, worked out on first use. */
  readonly #known: Float64Array;
  readonly #features = new Float64Array(FEATURES.length);

  constructor(sources: ChoiceSources, weights: Float64Array, limit: number) {
    this.index = sources.index;
    this.weights = weights;
    this.#sources = sources;
    this.#limit = limit;
    this.#known = new Float64Array(2 * sources.index.table.tuples.length).fill(Number.NaN);
  }

  /** `candidates` share a source side, which `slots` spell. `bonus` steers the search, and is no part of the model. */
  choose(candidates: Int32Array, slots: readonly Slot[], bonus?: (entry: number) => number): Choices {
    const places = slots.map(({ place }) => place);
    const model = candidates.length > 1 ? this.#sources.context : undefined;
    const probabilities = model?.probabilities(
      candidates,
      slots[0]!.sentence,
      Math.min(...places),
      Math.max(...places),
    );
    const all: Choices = { entries: [], contexts: [], scores: [], estimates: [] };
    for (let at = 0; at < candidates.length; at++) {
      const entry = candidates[at]!;
      if (slots[0]!.mustSpeak && this.index.deletes(entry)) continue;
      if (Number.isNaN(this.#known[2 * entry])) this.#learn(entry);
      const context = probabilities ? Math.log(Math.max(1e-30, probabilities[at]!)) : 0;
      const score = this.#known[2 * entry]! + this.weights[PLACE.context]! * context + (bonus?.(entry) ?? 0);
      all.entries.push(entry);
      all.contexts.push(context);
      all.scores.push(score);
      all.estimates.push(score + this.#known[2 * entry + 1]!);
    }
    if (all.entries.length < 2) return all;
    const best = range(all.entries.length)
      .sort((a, b) => all.estimates[b]! - all.estimates[a]!)
      .slice(0, this.#limit);
    const pick = (values: number[]) => best.map((at) => values[at]!);
    return {
      entries: pick(all.entries),
      contexts: pick(all.contexts),
      scores: pick(all.scores),
      estimates: pick(all.estimates),
    };
  }

  #learn(entry: number): void {
    const {
      weights,
      index: { table },
    } = this;
    const { models } = this.#sources;
    addEntryFeatures(table, entry, this.#features.fill(0));
    const unigram = (model: LanguageModel | undefined, id: number) =>
      model?.levels[0]?.logProbabilities[symbolIn(model, id)] ?? 0;
    let guess = weights[PLACE.tupleLm]! * unigram(models.tuples, table.tuples[entry]!);
    for (let at = table.targets.starts[entry]!; at < table.targets.starts[entry + 1]!; at++) {
      guess += weights[PLACE.targetLm]! * unigram(models.target, table.targets.ids[at]!);
      guess += weights[PLACE.posLm]! * unigram(models.pos, table.tags[at]!);
    }
    this.#known[2 * entry] = dot(weights, this.#features);
    this.#known[2 * entry + 1] = UNIGRAM_SHARE * guess;
  }
}
