// A logistic regression for which source word is read next, from the words at both ends of the jump.
// Every order leaves each word once, so the normalisers add up to a constant, and the decoder needs only odds.

import { forEachRow, type Host } from '../data/pace.ts';
import { type Rows, rowCount, rowOf, type Sentences, typesOf } from '../data/rows.ts';
import { reachOf, unfoldedOrder } from '../tuples/segment.ts';
import { type Clue, clueAt, combine, newWeights, scattered, softmax, stepOf, type Weights } from './clues.ts';

const LEARNING_RATE = 0.15;
/** Training compares the words this near. Longer jumps count as the longest of those. */
const REACH = 5;
const FEATURES = 12;
const LEAST_ERROR = 0.005;

export class JumpModel {
  readonly weights: Weights;
  readonly #step: number;
  /** [rivals, FEATURES] */
  readonly #places = new Int32Array((2 * REACH + 1) * FEATURES);
  readonly #probabilities = new Float64Array(2 * REACH + 1);

  constructor(weights: Weights) {
    this.weights = weights;
    this.#step = stepOf(weights);
  }

  /** The log odds of going from word `from` to word `to`, against going straight on. The start is -1. */
  logOdds(sentence: readonly Clue[], from: number, to: number): number {
    return to === from + 1 ? 0 : this.#score(sentence, from, to, 0) - this.#score(sentence, from, from + 1, 0);
  }

  learn(sentence: readonly Clue[], from: number, to: number, rate: number): void {
    if (Math.abs(to - from) > REACH) return;
    const lowest = Math.max(0, from - REACH);
    const count = Math.min(sentence.length, from + REACH) - lowest + 1;
    const [probabilities, places, weights] = [this.#probabilities, this.#places, this.weights];
    for (let at = 0; at < count; at++) {
      probabilities[at] =
        lowest + at === from ? Number.NEGATIVE_INFINITY : this.#score(sentence, from, lowest + at, at);
    }
    softmax(probabilities, count);
    for (let at = 0; at < count; at++) {
      const error = (lowest + at === to ? 1 : 0) - probabilities[at]!;
      if (Math.abs(error) < LEAST_ERROR) continue;
      for (let feature = at * FEATURES; feature < (at + 1) * FEATURES; feature++)
        weights[places[feature]!]! += rate * error;
    }
  }

  #score(sentence: readonly Clue[], from: number, to: number, rival: number): number {
    const left = clueAt(sentence, from);
    const skipped = clueAt(sentence, from + 1);
    const reached = clueAt(sentence, to);
    const before = clueAt(sentence, to - 1);
    const after = clueAt(sentence, to + 1);
    const distance = Math.max(-REACH, Math.min(REACH, to - from));
    const direction = Math.max(-1, Math.min(2, distance));
    const places = this.#places;
    const first = rival * FEATURES;
    places[first] = distance;
    places[first + 1] = combine(left.word, distance);
    places[first + 2] = combine(reached.word, distance);
    places[first + 3] = combine(skipped.word, distance);
    places[first + 4] = combine(before.word, direction);
    places[first + 5] = combine(after.word, direction);
    places[first + 6] = combine(combine(left.word, direction), reached.word);
    places[first + 7] = combine(combine(left.ending, distance), reached.ending);
    places[first + 8] = combine(combine(before.word, direction), reached.word);
    places[first + 9] = combine(combine(left.word, direction), skipped.word);
    places[first + 10] = combine(combine(skipped.word, distance), reached.ending);
    places[first + 11] = combine(combine(reached.word, direction), after.ending);
    const { weights } = this;
    for (let feature = 0; feature < FEATURES; feature++) {
      places[first + feature] = combine(places[first + feature]!, feature << 24) & (weights.length - 1);
    }
    let score = 0;
    for (let feature = 0; feature < FEATURES; feature++) score += weights[places[first + feature]!]!;
    return this.#step * score;
  }
}

export async function trainJumpModel(host: Host, source: Sentences<Clue>, links: Rows): Promise<Float32Array> {
  const weights = newWeights(source.ids.length);
  const model = new JumpModel(weights);
  const rows = rowCount(links);
  await forEachRow(host, 'Learning word order', rows, (step) => {
    const row = scattered(step, rows);
    const [sentence, own] = [typesOf(source, row), rowOf(links, row)];
    if (own.length === 0) return;
    let from = -1;
    for (const to of [...unfoldedOrder(reachOf(own, sentence.length)), sentence.length]) {
      model.learn(sentence, from, to, LEARNING_RATE * (1 - step / rows));
      from = to;
    }
  });
  return weights;
}
