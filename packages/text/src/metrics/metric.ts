// What corpus metrics share: each sentence gives counts, and the score is a function of their sums.

export type Statistics = readonly number[];

/** Turns summed statistics into a score from 0 to 100. */
export type Score = (totals: Statistics) => number;

export interface Metric {
  statistics(hypothesis: string, references: readonly string[]): number[];
  score: Score;
}

export function sumStatistics(sentences: readonly Statistics[]): number[] {
  const totals = new Array<number>(sentences[0]?.length ?? 0).fill(0);
  for (const sentence of sentences) addStatistics(totals, sentence);
  return totals;
}

export function addStatistics(totals: number[], sentence: Statistics): void {
  for (let i = 0; i < totals.length; i++) totals[i]! += sentence[i]!;
}

/** `references[i]` holds every reference of `hypotheses[i]`. */
export function corpusScore(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
): number {
  if (hypotheses.length !== references.length) {
    throw new RangeError(`There are ${hypotheses.length} translations, but references for ${references.length}.`);
  }
  return metric.score(sumStatistics(hypotheses.map((text, i) => metric.statistics(text, references[i]!))));
}

/** For statistics of the form [part, whole], such as right words and all words. */
export const percentage: Score = ([part = 0, whole = 0]) => (whole > 0 ? (100 * part) / whole : 0);
