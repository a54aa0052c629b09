// Scores a model in training on the five prefixes of each dev sentence.

import type { Validation } from '@foreword/core';
import type { Score } from '../model/open.ts';
import { bestIndices } from '../model/scoring.ts';
import { SHARES_SEEN } from '../shares.ts';
import type { SynonymSets } from '../text/synonyms.ts';
import type { Observation } from './calibration.ts';
import type { EncodedSentence } from './losses.ts';

export async function observe(score: Score, prefixes: readonly EncodedSentence[]): Promise<Observation[]> {
  const scored = await score(prefixes.map(({ ids }) => ids));
  return prefixes.map(({ label }, index) => ({ label, logProbabilities: scored[index]!.logProbabilities }));
}

/** The loss over all prefixes, and the accuracy just before the verb where the model knows that verb. */
export function validationOf(observations: readonly Observation[], sets?: SynonymSets): Validation {
  let [loss, known, right] = [0, 0, 0];
  for (const [index, { label, logProbabilities }] of observations.entries()) {
    const verbs = logProbabilities.length - 2;
    const answers = sets?.[label] ?? [label];
    loss -= Math.max(...answers.map((answer) => logProbabilities[answer]!)) / observations.length;
    if (SHARES_SEEN[index % SHARES_SEEN.length] !== 100 || label >= verbs) continue;
    known++;
    if (answers.includes(bestIndices(logProbabilities, verbs, 1)[0]!)) right++;
  }
  return { score: -loss, metrics: { dev_loss: loss, ...(known > 0 && { dev_top1_100: (100 * right) / known }) } };
}
