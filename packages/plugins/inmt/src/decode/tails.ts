// Two judgements about the end of a list of subwords: what of an old suggestion may follow it, and whether it loops.

import type { Subwords } from '@foreword/text';

/** What follows in `draft` after the place that best matches the end of `tokens`, without the draft's end id. */
export function alignedTail(draft: readonly number[], tokens: readonly number[], subwords: Subwords): number[] {
  const distance = (place: number) => Math.abs(place - tokens.length);
  const [place] = draft
    .flatMap((token, i) => (token === tokens.at(-1) ? i + 1 : []))
    .sort((a, b) => distance(a) - distance(b));
  return place === undefined ? [] : draft.slice(place).filter((token) => token !== subwords.endId);
}

/** Cuts output that ends by saying one thing three times or more back to once. The first `kept` subwords stay. */
export function withoutLoop(tokens: number[], kept: number): number[] {
  for (let period = 1; 3 * period <= tokens.length; period++) {
    let end = tokens.length;
    while (end > period && tokens[end - 1] === tokens[end - 1 - period]) end--;
    if (tokens.length - end >= 2 * period) return tokens.slice(0, Math.max(end, kept));
  }
  return tokens;
}
