// The paper's five prefixes of a sentence.

/** Percentages of the words before the verb. */
export const SHARES_SEEN = [30, 50, 70, 90, 100];

/** Each share of `length`, rounded up. */
export function lengthsSeen(length: number): number[] {
  return SHARES_SEEN.map((share) => Math.ceil((share * length) / 100));
}
