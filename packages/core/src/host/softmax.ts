// Softmax over a few scores that are already on the host. The ops of that name work on tensors.

type Scores = Float32Array | Float64Array | number[];

function maxOf(scores: ArrayLike<number>, start: number, end: number): number {
  let max = Number.NEGATIVE_INFINITY;
  for (let at = start; at < end; at++) max = Math.max(max, scores[at]!);
  return max;
}

/** The logarithm of the softmax's denominator. Subtract it from the scores for their log-probabilities. */
export function logSumExp(scores: ArrayLike<number>): number {
  const max = maxOf(scores, 0, scores.length);
  let denominator = 0;
  for (let at = 0; at < scores.length; at++) denominator += Math.exp(scores[at]! - max);
  return max + Math.log(denominator);
}

/** Turns the scores from `start` up to `end` into probabilities. */
export function softmaxInPlace<Own extends Scores>(scores: Own, start = 0, end = scores.length): Own {
  const max = maxOf(scores, start, end);
  let denominator = 0;
  for (let at = start; at < end; at++) {
    scores[at] = Math.exp(scores[at]! - max);
    denominator += scores[at]!;
  }
  for (let at = start; at < end; at++) scores[at]! /= denominator;
  return scores;
}
