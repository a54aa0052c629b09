// What the two context models see of a source word, and the hashed weights that both are made of.

import { LinearModel, type LinearWeights } from '@foreword/core';

/** Hashes of a word, and of its last two and three letters, which stand in for its morphology. */
export interface WordHashes {
  word: number;
  ending: number;
  longEnding: number;
}

const OUTSIDE: WordHashes = { word: 0, ending: 0, longEnding: 0 };
/** Stored weights are whole numbers of this step. Most round to 0, and compress to almost nothing. */
const WEIGHT_STEP = 1 / 8;
/** Smaller errors teach too little for their time. */
const LEAST_ERROR = 0.005;

export function combine(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x85ebca6b) + 0x9e3779b9;
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) ^ (mixed >>> 13);
}

const hashOf = (text: string) => Array.from(text).reduce((hash, letter) => combine(hash, letter.codePointAt(0)!), 1);

export const hashesOf = (key: string): WordHashes => ({
  word: hashOf(key),
  ending: hashOf(key.slice(-2)),
  longEnding: hashOf(key.slice(-3)),
});

export const hashesAt = (sentence: readonly WordHashes[], at: number): WordHashes =>
  at >= 0 && at < sentence.length ? sentence[at]! : OUTSIDE;

/** A power of two of weights, about as many as `wanted`. */
export function newWeights(wanted: number): Float32Array {
  return new Float32Array(2 ** Math.max(12, Math.min(24, Math.round(Math.log2(wanted)))));
}

/** Floats while a model learns, and whole numbers of `WEIGHT_STEP` once it is stored. */
export const modelOf = (weights: LinearWeights): LinearModel =>
  new LinearModel(weights, weights instanceof Float32Array ? 1 : WEIGHT_STEP);

/** One step of gradient descent on the log loss, for one candidate. `error` is its truth less its probability. */
export function descend(model: LinearModel, features: Int32Array, error: number, rate: number, label = 0): void {
  if (Math.abs(error) >= LEAST_ERROR) model.update(features, rate * error, label);
}

export function storeWeights(weights: Float32Array): Int8Array {
  const stored = new Int8Array(weights.length);
  for (let at = 0; at < stored.length; at++) {
    stored[at] = Math.max(-127, Math.min(127, Math.round(weights[at]! / WEIGHT_STEP)));
  }
  return stored;
}

/** Visits the rows in a scattered order that is the same on every run, since a corpus is often sorted by topic. */
export const scattered = (step: number, rows: number): number =>
  ((step % rows) * (rows % 104_729 === 0 ? 1 : 104_729)) % rows;
