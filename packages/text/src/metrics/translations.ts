// Scores one system's translations by every metric, alone or beside another's.

import { writesSpaces } from '../language.ts';
import { bleu, bleuFor } from './bleu.ts';
import { chrf } from './chrf.ts';
import { type Metric, sumStatistics } from './metric.ts';
import { mwer } from './mwer.ts';
import { nistFor } from './nist.ts';
import { pairedBootstrap } from './significance.ts';

export interface ScoredSystems {
  /** For each line, all its references. */
  references: readonly string[][];
  system: readonly string[];
  baseline?: readonly string[];
  /** Gives a source of numbers from 0 to 1. It is called for each metric, so that all can see the same samples. */
  newRandom(): { float(): number };
}

/** Word metrics take a language without spaces character by character, unless its text comes split into words. */
export function translationMetrics(references: readonly string[][], language: string, tokenised = false) {
  const apart = (text: string) => Array.from(text).join(' ');
  const overCharacters = (metric: Metric): Metric => ({
    ...metric,
    statistics: (hypothesis, own) => metric.statistics(apart(hypothesis), own.map(apart)),
  });
  if (tokenised || writesSpaces(language)) return { bleu, chrf, nist: nistFor(references.flat()), mwer };
  const nist = overCharacters(nistFor(references.flat().map(apart)));
  return { bleu: bleuFor(language), chrf, nist, mwer: overCharacters(mwer) };
}

/** With a baseline, each metric also has `_baseline` and a `_p_value` by paired bootstrap. */
export function scoreSystems(metrics: Record<string, Metric>, systems: ScoredSystems): Record<string, number> {
  const figures: Record<string, number> = {};
  for (const [name, { statistics, score }] of Object.entries(metrics)) {
    const counted = (texts: readonly string[]) =>
      texts.map((text, line) => statistics(text, systems.references[line]!));
    const system = counted(systems.system);
    figures[name] = score(sumStatistics(system));
    if (!systems.baseline) continue;
    const random = systems.newRandom();
    const comparison = pairedBootstrap({
      system,
      baseline: counted(systems.baseline),
      score,
      random: () => random.float(),
    });
    figures[`${name}_baseline`] = comparison.baseline;
    figures[`${name}_p_value`] = comparison.pValue;
  }
  return figures;
}
