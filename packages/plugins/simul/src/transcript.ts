// Cuts a growing, changing text into sentences. Only the last is open, and the ones before it may still be revised.

import { type Input, InputError } from '@foreword/core';
import { detached } from '@foreword/text';
import { advance, type Draft, finish, type Interpreter, NEW_DRAFT, previewed } from './interpreter.ts';
import { resumeAt } from './realign.ts';
import { type Finished, finishedOf, revise } from './revision.ts';

/** Of the text after the finished sentences. Every word of it may cost several translations. */
export const MAX_OPEN_CHARACTERS = 10_000;
/** About two minutes of speech. A sentence with more finished text after it is not revised any more. */
const REVISABLE_CHARACTERS = 2000;
/** A long sentence is not cut if it ends within this many more words, which may be its verb and its negation. */
const LAST_WORDS = 3;
const ENDS_IN_MARK = /\p{P}$/u;
const ENDS_CLAUSE = /[,;:、，；–—]$/;

export interface Transcript {
  /** The start of the text, whose sentences have been settled. */
  settledText: string;
  /** The sentences after that. */
  finished: readonly Finished[];
  /** How many of them were finished before the last update too, and in the same places. */
  kept: number;
  open: Draft;
  /** `open`, or how it looks with a last word whose stop may yet be taken back. */
  shown: Draft;
}

export const NEW_TRANSCRIPT: Transcript = { settledText: '', finished: [], kept: 0, open: NEW_DRAFT, shown: NEW_DRAFT };

export function refuseLongText({ length }: string): void {
  if (length > MAX_OPEN_CHARACTERS) {
    throw new InputError(`${length} characters came at once, and the limit is ${MAX_OPEN_CHARACTERS}.`);
  }
}

const textOf = (sentences: readonly Finished[]) => sentences.map(({ text }) => text).join('');

/** The part of `text` after the transcript's finished sentences. */
export function openText({ settledText, finished }: Transcript, text: string, spaced: boolean): string {
  return text.slice(resumeAt(settledText + textOf(finished), text, spaced));
}

/** Takes out the sentences that are too old to be revised, or `all`, so that a transcript does not grow. */
export function settle(transcript: Transcript, all = false): [Transcript, settled: Finished[]] {
  const { settledText, finished } = transcript;
  let [count, after] = [finished.length, 0];
  while (!all && count > 0 && after < REVISABLE_CHARACTERS) after += finished[--count]!.text.length;
  const settled = finished.slice(0, count);
  return [{ ...transcript, settledText: settledText + textOf(settled), finished: finished.slice(count) }, settled];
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
  refuseLongText(openText(before, text, language.spaced));
  const offset = resumeAt(before.settledText, text, language.spaced);
  // A slice would keep the whole text alive, and each update brings a new one.
  const unsettled = detached(text.slice(offset));
  const revised = await revise(interpreter, before, unsettled, complete);
  if (!revised) return { ...before, kept: before.finished.length };

  const finished = [...revised.finished];
  const known = { settledText: text.slice(0, offset), finished, kept: finished.length };
  const rest = unsettled.slice(textOf(finished).length);
  const ends = language.wordEnds(rest);
  let { open } = revised;
  let first = 0;
  const upTo = (word: number) => rest.slice(ends[first - 1] ?? 0, ends[word]);
  async function endAt(word: number, isCut = false): Promise<void> {
    const draft = await finish(interpreter, open, upTo(word).trim(), { isCut });
    finished.push(finishedOf(interpreter, draft, upTo(word), isCut));
    [open, first] = [NEW_DRAFT, word + 1];
  }

  /** The word at which the segmenter finds that the open sentence has ended, and whether it still may have. */
  async function findEnd(word: number) {
    // A speaker whose last sentence had punctuation is given time to finish this one too.
    const lead = ENDS_IN_MARK.test(finished.at(-1)?.source ?? known.settledText.slice(-2)) ? '! ' : '';
    const found = await interpreter.findEnds({ text: lead + upTo(word) });
    const end = found.ends[0] === undefined ? -1 : (ends[first - 1] ?? 0) + found.ends[0] - lead.length;
    const last = ends.findIndex((own) => own >= end);
    return { last: end >= 0 && last < word ? last : undefined, isInDoubt: found.possibleEnds.length > 0 };
  }

  /** The word up to this one after which the open sentence is to be cut for its length, if there is one. */
  function findCut(word: number): number | undefined {
    for (let last = first + Math.ceil((2 * policy.maxWords) / 3) - 1; last <= word; last++) {
      if (last + 1 - first >= policy.maxWords || ENDS_CLAUSE.test(upTo(last))) return last;
    }
    return undefined;
  }

  // The words up to this one came before the last end was found, so they are not heard one at a time again.
  let reached = -1;
  for (let word = 0; word < ends.length; word++) {
    const [heard, isLast] = [word + 1 - first, word === ends.length - 1];
    const source = upTo(word).trim();
    const hasStop = language.endsSentence(source);
    // A stop that turns up among words which are already translated would have them translated twice.
    if (heard < open.heard && !isLast && (!hasStop || open.basis.startsWith(language.wording(source)))) continue;
    const isOver = isLast ? (complete ?? hasStop) : hasStop;
    const cut = findCut(word) ?? word;
    const isLong = word - cut > LAST_WORDS;
    const isStep = isLast || (pace === 'word' && heard > open.heard && word >= reached && word === cut);
    if (!isOver && !isLong && !isStep) continue;
    const { last, isInDoubt } = await findEnd(word);
    if (last !== undefined || isLong) {
      await endAt(last ?? cut, last === undefined);
      [reached, word] = [word, last ?? cut];
    } else if (isOver) {
      await endAt(word);
    } else if (hasStop || cut < word) {
      // Some recognisers end every partial result with a stop. Words past a cut may belong to the next sentence.
      const sure = Math.min(cut, word - 1);
      if (sure >= first) open = await advance(interpreter, open, upTo(sure).trim(), sure + 1 - first);
      return { ...known, open, shown: await previewed(interpreter, { ...open, futures: [] }, source) };
    } else {
      open = await advance(interpreter, open, source, heard, isInDoubt);
    }
  }

  if (ends.length === 0) {
    // The words were taken back. What was committed for them stays until that is sure.
    open = { ...open, source: '', heard: 0, tentative: '', futures: [], steps: [] };
    if (complete && open.committed + open.retracted.join('') !== '') await endAt(0);
  }
  return { ...known, open, shown: open };
}
