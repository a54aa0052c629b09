// Cuts a growing, changing text into sentences. Only the last is open; the others are never translated again.

import { type Input, InputError } from '@foreword/core';
import { advance, type Draft, finish, type Interpreter, NEW_DRAFT } from './interpreter.ts';
import { resumeAt } from './realign.ts';

/** Of the text after the finished sentences. Every word of it may cost several translations. */
export const MAX_OPEN_CHARACTERS = 10_000;
const ENDS_CLAUSE = /[,;:、，；–—]$/;

export interface Transcript {
  /** The start of the text, whose sentences are `finished`. */
  finishedText: string;
  finished: readonly Draft[];
  open: Draft;
  /** `open`, or how it looks with a last word whose stop may yet be taken back. */
  shown: Draft;
}

export const NEW_TRANSCRIPT: Transcript = { finishedText: '', finished: [], open: NEW_DRAFT, shown: NEW_DRAFT };

export function refuseLongText({ length }: string): void {
  if (length > MAX_OPEN_CHARACTERS) {
    throw new InputError(`${length} characters came at once, and the limit is ${MAX_OPEN_CHARACTERS}.`);
  }
}

/**
 * The transcript once the whole text so far is `text`. With `pace` at `word`, new words are heard one at a time,
 * as they would have been spoken; at `all`, nothing is committed before all of them are known.
 */
export async function hear(
  interpreter: Interpreter,
  before: Transcript,
  { text, complete }: Input,
  pace: 'word' | 'all',
): Promise<Transcript> {
  const { source: language, policy } = interpreter;
  const offset = resumeAt(before.finishedText, text, language.spaced);
  const rest = text.slice(offset);
  refuseLongText(rest);
  const ends = language.wordEnds(rest);
  const finished = [...before.finished];
  let { open } = before;
  let [start, heard] = [0, 0];
  const upTo = (end = start) => rest.slice(start, end).trim();

  for (const [at, end] of ends.entries()) {
    const isLast = at === ends.length - 1;
    // A stop that turns up among words which are already translated would have them translated twice.
    if (++heard < open.heard && !isLast) continue;
    const source = upTo(end);
    const hasStop = language.endsSentence(source);
    const isOver = isLast ? (complete ?? hasStop) : hasStop;
    const isLong = heard >= policy.maxWords || (3 * heard >= 2 * policy.maxWords && ENDS_CLAUSE.test(source));
    if (isOver || isLong) {
      finished.push(await finish(interpreter, open, source, !isOver));
      [open, start, heard] = [NEW_DRAFT, end, 0];
    } else if (hasStop) {
      // Some recognisers end every partial result with a stop.
      if (heard > 1) open = await advance(interpreter, open, upTo(ends[at - 1]), heard - 1);
      const { committed: whole, score } = await finish(interpreter, open, source);
      const shown = { ...open, source, tentative: whole.slice(open.committed.length), score, futures: [] };
      return { finishedText: text.slice(0, offset + start), finished, open, shown };
    } else if (isLast || (pace === 'word' && heard > open.heard)) {
      open = await advance(interpreter, open, source, heard);
    }
  }

  if (ends.length === 0) {
    // The words were taken back, but what was committed for them stays.
    open = { ...NEW_DRAFT, committed: open.committed };
    if (complete && open.committed !== '') finished.push(open);
    if (complete) open = NEW_DRAFT;
  }
  // A text that shrinks for a moment must not reopen finished sentences.
  const finishedText = ends.length === 0 ? before.finishedText : text.slice(0, offset + start);
  return { finishedText, finished, open, shown: open };
}

/** All that is committed, and the tail, which starts with its own space. */
export function translationOf({ finished, shown }: Transcript, gap: string): { committed: string; tentative: string } {
  const committed = [...finished, shown].flatMap((draft) => draft.committed || []).join(gap);
  const startsSentence = committed !== '' && shown.committed === '' && shown.tentative !== '';
  return { committed, tentative: (startsSentence ? gap : '') + shown.tentative };
}
