// Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), and pruning by count.

import { histogram } from '../data/rows.ts';
import { assertIntact, BEGIN, type CountedLevel, type Level, type ScoredLevel, selectNgrams } from './ngrams.ts';

/** For counts of 0, 1, 2 and more, where the data gives no discounts: tiny corpora, and tags. */
const FALLBACK_DISCOUNTS = [0, 0.5, 1, 1.5];
/** What ARPA files give `<s>`, which is never predicted. */
const NEVER = -99 * Math.LN10;

function discountsOf(counts: Int32Array): Float64Array {
  const having = new Int32Array(5);
  for (let ngram = 0; ngram < counts.length; ngram++) if (counts[ngram]! < 5) having[counts[ngram]!]!++;
  const y = having[1]! / (having[1]! + 2 * having[2]!);
  const discounts = [1, 2, 3].map((count) => count - ((count + 1) * y * having[count + 1]!) / having[count]!);
  const areSound = discounts.every((discount, index) => discount > 0 && discount < index + 1);
  return Float64Array.from(areSound ? [0, ...discounts] : FALLBACK_DISCOUNTS);
}

/** How many symbols come before each n-gram of level `n`. It is 0 at the top, and for those that start with `<s>`. */
export function leftExtensions(levels: readonly CountedLevel[], n: number): Int32Array {
  return histogram(levels[n + 1]?.suffixes ?? new Int32Array(), levels[n]!.symbols.length);
}

/** An n-gram's left extensions, or its own count if it has none. */
function adjustedCounts(levels: readonly CountedLevel[], n: number): Int32Array {
  const raw = levels[n]!.counts;
  if (n > 0 && n === levels.length - 1) return raw;
  const counts = leftExtensions(levels, n);
  for (let ngram = 0; ngram < counts.length; ngram++) counts[ngram] ||= raw[ngram]!;
  if (n === 0) counts[BEGIN] = 0;
  return counts;
}

/** One level's probabilities, from those of the level before. It also sets that level's `backoffs`. */
function interpolate({ contexts, suffixes }: Level, counts: Int32Array, shorter: Float64Array, backoffs: Float32Array) {
  const discounts = discountsOf(counts);
  const seenOnce = Math.log(discounts[1]!);
  const probabilities = new Float64Array(counts.length);
  for (let first = 0, end = 0; first < counts.length; first = end) {
    const context = contexts[first]!;
    let total = 0;
    let freed = 0;
    for (; end < counts.length && contexts[end] === context; end++) {
      assertIntact(counts[end]! >= 0);
      total += counts[end]!;
      freed += discounts[Math.min(3, counts[end]!)]!;
    }
    assertIntact(total > 0);
    // Most contexts were seen once.
    backoffs[context] = total === 1 ? seenOnce : Math.log(freed / total);
    for (let ngram = first; ngram < end; ngram++) {
      const own = counts[ngram]! - discounts[Math.min(3, counts[ngram]!)]!;
      probabilities[ngram] = (own + freed * shorter[suffixes[ngram]!]!) / total;
    }
  }
  return probabilities;
}

function logarithms(values: Float64Array): Float32Array {
  const logs = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) logs[at] = Math.log(values[at]!);
  return logs;
}

/** Reads an n-gram's count only if it has no left extension. Symbols never seen share the uniform part. */
export function kneserNey(levels: readonly CountedLevel[]): ScoredLevel[] {
  const scored: ScoredLevel[] = [];
  let probabilities = Float64Array.of(1 / (levels[0]!.symbols.length - 1));
  for (const [n, level] of levels.entries()) {
    const { contexts, suffixes, symbols } = level;
    const backoffs = scored[n - 1]?.backoffs ?? new Float32Array(1);
    probabilities = interpolate(level, adjustedCounts(levels, n), probabilities, backoffs);
    const logProbabilities = logarithms(probabilities);
    scored.push({ contexts, suffixes, symbols, logProbabilities, backoffs: new Float32Array(symbols.length) });
  }
  scored[0]!.logProbabilities[BEGIN] = NEVER;
  return scored;
}

/** The least count at each level that leaves at most `limit` n-grams, or only the unigrams. Long n-grams go first. */
function leastCounts(levels: readonly CountedLevel[], limit: number): number[] {
  const least = levels.map(() => 0);
  const left = levels.map(({ counts }) => counts);
  const fits = () => left.reduce((sum, { length }) => sum + length, 0) <= Math.max(limit, left[0]!.length);
  for (let count = 2; !fits(); count = Math.ceil(1.3 * count)) {
    for (let n = levels.length - 1; n > 0 && !fits(); n--) {
      least[n] = count;
      left[n] = left[n]!.filter((own) => own >= count);
    }
  }
  return least;
}

/** Drops the rarest n-grams. The others keep their probabilities, and new back-offs make every context sum to 1. */
export function prunedKneserNey(levels: readonly CountedLevel[], limit: number): ScoredLevel[] {
  const least = leastCounts(levels, limit);
  const pruned = selectNgrams(kneserNey(levels), (n) => {
    const { counts } = levels[n]!;
    return counts.map((_, ngram) => ngram).filter((ngram) => counts[ngram]! >= least[n]!);
  });
  for (let n = 1; n < pruned.length; n++) {
    if (least[n] === 0) continue;
    const [{ contexts, suffixes, logProbabilities }, shorter] = [pruned[n]!, pruned[n - 1]!];
    const left = new Float64Array(shorter.symbols.length).fill(1);
    const leftBelow = left.slice();
    for (let ngram = 0; ngram < contexts.length; ngram++) {
      left[contexts[ngram]!]! -= Math.exp(logProbabilities[ngram]!);
      leftBelow[contexts[ngram]!]! -= Math.exp(shorter.logProbabilities[suffixes[ngram]!]!);
    }
    const logOf = (mass: number) => Math.log(Math.max(mass, 1e-9));
    shorter.backoffs.set(left.map((mass, context) => logOf(mass) - logOf(leftBelow[context]!)));
  }
  return pruned.filter(({ symbols }) => symbols.length > 0);
}
