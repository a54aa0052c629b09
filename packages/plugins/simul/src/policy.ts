// The policies: how much of the translations of an unfinished sentence may be committed.

import { z } from 'zod';
import type { TargetLanguage } from './target.ts';

export const policySchema = z.object({
  policy: z.enum(['wait-k', 'agreement', 'anticipate']).describe('When to commit a word'),
  k: z.int().min(1).describe('wait-k: the source words heard before the first word is committed'),
  agree: z.int().min(1).max(20).describe('agreement, anticipate: the successive translations that must agree'),
  holdBack: z.int().min(0).describe("agreement, anticipate: the words at a translation's end that are not committed"),
  confidence: z.number().gt(0).max(1).describe('anticipate: the probability of the futures that must agree'),
  futures: z.int().min(1).max(16).describe('anticipate: the most verbs to translate at each word'),
  likely: z.number().min(0).max(1).describe('anticipate: the least probability of such a verb'),
  maxWords: z.int().min(2).max(200).describe('Cut a sentence at this many words, or at a comma in the last third'),
});
export type Policy = z.output<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  policy: 'anticipate',
  k: 3,
  agree: 2,
  holdBack: 0,
  confidence: 0.7,
  futures: 3,
  likely: 0.005,
  maxWords: 30,
};

/** A model's settings were tuned for its own policy, so another policy starts from the defaults. */
export function choosePolicy(stored: Policy, given: Partial<Policy>): Policy {
  const base = (given.policy ?? stored.policy) === stored.policy ? stored : DEFAULT_POLICY;
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  return policySchema.parse({ ...base, ...Object.fromEntries(chosen) });
}

/** The translation of one way in which the sentence may go on. */
export interface Hypothesis {
  text: string;
  score: number;
  probability: number;
}

export interface Evidence {
  /** Source words so far. */
  heard: number;
  /** The words so far as they are, and then with each likely verb. */
  hypotheses: [plain: Hypothesis, ...futures: Hypothesis[]];
  /** The translations at each earlier word, latest last. */
  earlier: readonly (readonly string[])[];
}

/** Probabilities that should sum to 1 may fall just short. */
const ROUNDING = 1e-6;

const longest = (texts: readonly string[]) =>
  texts.reduce((best, text) => (text.length > best.length ? text : best), '');

/**
 * The longest start that hypotheses with enough probability share. The verbs that were not translated are taken to
 * share whatever all the translated ones do, which is usually all that comes before the verb.
 */
function consensus(target: TargetLanguage, hypotheses: Evidence['hypotheses'], confidence: number): string {
  const witnesses = hypotheses.length > 2 ? hypotheses.slice(1) : hypotheses;
  const untranslated = {
    text: target.shared(witnesses.map(({ text }) => text)),
    probability: Math.max(0, 1 - hypotheses.reduce((sum, { probability }) => sum + probability, 0)),
  };
  const votes = [...hypotheses, untranslated];
  const supported = hypotheses.map(({ text }) => {
    const starts = votes.map((vote) => ({ ...vote, text: target.shared([text, vote.text]) }));
    let support = 0;
    for (const start of starts.sort((a, b) => b.text.length - a.text.length)) {
      support += start.probability;
      if (support >= confidence - ROUNDING) return start.text;
    }
    return '';
  });
  return longest(supported);
}

/** The hypothesis to show, and the length of its start that is safe. That never includes its closing punctuation. */
export function decide(target: TargetLanguage, policy: Policy, { heard, hypotheses, earlier }: Evidence) {
  const agreed = consensus(target, hypotheses, policy.confidence);
  const lead = hypotheses
    .filter(({ text }) => text.startsWith(agreed))
    .reduce((best, hypothesis) => (hypothesis.probability > best.probability ? hypothesis : best));
  const ends = target.wordEnds(lead.text);
  if (policy.policy === 'wait-k') return { lead, safe: ends[Math.min(heard - policy.k, ends.length - 1)] ?? 0 };

  const steps = Array.from({ length: policy.agree - 1 }, (_, back) => earlier.at(-1 - back) ?? []);
  const confirmed = steps.map((texts) => longest(texts.map((text) => target.shared([agreed, text]))).length);
  const limit = Math.min(agreed.length, ends.at(-1 - policy.holdBack) ?? 0, ...confirmed);
  return { lead, safe: ends.findLast((end) => end <= limit) ?? 0 };
}
