// The policies: how much of the translations of an unfinished sentence may be committed.

import type { Candidate } from '@foreword/core';
import { z } from 'zod';
import type { TargetLanguage } from './target.ts';

export const policySchema = z.object({
  policy: z.enum(['wait-k', 'agreement', 'anticipate']).describe('When to commit a word'),
  k: z.int().min(1).describe('wait-k: the source words heard before the first word is committed'),
  agree: z.int().min(1).max(20).describe('agreement, anticipate: the successive translations that must agree'),
  holdBack: z.int().min(0).describe("agreement, anticipate: the words at a translation's end that are not committed"),
  confidence: z.number().gt(0).max(1).describe('anticipate: the probability that a word must have'),
  haste: z.number().min(0).lt(1).describe('anticipate: the share by which that falls for each word of lag'),
  futures: z.int().min(0).max(16).describe('anticipate: the most verbs to translate at each word'),
  likely: z.number().min(0).max(1).describe('anticipate: the least probability of such a verb'),
  negation: z.number().min(0).lt(1).describe('anticipate: the probability given to a negation that is still to come'),
  maxWords: z.int().min(2).max(200).describe('Cut a sentence at this many words, or at a comma in the last third'),
});
export type Policy = z.output<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  policy: 'anticipate',
  k: 3,
  agree: 2,
  holdBack: 0,
  confidence: 0.7,
  haste: 0,
  futures: 3,
  likely: 0.005,
  negation: 0.1,
  maxWords: 30,
};

/** For a translator that has learnt from prefixes, whose own probabilities say when to wait. */
export const PREFIX_POLICY: Policy = { ...DEFAULT_POLICY, agree: 1, haste: 0.15, futures: 2, likely: 0.1 };

/** A model's settings were tuned for its own policy, so another policy starts from the defaults. */
export function choosePolicy(stored: Policy, given: Partial<Policy>): Policy {
  const base = (given.policy ?? stored.policy) === stored.policy ? stored : DEFAULT_POLICY;
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  return policySchema.parse({ ...base, ...Object.fromEntries(chosen) });
}

/** The translation of one way in which the sentence may go on. */
export interface Hypothesis extends Candidate {
  probability: number;
}

export interface Evidence {
  /** Source words so far. */
  heard: number;
  /** The length of the committed text, with which every hypothesis starts. */
  committed: number;
  /** The words so far as they are, and then with each future. */
  hypotheses: [plain: Hypothesis, ...futures: Hypothesis[]];
  /** The translations at each earlier word, latest last. */
  earlier: readonly (readonly string[])[];
}

interface Judge {
  target: TargetLanguage;
  policy: Policy;
  readsPrefixes: boolean;
}

/** Probabilities that should sum to 1 may fall just short. */
const ROUNDING = 1e-6;
/** A translator that guesses ahead has its tail shown only up to a word that is less likely than this. */
const LEAST_SHOWN = 0.2;

const longest = (texts: readonly string[]) =>
  texts.reduce((best, text) => (text.length > best.length ? text : best), '');

/** The probability that a word needs, when it is `behind` the source by so many words. */
const needed = ({ confidence, haste }: Policy, behind: number) => confidence * (1 - haste) ** Math.max(0, behind);

/** A word that the translator finds less likely than this is neither committed nor shown, so decoding may stop there. */
export function leastUseful({ policy, readsPrefixes, target }: Judge, heard: number, committed: string): number {
  if (!readsPrefixes || policy.policy !== 'anticipate') return 0;
  return Math.min(LEAST_SHOWN, needed(policy, heard - target.wordEnds(committed).length - 1));
}

/** The translator's own probability of the words between two offsets. */
function probabilityOf({ tokens = [] }: Hypothesis, from: number, to: number): number {
  return Math.exp(tokens.reduce((sum, { end = 0, score = 0 }) => sum + (from < end && end <= to ? score : 0), 0));
}

/**
 * The hypotheses, and one more for the verbs that were not translated. A translator that reads prefixes has allowed
 * for those in the plain hypothesis. Otherwise they are taken to share whatever all the translated ones do, which is
 * usually all that comes before the verb.
 */
function votesOf({ target, readsPrefixes }: Judge, hypotheses: Evidence['hypotheses']): Hypothesis[] {
  const probability = Math.max(0, 1 - hypotheses.reduce((sum, { probability }) => sum + probability, 0));
  if (readsPrefixes) return [...hypotheses, { ...hypotheses[0], probability }];
  const witnesses = hypotheses.length > 2 ? hypotheses.slice(1) : hypotheses;
  return [...hypotheses, { text: target.shared(witnesses.map(({ text }) => text)), score: 0, probability }];
}

/** The longest start whose every word has enough probability, summed over the hypotheses that agree up to there. */
function consensus(judge: Judge, { hypotheses, committed, heard }: Evidence): string {
  const { target, policy, readsPrefixes } = judge;
  if (policy.policy !== 'anticipate') return hypotheses[0].text;
  const votes = votesOf(judge, hypotheses);
  const supported = hypotheses.map(({ text }) => {
    const shared = votes.map((vote) => target.shared([text, vote.text]).length);
    let from = committed;
    for (const [place, end] of target.wordEnds(text).entries()) {
      if (end <= committed) continue;
      const support = votes.reduce((sum, vote, at) => {
        const own = readsPrefixes ? probabilityOf(vote, from, end) : 1;
        return sum + (shared[at]! >= end ? vote.probability * own : 0);
      }, 0);
      if (support < needed(policy, heard - place - 1) - ROUNDING) break;
      from = end;
    }
    return text.slice(0, from);
  });
  return longest(supported);
}

/**
 * Whether futures that have this probability in all can change what `decide` says of the plain hypothesis. Mostly they
 * cannot, since its next word is too sure or too unsure, and then they need no translating.
 */
export function futuresMatter(judge: Judge, evidence: Evidence, probability: number): boolean {
  const { policy, readsPrefixes, target } = judge;
  const [plain] = evidence.hypotheses;
  const behind = evidence.heard - target.wordEnds(plain.text.slice(0, evidence.committed)).length - 1;
  // They could be needed later, lead, or commit a word of their own.
  if (!readsPrefixes || policy.agree > 1 || probability >= Math.min(1 / 3, needed(policy, behind) - ROUNDING))
    return true;
  const [least, most] = ['', plain.text].map((text) =>
    consensus(judge, { ...evidence, hypotheses: [plain, { text, score: 0, probability }] }),
  );
  return least !== most;
}

/**
 * The hypothesis to show, the length of its start that is `safe` to commit, and of the start that is `likely` enough
 * to show. The safe part never includes closing punctuation.
 */
export function decide(judge: Judge, evidence: Evidence): { lead: Hypothesis; safe: number; likely?: number } {
  const { target, policy, readsPrefixes } = judge;
  const { heard, committed, hypotheses, earlier } = evidence;
  const agreed = consensus(judge, evidence);
  const lead = (readsPrefixes ? votesOf(judge, hypotheses) : hypotheses)
    .filter(({ text }) => text.startsWith(agreed))
    .reduce((best, hypothesis) => (hypothesis.probability > best.probability ? hypothesis : best));
  const ends = target.wordEnds(lead.text);
  const wild = ends.findIndex(
    (end, at) => end > committed && probabilityOf(lead, ends[at - 1] ?? 0, end) < LEAST_SHOWN,
  );
  const likely = readsPrefixes && wild >= 0 ? (ends[wild - 1] ?? 0) : undefined;
  if (policy.policy === 'wait-k') return { lead, likely, safe: ends[Math.min(heard - policy.k, ends.length - 1)] ?? 0 };

  const steps = Array.from({ length: policy.agree - 1 }, (_, back) => earlier.at(-1 - back) ?? []);
  const confirmed = steps.map((texts) => longest(texts.map((text) => target.shared([agreed, text]))).length);
  const limit = Math.min(agreed.length, ends.at(-1 - policy.holdBack) ?? 0, ...confirmed);
  return { lead, likely, safe: ends.findLast((end) => end <= limit) ?? 0 };
}
