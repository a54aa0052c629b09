// Translates one sentence as it grows. A step makes a new draft, so one that is aborted changes nothing.

import type { Candidate, Input, Predictor, Warning } from '@foreword/core';
import type { SegmenterResult } from '@foreword/segmenter';
import { findFaults, unsettled } from '@foreword/translation';
import { allDone, Batcher } from './batcher.ts';
import { differences, REVISION } from './correction.ts';
import { type Anticipation, anticipationOf, futuresOf, isCopiedInto, NOTHING_COMING } from './futures.ts';
import { decide, type Evidence, futuresMatter, leastUseful, type Policy } from './policy.ts';
import { beforeGap, unfinished } from './prefixes.ts';
import type { SourceLanguage } from './source.ts';
import type { TargetLanguage } from './target.ts';

/** The loaded models, and how to use them. */
export interface Parts {
  source: SourceLanguage;
  target: TargetLanguage;
  policy: Policy;
  translator: Pick<Predictor, 'predict'>;
  /** The translator was trained on unfinished sentences, so the probabilities of its words mean something there. */
  readsPrefixes: boolean;
  anticipator?: Pick<Predictor, 'predict'>;
  segmenter?: Pick<Predictor, 'predict'>;
}

export interface Translation extends Pick<Candidate, 'text' | 'score' | 'tokens'> {
  warnings?: Warning[];
}

export interface Interpreter extends Pick<Parts, 'source' | 'target' | 'policy' | 'readsPrefixes'> {
  translate(input: Input): Promise<Translation | undefined>;
  anticipate(input: Input): Promise<Anticipation>;
  findEnds(input: Input): Promise<Pick<SegmenterResult, 'ends' | 'possibleEnds'>>;
  /** For measuring what corrections are worth. */
  neverCorrects?: boolean;
}

export interface Draft {
  /** The sentence so far, as it was given, and its number of words. */
  source: string;
  heard: number;
  committed: string;
  tentative: string;
  /** All of the translation after `committed`, which the next one mostly repeats. */
  tail: string;
  score: number;
  futures: Candidate[];
  /** The translations of the latest shorter sources. */
  steps: { source: string; texts: string[] }[];
  /** The words that `committed` rests on, as `wording` gives them, and whether earlier ones were taken back. */
  basis: string;
  wasRevised: boolean;
  /** What was committed and then corrected, oldest first, and the kinds of its faults. */
  retracted: readonly string[];
  reasons: readonly string[];
  /** What is wrong with a finished sentence. */
  warnings: Warning[];
}

export const NEW_DRAFT: Draft = {
  source: '',
  heard: 0,
  committed: '',
  tentative: '',
  tail: '',
  score: 0,
  futures: [],
  steps: [],
  basis: '',
  wasRevised: false,
  retracted: [],
  reasons: [],
  warnings: [],
};

export const CLOSING_STOP = /[.!?。！？।]+$/;

/** For one piece of work: see `Batcher`. */
export function interpreterOf(
  { translator, anticipator, segmenter, ...rest }: Parts,
  signal?: AbortSignal,
): Interpreter {
  const gap = rest.source.spaced ? ' ' : '';
  const batcher = new Batcher();
  // In the order of a step, so that no sentence falls a batch behind the others.
  const findEnds =
    segmenter && batcher.asker({ predictor: segmenter, options: { signal } }, (result) => result as SegmenterResult);
  const top = rest.policy.futures;
  const anticipate =
    anticipator &&
    top > 0 &&
    batcher.asker({ predictor: anticipator, options: { top, signal } }, (result) => anticipationOf(result, gap));
  const translating = (isPatient: boolean) =>
    batcher.asker(
      { predictor: translator, options: { top: 1, signal }, isPatient },
      ({ candidates: [best], warnings }) => best && { ...best, warnings },
    );
  const [growing, ended] = [translating(false), translating(true)];
  return {
    ...rest,
    translate: (input) => (input.complete === false ? growing : ended)(input),
    anticipate: anticipate || (async () => NOTHING_COMING),
    findEnds: findEnds ?? (async () => ({ ends: [], possibleEnds: [] })),
  };
}

/** The best translation that goes on from what is committed. */
async function translateAfter({ translate, target }: Interpreter, input: Input, committed = ''): Promise<Translation> {
  for (const prefix of committed === '' ? [undefined] : [committed, committed + target.gap]) {
    const best = await translate({ ...input, prefix });
    if (!best) continue;
    const whole = target.written(best.text);
    const text = input.complete === false ? beforeGap(whole).trimEnd() : whole;
    if (text && target.continues(text, committed)) {
      return { ...best, text, tokens: whole.length === best.text.trimEnd().length ? best.tokens : undefined };
    }
  }
  return { text: committed, score: 0 };
}

/** The draft with all that it has committed taken back. */
export function retract(draft: Draft, reasons: readonly string[]): Draft {
  if (draft.committed === '') return draft;
  const [retracted, all] = [[...draft.retracted, draft.committed], [...new Set([...draft.reasons, ...reasons])]];
  return { ...draft, committed: '', tail: '', steps: [], wasRevised: false, retracted, reasons: all };
}

/**
 * The translation that goes on from what is committed, unless the translator's own choice means something else.
 * Then it is that choice, and the draft has taken its words back.
 */
async function checked(interpreter: Interpreter, draft: Draft, input: Input, said = draft.committed) {
  const { source, target, neverCorrects } = interpreter;
  const own = await translateAfter(interpreter, input);
  if (target.continues(own.text, said)) return { draft, best: own };
  const bound = await translateAfter(interpreter, { ...input, draft: { text: draft.tail } }, said);
  const languages = [source.language, target.language] as const;
  const reasons = neverCorrects ? [] : differences(input.text, { own, bound, said }, languages, draft.wasRevised);
  return reasons.length > 0 ? { draft: retract(draft, reasons), best: own } : { draft, best: bound };
}

/** A source that only grows, or that shrinks for a moment, takes nothing back. */
function heardAgain({ source: language }: Interpreter, draft: Draft, source: string) {
  const wording = language.wording(source);
  const isRevised = draft.committed !== '' && !wording.startsWith(draft.basis) && !draft.basis.startsWith(wording);
  const basis = draft.committed !== '' && draft.basis.startsWith(wording) ? draft.basis : wording;
  return { isRevised, draft: { ...draft, source, basis, wasRevised: draft.wasRevised || isRevised } };
}

function owesNegation({ source, target }: Interpreter, text: string, translation: string): boolean {
  if (!source.negation?.heard.test(text)) return false;
  return findFaults(text, translation, [source.language, target.language]).some(({ kind }) => kind === 'negation');
}

/**
 * The draft once the unfinished sentence is `source`, which may be longer than before, shorter or revised.
 * With `waits`, it commits nothing more.
 */
export async function advance(
  interpreter: Interpreter,
  before: Draft,
  source: string,
  heard: number,
  waits = false,
): Promise<Draft> {
  if (source === before.source) return before;
  const { source: language, target, policy, readsPrefixes } = interpreter;
  const text = language.written(source);
  const soFar = readsPrefixes ? unfinished(language, text) : text;
  let { draft, isRevised } = heardAgain(interpreter, before, source);
  if (isRevised) ({ draft } = await checked(interpreter, draft, { text: soFar, complete: false, draft: { text: '' } }));
  else if (readsPrefixes && draft.committed !== '' && owesNegation(interpreter, text, draft.committed)) {
    // The listener is misled until it is corrected, so this does not wait for the end. Other faults may yet mend.
    const { draft: corrected } = await checked(interpreter, { ...draft, reasons: [] }, { text: language.ended(text) });
    if (corrected.reasons.includes('negation')) draft = retract(draft, ['negation']);
  }

  const { futures, none } = await futuresOf(interpreter, text);
  const tail = { text: draft.tail, least: leastUseful(interpreter, heard, draft.committed) };
  const translateAll = (sources: string[]) =>
    allDone(
      sources.map((text) => translateAfter(interpreter, { text, complete: false, draft: tail }, draft.committed)),
    );
  const sources = futures.map(({ source }) => source);
  // Other translators nearly always need their futures, so those go in the same batch. The batcher remembers them.
  const [plain] = await translateAll(readsPrefixes ? [soFar] : [soFar, ...sources]);
  const alone: Evidence = {
    heard,
    committed: draft.committed.length,
    hypotheses: [{ ...plain!, probability: none }],
    earlier: [],
  };
  const mass = futures.reduce((sum, { score }) => sum + Math.exp(score), 0);
  const translated = futuresMatter(interpreter, alone, mass) ? await translateAll(sources) : [];
  const anticipated = translated.flatMap((translation, at) => {
    const { text: future, score } = futures[at]!;
    return isCopiedInto(translation.text, future, text) ? [] : { ...translation, probability: Math.exp(score) };
  });
  const hypotheses: Evidence['hypotheses'] = [...alone.hypotheses, ...anticipated];

  // Translations of words that have since been revised confirm nothing.
  const earlier = draft.steps.filter(
    (step) => text.startsWith(language.spaced ? `${step.source} ` : step.source) && text !== step.source,
  );
  const { lead, safe, likely } = decide(interpreter, {
    ...alone,
    hypotheses,
    earlier: earlier.map(({ texts }) => texts),
  });
  const cut = unsettled(text, lead.text, [language.language, target.language]).find(
    ({ start, end }) => start < safe && safe < end,
  );
  const repeatsMistake =
    draft.reasons.includes('negation') && draft.retracted.some((said) => lead.text.startsWith(said));
  const holds = waits || (readsPrefixes && (repeatsMistake || owesNegation(interpreter, text, lead.text)));
  const settled = holds ? 0 : cut ? (target.wordEnds(lead.text).findLast((end) => end <= cut.start) ?? 0) : safe;
  const committed = lead.text.slice(0, Math.max(settled, draft.committed.length));
  return {
    ...draft,
    heard,
    committed,
    tentative: lead.text.slice(committed.length, likely).replace(CLOSING_STOP, ''),
    tail: lead.text.slice(committed.length),
    score: lead.score,
    futures: futures.map(({ text, score }) => ({ text, score })),
    steps: [...earlier, { source: text, texts: hypotheses.map(({ text }) => text) }].slice(-policy.agree - 1),
  };
}

/** The draft with a tail that translates all of `source`, as if it ended there, though it may yet go on. */
export async function previewed(interpreter: Interpreter, draft: Draft, source: string): Promise<Draft> {
  const written = interpreter.source.written(source);
  const input = { text: interpreter.source.ended(written), draft: { text: draft.tail } };
  const bound = await translateAfter(interpreter, input, draft.committed);
  // Only a translation with no prefix is searched for a negation that it lost.
  const own =
    owesNegation(interpreter, written, bound.text) && (await translateAfter(interpreter, { text: input.text }));
  const { text, score } = own && interpreter.target.continues(own.text, draft.committed) ? own : bound;
  const tail = text.slice(draft.committed.length);
  return { ...draft, source, tentative: input.text === written ? tail : tail.replace(CLOSING_STOP, ''), score };
}

/**
 * Commits all of the translation. A sentence that is `cut` for its length gets no stop.
 * `said` is the part of the committed text that has to stay, unless it is corrected.
 */
export async function finish(
  interpreter: Interpreter,
  before: Draft,
  source: string,
  { isCut = false, said = before.committed } = {},
): Promise<Draft> {
  const { source: language, target } = interpreter;
  const finished = ({ retracted, reasons }: Draft) => ({ ...NEW_DRAFT, source, retracted, reasons });
  if (source === '') return finished(retract(before, [REVISION]));
  const written = language.written(source);
  const text = isCut ? written : language.ended(written);
  const wasRevised = before.wasRevised || !language.wording(source).startsWith(before.basis);
  const { draft, best } = await checked(interpreter, { ...before, wasRevised }, { text }, said);
  const faults = best.warnings ?? findFaults(text, best.text, [language.language, target.language]);
  const warnings = faults.map(({ kind, message }) => ({ kind, message }));
  return { ...finished(draft), basis: language.wording(source), committed: best.text, score: best.score, warnings };
}
