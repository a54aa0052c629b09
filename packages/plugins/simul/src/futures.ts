// Reads the result of a verb model or a parser as the ways in which a sentence may end.

import type { Candidate, Result } from '@foreword/core';

export interface Anticipation {
  /** Words that would end the sentence, best first, with natural-log probabilities. */
  futures: Candidate[];
  /** The probability that no such word is coming. */
  none: number;
}

export const NOTHING_COMING: Anticipation = { futures: [], none: 1 };

/** A head word that comes before the last is spoken only if it is likelier than all others together. */
const SURE = Math.log(0.5);

export function anticipationOf({ candidates, anticipated, none = 0 }: Result, gap: string): Anticipation {
  const endings = anticipated ? anticipated.at(-1)?.candidates : candidates;
  if (!endings?.length) return NOTHING_COMING;
  const before = (anticipated ?? [])
    .slice(0, -1)
    .flatMap(({ candidates: [best] }) => (best && best.score > SURE ? best.text : []));
  return { futures: endings.map(({ text, score }) => ({ text: [...before, text].join(gap), score })), none };
}
