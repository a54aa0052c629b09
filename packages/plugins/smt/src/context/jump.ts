// A logistic regression for which source word is read next, from the words at both ends of the jump.
// Every order leaves each word once, so the normalisers add up to a constant, and the decoder needs only odds.

import { type LinearModel, type LinearWeights, softmaxInPlace } from '@foreword/core';
import { forEachRow, type Host } from '../data/pace.ts';
import { type Rows, rowCount, rowOf, type Sentences, typesOf } from '../data/rows.ts';
import { targetSpansOf, unfoldedOrder } from '../tuples/segment.ts';
import { combine, descend, hashesAt, modelOf, newWeights, scattered, type WordHashes } from './hashing.ts';

const LEARNING_RATE = 0.15;
/** Training compares the words this near. Longer jumps count as the longest of those. */
const REACH = 5;
const FEATURES = 12;

export class JumpModel {
  readonly #model: LinearModel;
  /** For each candidate of the last call. */
  readonly #features = Array.from({ length: 2 * REACH + 1 }, () => new Int32Array(FEATURES));
  readonly #probabilities = new Float64Array(2 * REACH + 1);

  constructor(weights: LinearWeights) {
    this.#model = modelOf(weights);
  }

  /** The log odds of going from word `from` to word `to`, against going straight on. The start is -1. */
  logOdds(sentence: readonly WordHashes[], from: number, to: number): number {
    return to === from + 1 ? 0 : this.#score(sentence, from, to, 0) - this.#score(sentence, from, from + 1, 0);
  }

  learn(sentence: readonly WordHashes[], from: number, to: number, rate: number): void {
    if (Math.abs(to - from) > REACH) return;
    const lowest = Math.max(0, from - REACH);
    const count = Math.min(sentence.length, from + REACH) - lowest + 1;
    const probabilities = this.#probabilities;
    for (let at = 0; at < count; at++) {
      probabilities[at] =
        lowest + at === from ? Number.NEGATIVE_INFINITY : this.#score(sentence, from, lowest + at, at);
    }
    softmaxInPlace(probabilities, 0, count);
    for (let at = 0; at < count; at++) {
      descend(this.#model, this.#features[at]!, Number(lowest + at === to) - probabilities[at]!, rate);
    }
  }

  #score(sentence: readonly WordHashes[], from: number, to: number, candidate: number): number {
    const left = hashesAt(sentence, from);
    const skipped = hashesAt(sentence, from + 1);
    const reached = hashesAt(sentence, to);
    const before = hashesAt(sentence, to - 1);
    const after = hashesAt(sentence, to + 1);
    const distance = Math.max(-REACH, Math.min(REACH, to - from));
    const direction = Math.max(-1, Math.min(2, distance));
    const features = this.#features[candidate]!;
    features[0] = distance;
    features[1] = combine(left.word, distance);
    features[2] = combine(reached.word, distance);
    features[3] = combine(skipped.word, distance);
    features[4] = combine(before.word, direction);
    features[5] = combine(after.word, direction);
    features[6] = combine(combine(left.word, direction), reached.word);
    features[7] = combine(combine(left.ending, distance), reached.ending);
    features[8] = combine(combine(before.word, direction), reached.word);
    features[9] = combine(combine(left.word, direction), skipped.word);
    features[10] = combine(combine(skipped.word, distance), reached.ending);
    features[11] = combine(combine(reached.word, direction), after.ending);
    for (let kind = 0; kind < FEATURES; kind++) features[kind] = combine(features[kind]!, kind << 24);
    return this.#model.score(features);
  }
}

export async function trainJumpModel(host: Host, source: Sentences<WordHashes>, links: Rows): Promise<Float32Array> {
  const weights = newWeights(source.ids.length);
  const model = new JumpModel(weights);
  const rows = rowCount(links);
  await forEachRow(host, 'Learning word order', rows, (step) => {
    const row = scattered(step, rows);
    const [sentence, own] = [typesOf(source, row), rowOf(links, row)];
    if (own.length === 0) return;
    let from = -1;
    for (const to of [...unfoldedOrder(targetSpansOf(own, sentence.length)), sentence.length]) {
      model.learn(sentence, from, to, LEARNING_RATE * (1 - step / rows));
      from = to;
    }
  });
  return weights;
}
