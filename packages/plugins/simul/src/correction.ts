// Tells whether a translation that is bound to committed words means something else than the translator's own choice.

import type { Warning } from '@foreword/core';
import { findFaults } from '@foreword/translation';

/** The reason for words that translate what the recogniser has taken back. */
export const REVISION = 'revision';

/** In natural-log probability. A paraphrase seldom costs this much, and a wrong word mostly costs more. */
const SCORE_MARGIN = { fixed: 4, perWord: 0.15 };
/** A translation with less than this share of the other's letters, and some to spare, has dropped words. */
const LENGTH = { share: 0.7, spare: 4 };
/** Not the `ve` of `I've`, which comes and goes with the phrasing. */
const WORD = /\p{Lo}|(?<![\p{LC}'’])\p{LC}+|\p{N}+/gu;

interface Scored {
  text: string;
  score: number;
  warnings?: Warning[];
}

const lettersIn = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').length;
const isShorter = (text: string, other: string) => lettersIn(text) + LENGTH.spare < LENGTH.share * lettersIn(other);

/** The kinds of what is wrong with `bound`, which starts with `said`, and is right in `own`. */
export function differences(
  source: string,
  { own, bound, said }: { own: Scored; bound: Scored; said: string },
  languages: readonly [string, string],
  wasRevised: boolean,
): string[] {
  const faultsOf = ({ text, warnings = [] }: Scored) => [...warnings, ...findFaults(source, text, languages)];
  const [ownFaults, boundFaults] = [faultsOf(own), faultsOf(bound)];
  const has = (faults: Warning[], kind: string) => faults.some((fault) => fault.kind === kind);
  const reasons = new Set(
    boundFaults.flatMap(({ kind, message }) => (ownFaults.some((fault) => fault.message === message) ? [] : kind)),
  );
  // The two are easier to compare with each other than with the source.
  if (!has(ownFaults, 'negation') && has(findFaults(own.text, bound.text, [languages[1], languages[1]]), 'negation')) {
    reasons.add('negation');
  }
  if (!has(ownFaults, 'repetition') && isShorter(bound.text, own.text)) reasons.add('omission');
  if (!has(ownFaults, 'omission') && isShorter(own.text, bound.text)) reasons.add('addition');
  const ownWords = new Set(own.text.toLowerCase().match(WORD));
  if (
    wasRevised &&
    said
      .toLowerCase()
      .match(WORD)
      ?.some((word) => !ownWords.has(word))
  )
    reasons.add(REVISION);

  const margin = SCORE_MARGIN.fixed + SCORE_MARGIN.perWord * own.text.split(' ').length;
  const isOwnSound = ownFaults.every(({ kind }) => has(boundFaults, kind));
  if (reasons.size === 0 && isOwnSound && own.score - bound.score > margin) reasons.add('wording');
  return [...reasons];
}
