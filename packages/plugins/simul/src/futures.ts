// The ways in which a sentence may end: the guesses of a verb model or a parser, and a negation.

import type { Candidate, Input, Result } from '@foreword/core';
import type { Policy } from './policy.ts';
import { unfinished } from './prefixes.ts';
import type { SourceLanguage } from './source.ts';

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

interface Guesser {
  source: SourceLanguage;
  policy: Policy;
  readsPrefixes: boolean;
  anticipate(input: Input): Promise<Anticipation>;
}

/** Each future comes with the `source` that the translator is given for it. */
export async function futuresOf(guesser: Guesser, text: string) {
  const { source: language, policy, readsPrefixes, anticipate } = guesser;
  if (policy.policy !== 'anticipate') return { futures: [], none: 1 };
  const guessed = await anticipate({ text, complete: false });
  // The plain hypothesis would win alone, so the verbs need no translating.
  const { futures, none } = guessed.none >= policy.confidence ? NOTHING_COMING : guessed;
  const verbs = futures.filter(({ score }) => Math.exp(score) >= policy.likely);
  const { negation } = language;
  const negated = negation && !negation.heard.test(text) ? policy.negation : 0;
  const sourceFor = (ending: string) =>
    readsPrefixes ? unfinished(language, text, ending) : language.ended(text, ending);
  const all = verbs.map(({ text, score }) => ({
    text,
    score: score + Math.log(1 - negated),
    source: sourceFor(text),
  }));
  if (negation && negated > 0) {
    const ending = readsPrefixes ? negation.word : negation.ending(verbs[0]?.text);
    all.push({ text: ending, score: Math.log(negated), source: sourceFor(ending) });
  }
  return { futures: all, none: none * (1 - negated) };
}

/** Whether a translator that did not know a guessed word has shown it as it is. Nobody said it. */
export function isCopiedInto(translation: string, future: string, heard: string): boolean {
  const piecesOf = (text: string) => new Set(text.toLowerCase().match(/\p{Lo}|[\p{LC}\p{M}]{4,}/gu));
  const [shown, said] = [piecesOf(translation), piecesOf(heard)];
  return [...piecesOf(future)].some((piece) => shown.has(piece) && !said.has(piece));
}
