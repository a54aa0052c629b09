// Whether two systems differ on the same sentences: sacreBLEU's two paired tests, for any summed statistics.

import { addStatistics, type Score, type Statistics, sumStatistics } from './metric.ts';

export interface PairedSamples {
  /** One row for each sentence, in the same order for both. */
  baseline: readonly Statistics[];
  system: readonly Statistics[];
  score: Score;
  /** Uniform in [0, 1). Seed it, so that a comparison can be repeated. */
  random(): number;
  trials?: number;
}

export interface Comparison {
  baseline: number;
  system: number;
  /** Two-sided: how often chance gives a difference at least this large. */
  pValue: number;
}

export interface BootstrapComparison extends Comparison {
  /** Holds 95% of the resampled values of `system - baseline`. */
  interval: [low: number, high: number];
}

/** Resamples the sentences with replacement (Koehn 2004). */
export function pairedBootstrap({ trials = 1000, ...samples }: PairedSamples): BootstrapComparison {
  const { baseline, system, random } = samples;
  const differences = simulate(samples, trials, () => {
    const drawn = Math.floor(random() * baseline.length);
    return [baseline[drawn]!, system[drawn]!];
  }).sort((a, b) => a - b);
  const meanSize = differences.reduce((sum, difference) => sum + Math.abs(difference), 0) / trials;
  const tail = Math.floor(trials / 40);
  const byChance = differences.map((difference) => Math.abs(difference) - meanSize);
  return { ...compare(samples, byChance), interval: [differences[tail]!, differences[trials - 1 - tail]!] };
}

/** Swaps the systems' outputs for each sentence at random (Riezler and Maxwell 2005). */
export function approximateRandomisation({ trials = 10_000, ...samples }: PairedSamples): Comparison {
  const { baseline, system, random } = samples;
  const differences = simulate(samples, trials, (i) =>
    random() < 0.5 ? [baseline[i]!, system[i]!] : [system[i]!, baseline[i]!],
  );
  return compare(samples, differences.map(Math.abs));
}

/** The difference in score between two corpora made by `draw`, for each trial. */
function simulate(
  { baseline, system, score }: PairedSamples,
  trials: number,
  draw: (sentence: number) => [Statistics, Statistics],
): number[] {
  if (baseline.length !== system.length || baseline.length === 0) {
    throw new RangeError(`A paired test needs the same sentences, but got ${baseline.length} and ${system.length}.`);
  }
  return Array.from({ length: trials }, () => {
    const first = baseline[0]!.map(() => 0);
    const second = [...first];
    for (let sentence = 0; sentence < baseline.length; sentence++) {
      const drawn = draw(sentence);
      addStatistics(first, drawn[0]);
      addStatistics(second, drawn[1]);
    }
    return score(second) - score(first);
  });
}

function compare(samples: PairedSamples, byChance: readonly number[]): Comparison {
  const baseline = samples.score(sumStatistics(samples.baseline));
  const system = samples.score(sumStatistics(samples.system));
  // Ties count, unlike in sacreBLEU, where a system differs significantly from itself.
  const observed = Math.abs(system - baseline) - 1e-9;
  const asLarge = byChance.filter((difference) => difference >= observed).length;
  return { baseline, system, pValue: (asLarge + 1) / (byChance.length + 1) };
}
