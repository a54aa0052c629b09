// Translates one sentence as it grows. A step makes a new draft, so one that is aborted changes nothing.

import type { Candidate, Input, Predictor, Warning } from '@foreword/core';
import { findFaults, unsettled } from '@foreword/translation';
import { allDone, batched } from './batcher.ts';
import { type Anticipation, anticipationOf, NOTHING_COMING } from './futures.ts';
import { decide, type Evidence, type Policy } from './policy.ts';
import type { SourceLanguage } from './source.ts';
import type { TargetLanguage } from './target.ts';

/** The loaded models, and how to use them. */
export interface Parts {
  source: SourceLanguage;
  target: TargetLanguage;
  policy: Policy;
  translator: Pick<Predictor, 'predict'>;
  anticipator?: Pick<Predictor, 'predict'>;
}

export interface Interpreter extends Pick<Parts, 'source' | 'target' | 'policy'> {
  translate(input: Input): Promise<Candidate | undefined>;
  anticipate(input: Input): Promise<Anticipation>;
}

export interface Draft {
  /** The sentence so far, as it was given, and its number of words. */
  source: string;
  heard: number;
  committed: string;
  tentative: string;
  score: number;
  futures: Candidate[];
  /** The translations of the latest shorter sources. */
  steps: { source: string; texts: string[] }[];
  /** The last steps in a row at which the translator's own choices all contradicted what was committed. */
  contradicted: number;
  /** What is wrong with a finished sentence. */
  warnings: Warning[];
}

export const NEW_DRAFT: Draft = {
  source: '',
  heard: 0,
  committed: '',
  tentative: '',
  score: 0,
  futures: [],
  steps: [],
  contradicted: 0,
  warnings: [],
};

/** After this many such steps, its own choice seldom fits again, and is not asked for until the sentence ends. */
const PATIENCE = 2;

/** For one piece of work: see `batched`. */
export function interpreterOf({ translator, anticipator, ...rest }: Parts, signal?: AbortSignal): Interpreter {
  const gap = rest.source.spaced ? ' ' : '';
  return {
    ...rest,
    translate: batched(
      translator,
      { top: 1, signal },
      ({ candidates: [best] }) => best && { text: best.text, score: best.score },
    ),
    anticipate: anticipator
      ? batched(anticipator, { top: rest.policy.futures, signal }, (result) => anticipationOf(result, gap))
      : async () => NOTHING_COMING,
  };
}

/** The translator's own choice if that fits what is committed, and otherwise its completion of that. */
async function translateAfter({ translate, target }: Interpreter, input: Input, committed: string, asksOwn = true) {
  const prefixes = committed === '' ? [undefined] : [undefined, committed, committed + target.gap];
  for (const prefix of prefixes.slice(asksOwn ? 0 : 1)) {
    const best = await translate({ ...input, prefix });
    const tidy = best?.text.trim().replace(/\s{2,}|[^\S\u00a0\u202f]/g, ' ');
    if (best && tidy && target.continues(tidy, committed)) return { text: tidy, score: best.score, isOwn: !prefix };
  }
  return { text: committed, score: 0, isOwn: committed === '' };
}

async function anticipationFor({ policy, anticipate }: Interpreter, text: string): Promise<Anticipation> {
  if (policy.policy !== 'anticipate') return NOTHING_COMING;
  const { futures, none } = await anticipate({ text, complete: false });
  // The plain hypothesis would win alone, so the futures need no translating.
  if (none >= policy.confidence) return NOTHING_COMING;
  return { futures: futures.filter(({ score }) => Math.exp(score) >= policy.likely), none };
}

/** The draft once the unfinished sentence is `source`, which may be longer than before, shorter or revised. */
export async function advance(interpreter: Interpreter, draft: Draft, source: string, heard: number): Promise<Draft> {
  if (source === draft.source) return draft;
  const { source: language, target, policy } = interpreter;
  const text = language.written(source);
  const { futures, none } = await anticipationFor(interpreter, text);
  const hypothesise = async (text: string, probability: number) => ({
    ...(await translateAfter(interpreter, { text, complete: false }, draft.committed, draft.contradicted < PATIENCE)),
    probability,
  });
  const [plain, ...anticipated] = await allDone([
    hypothesise(text, none),
    ...futures.map((future) => hypothesise(language.ended(text, future.text), Math.exp(future.score))),
  ]);
  const hypotheses: Evidence['hypotheses'] = [plain!, ...anticipated];
  const contradicted = [plain!, ...anticipated].some(({ isOwn }) => isOwn) ? 0 : draft.contradicted + 1;

  // Translations of words that have since been revised confirm nothing.
  const earlier = draft.steps.filter(
    (step) => text.startsWith(language.spaced ? `${step.source} ` : step.source) && text !== step.source,
  );
  const { lead, safe } = decide(target, policy, { heard, hypotheses, earlier: earlier.map(({ texts }) => texts) });
  const cut = unsettled(text, lead.text, [language.language, target.language]).find(
    ({ start, end }) => start < safe && safe < end,
  );
  const settled = cut ? (target.wordEnds(lead.text).findLast((end) => end <= cut.start) ?? 0) : safe;
  const committed = lead.text.slice(0, Math.max(settled, draft.committed.length));
  const steps = [...earlier, { source: text, texts: hypotheses.map((hypothesis) => hypothesis.text) }].slice(
    -policy.agree - 1,
  );
  const tentative = lead.text.slice(committed.length).replace(/[.!?。！？।]+$/, '');
  return { source, heard, committed, tentative, score: lead.score, futures, steps, contradicted, warnings: [] };
}

/** Commits all of the translation. A sentence that is `cut` for its length gets no stop. */
export async function finish(interpreter: Interpreter, draft: Draft, source: string, cut = false): Promise<Draft> {
  const text = interpreter.source.written(source);
  const whole = cut ? text : interpreter.source.ended(text);
  const best = await translateAfter(interpreter, { text: whole }, draft.committed);
  const faults = findFaults(whole, best.text, [interpreter.source.language, interpreter.target.language]);
  const warnings = faults.map(({ kind, message }) => ({ kind, message }));
  return { ...NEW_DRAFT, source, committed: best.text, score: best.score, warnings };
}
