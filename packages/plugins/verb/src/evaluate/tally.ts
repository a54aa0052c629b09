// Adds up a model's guesses, word by word and sentence by sentence, into the figures that evaluation reports.

import { type Metrics, ModelError, softmaxInPlace } from '@foreword/core';
import { lengthsSeen, SHARES_SEEN } from '../shares.ts';

/** What a model said after one word. */
export interface Guess {
  /** How many verbs beat the best of the right ones. A tie goes to the more frequent verb. */
  rank: number;
  /** The probabilities of the best verb, and of there being no final verb. */
  confidence: number;
  none: number;
}

export interface ScoredSentence {
  /** One for each word before the verb. */
  guesses: readonly Guess[];
  /** The last case marker at each of `SHARES_SEEN`. */
  markers: readonly (string | undefined)[];
  hasVerb: boolean;
  commitment: Commitment | undefined;
}

/** A sentence's first. */
export interface Commitment {
  /** The index of the word in or after which it came. */
  word: number;
  right: boolean;
}

const RANK_CUTOFFS = [1, 5];
const BINS = 10;

/** `givenRanked` makes the confidence conditional on the verb being one of the first `ranked`. */
export function guessOf(
  row: Float32Array,
  ranked: number,
  answers: readonly number[] = [],
  givenRanked = false,
): Guess {
  let answer: number | undefined;
  for (const column of answers.toSorted((a, b) => a - b)) {
    if (answer === undefined || row[column]! > row[answer]!) answer = column;
  }
  const target = answer === undefined ? Number.NaN : row[answer]!;
  let [best, ahead] = [Number.NEGATIVE_INFINITY, 0];
  for (let column = 0; column < ranked; column++) {
    const score = row[column]!;
    best = Math.max(best, score);
    if (score > target || (score === target && column < answer!)) ahead++;
  }
  if (Number.isNaN(best)) throw new ModelError('The model gave a score that is not a number.');
  const shares = givenRanked && softmaxInPlace(new Float64Array(row.subarray(0, ranked)));
  return {
    rank: answer === undefined ? Number.POSITIVE_INFINITY : ahead,
    confidence: shares ? shares[row.indexOf(best)]! : Math.exp(best),
    none: Math.exp(row.at(-1)!),
  };
}

/** Expected calibration error: how far stated probabilities are from what happens, in bins of equal width. */
class CalibrationError {
  readonly #gaps = new Float64Array(BINS);
  #count = 0;

  add(probability: number, happened: boolean): void {
    this.#gaps[Math.min(BINS - 1, Math.floor(probability * BINS))]! += probability - Number(happened);
    this.#count++;
  }

  get percent(): number {
    return (100 * this.#gaps.reduce((sum, gap) => sum + Math.abs(gap), 0)) / this.#count;
  }
}

/** The ranks of the right verb at each of `SHARES_SEEN`. */
type Ranks = number[][];
const noRanks = (): Ranks => SHARES_SEEN.map(() => []);
const percentWithin = (ranks: number[], cutoff: number) =>
  (100 * ranks.filter((rank) => rank < cutoff).length) / ranks.length;

export class Tally {
  readonly #ranks = noRanks();
  readonly #ranksByMarker = new Map<string, Ranks>();
  readonly #errors = { verb: new CalibrationError(), none: new CalibrationError() };
  readonly #commits = { sentences: 0, made: 0, right: 0, wordsEarly: 0 };

  /** A sentence with no final verb has no accuracy, but any confidence in a verb, and any commitment, is wrong there. */
  add({ guesses, markers, hasVerb, commitment }: ScoredSentence): void {
    for (const [step, length] of lengthsSeen(guesses.length).entries()) {
      const { rank, confidence, none } = guesses[length - 1]!;
      this.#errors.verb.add(confidence, rank === 0);
      this.#errors.none.add(none, !hasVerb);
      if (!hasVerb) continue;
      this.#ranks[step]!.push(rank);
      const marker = markers[step];
      if (marker === undefined) continue;
      if (!this.#ranksByMarker.has(marker)) this.#ranksByMarker.set(marker, noRanks());
      this.#ranksByMarker.get(marker)![step]!.push(rank);
    }
    this.#commits.sentences++;
    if (!commitment) return;
    this.#commits.made++;
    this.#commits.right += Number(commitment.right);
    // Even a guess after the last word before the verb comes one word sooner than hearing it.
    this.#commits.wordsEarly += guesses.length - commitment.word;
  }

  accuracy(): Metrics {
    return Object.fromEntries(
      RANK_CUTOFFS.flatMap((cutoff) =>
        SHARES_SEEN.map((share, step) => [`top${cutoff}_${share}`, percentWithin(this.#ranks[step]!, cutoff)]),
      ),
    );
  }

  calibration(withNone: boolean): Metrics {
    return { ece: this.#errors.verb.percent, ...(withNone && { ece_none: this.#errors.none.percent }) };
  }

  commitment(): Metrics {
    const { sentences, made, right, wordsEarly } = this.#commits;
    return {
      commit_rate: (100 * made) / sentences,
      ...(made > 0 && { commit_accuracy: (100 * right) / made, commit_words_early: wordsEarly / made }),
    };
  }

  /** The most frequent marker first. */
  byCase(): Metrics {
    const metrics: Metrics = {};
    for (const [marker, ranks] of [...this.#ranksByMarker].sort(([, a], [, b]) => b.flat().length - a.flat().length)) {
      for (const [step, share] of SHARES_SEEN.entries()) {
        if (ranks[step]!.length === 0) continue;
        metrics[`case_${marker}_top1_${share}`] = percentWithin(ranks[step]!, 1);
        metrics[`case_${marker}_count_${share}`] = ranks[step]!.length;
      }
    }
    return metrics;
  }
}
