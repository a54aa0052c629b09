// A transcript as a result. Sentences that are settled are folded into strings, so a stream holds no list of them.

import type { Candidate, Result, Warning } from '@foreword/core';
import type { Draft, Interpreter } from './interpreter.ts';
import { type Finished, spokenOf } from './revision.ts';
import type { Transcript } from './transcript.ts';

export interface Correction {
  /** What was committed for the sentence, and is wrong. */
  said: string;
  /** The kinds of its faults, such as `negation`. */
  reasons: readonly string[];
}

export interface SimulResult extends Result {
  /** What a listener has been told, to which a stream only ever adds. A corrected sentence comes again after a dash. */
  committed: string;
  /** The rest of the translation, which may change. */
  tentative: string;
  /** The endings that the unfinished sentence was completed with. */
  futures: Candidate[];
  /** Sentences count from 1, and `text` is the right translation. With none, the candidate is `committed + tentative`. */
  corrections?: (Correction & { sentence: number; text: string })[];
}

/** Some sentences, all together. */
export interface Tally {
  count: number;
  spoken: string;
  right: string;
  score: number;
  warnings: readonly Warning[];
  corrections: NonNullable<SimulResult['corrections']>;
}

export const NO_SENTENCES: Tally = { count: 0, spoken: '', right: '', score: 0, warnings: [], corrections: [] };

type Language = Pick<Interpreter, 'target'>;

export function correctionOf({ retracted, reasons }: Draft): Correction | undefined {
  return retracted.length > 0 ? { said: retracted.at(-1)!, reasons } : undefined;
}

export function tallied(language: Language, before: Tally, sentences: readonly (Draft | Finished)[]): Tally {
  const joined = (text: string, next: string) => (text && next ? text + language.target.gap + next : text || next);
  return sentences.reduce((tally, draft): Tally => {
    const correction = correctionOf(draft);
    return {
      count: tally.count + 1,
      spoken: joined(tally.spoken, 'spoken' in draft ? draft.spoken : spokenOf(language, draft)),
      right: joined(tally.right, draft.committed),
      score: tally.score + draft.score,
      warnings: draft.warnings.length > 0 ? [...tally.warnings, ...draft.warnings] : tally.warnings,
      corrections: correction
        ? [...tally.corrections, { sentence: tally.count + 1, ...correction, text: draft.committed }]
        : tally.corrections,
    };
  }, before);
}

export function resultOf(
  language: Language,
  text: string,
  settled: Tally,
  { finished, shown }: Transcript,
): SimulResult {
  const { spoken, right, score, warnings, corrections } = tallied(language, settled, [...finished, shown]);
  const tailAfter = (start: string) =>
    (start !== '' && shown.committed === '' && shown.tentative !== '' ? language.target.gap : '') + shown.tentative;
  return {
    text,
    candidates: text.trim() === '' ? [] : [{ text: right + tailAfter(right), score }],
    committed: spoken,
    tentative: tailAfter(spoken),
    futures: shown.futures,
    ...(corrections.length > 0 && { corrections }),
    ...(warnings.length > 0 && { warnings: [...warnings] }),
  };
}
