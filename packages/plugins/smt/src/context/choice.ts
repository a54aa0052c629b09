// A logistic regression that chooses among the entries of one source side by the source words around it.
// The bilingual model sees only what is already translated. This one also looks ahead, to the verb that holds the
// subject or the mark that ends a question.

import { type LinearModel, type LinearWeights, softmaxInPlace } from '@foreword/core';
import { forEachRow, type Host } from '../data/pace.ts';
import { rowCount, type Sentences, typesOf } from '../data/rows.ts';
import type { Occurrences } from '../tuples/entries.ts';
import type { SourceIndex } from '../tuples/source-index.ts';
import { SCORE_STEP } from '../tuples/table.ts';
import { combine, descend, hashesAt, modelOf, newWeights, scattered, type WordHashes } from './hashing.ts';

const EPOCHS = 2;
const LEARNING_RATE = 0.12;
const WEIGHTS_PER_TUPLE = 4;
/** Words this near count wherever they stand. */
const WINDOW = 6;
const MOST_FEATURES = 16 + 2 * WINDOW;

/** A label is an entry's place among its candidates. */
export class ChoiceModel {
  readonly #model: LinearModel;
  readonly #index: SourceIndex;
  readonly #buffer = new Int32Array(MOST_FEATURES);
  /** The buffer's start, by length, so that a call allocates nothing. */
  readonly #views = Array.from({ length: MOST_FEATURES + 1 }, (_, length) => this.#buffer.subarray(0, length));
  /** Of the last call. */
  #features = this.#buffer;
  #probabilities = new Float64Array(64);

  constructor(weights: LinearWeights, index: SourceIndex) {
    this.#model = modelOf(weights);
    this.#index = index;
  }

  /** For each of `candidates`, which share a source side that lies from `first` to `last`. Valid until the next call. */
  probabilities(candidates: Int32Array, sentence: readonly WordHashes[], first: number, last: number): Float64Array {
    const { length } = candidates;
    if (this.#probabilities.length < length) this.#probabilities = new Float64Array(length);
    const scores = this.#probabilities;
    const { direct, instance } = this.#index.table.scores;
    this.#findFeatures(candidates[0]!, sentence, first, last);
    for (let at = 0; at < length; at++) {
      const prior = -SCORE_STEP * (direct[candidates[at]!]! + instance[candidates[at]!]!);
      scores[at] = this.#model.score(this.#features, at) + prior;
    }
    return softmaxInPlace(scores, 0, length);
  }

  /** One step of gradient descent towards the entry that the corpus has at this place. */
  learn(entry: number, sentence: readonly WordHashes[], first: number, last: number, rate: number): void {
    const candidates = this.#index.candidatesFor(entry);
    if (candidates.length < 2) return;
    const probabilities = this.probabilities(candidates, sentence, first, last);
    for (let at = 0; at < candidates.length; at++) {
      descend(this.#model, this.#features, Number(candidates[at] === entry) - probabilities[at]!, rate, at);
    }
  }

  #findFeatures(side: number, sentence: readonly WordHashes[], first: number, last: number): void {
    const before = hashesAt(sentence, first - 1);
    const earlier = hashesAt(sentence, first - 2);
    const after = hashesAt(sentence, last + 1);
    const later = hashesAt(sentence, last + 2);
    const values = [
      before.word,
      after.word,
      earlier.word,
      later.word,
      before.ending,
      after.ending,
      later.ending,
      after.longEnding,
      combine(before.word, after.word),
      combine(earlier.word, before.word),
      combine(after.word, later.word),
      combine(before.word, after.ending),
      combine(after.word, later.ending),
      combine(hashesAt(sentence, 0).word, hashesAt(sentence, sentence.length - 1).word),
    ];
    const [features, kinds] = [this.#buffer, values.length];
    let count = 0;
    for (; count < kinds; count++) features[count] = combine(combine(side, count << 24), values[count]!) >>> 2;
    for (let at = Math.max(0, first - WINDOW); at < Math.min(sentence.length, last + 1 + WINDOW); at++) {
      if (at < first || at > last)
        features[count++] = combine(combine(side, (kinds + (at < first ? 0 : 1)) << 24), sentence[at]!.word) >>> 2;
    }
    this.#features = this.#views[count]!;
  }
}

export async function trainChoiceModel(
  host: Host,
  index: SourceIndex,
  source: Sentences<WordHashes>,
  occurrences: Occurrences,
) {
  const { ids, starts, firsts, lasts } = occurrences;
  const weights = newWeights(WEIGHTS_PER_TUPLE * ids.length);
  const model = new ChoiceModel(weights, index);
  const rows = rowCount(occurrences);
  await forEachRow(host, 'Learning from context', EPOCHS * rows, (step) => {
    const row = scattered(step, rows);
    const sentence = typesOf(source, row);
    const rate = LEARNING_RATE * (1 - step / (EPOCHS * rows));
    for (let at = starts[row]!; at < starts[row + 1]!; at++) {
      if (ids[at]! >= 0) model.learn(ids[at]!, sentence, firsts[at]!, lasts[at]!, rate);
    }
  });
  return weights;
}
