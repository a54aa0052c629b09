// Tells where one utterance ends and the next begins, in the results of a recogniser that does not always say so.

import { lettersOf, resembles, resumeAt } from '../realign.ts';
import type { SourceLanguage } from '../source.ts';
import type { SpeechEvent } from './events.ts';

export type TimedEvent = SpeechEvent & { time: number };

/** Enough characters to tell a stop from an abbreviation. */
const LAST_WORDS = 200;
/** In seconds: how far an utterance's start may reach into the one before, and a gap that no revision comes after. */
const OVERLAP = 0.5;
const SILENCE = 1.2;

/** A result that does not say whether it is final is taken to be so if it ends in a stop. */
export function isClosed(language: SourceLanguage, { text, final }: SpeechEvent): boolean {
  return final === undefined && language.endsSentence(text.trim().slice(-LAST_WORDS));
}

export function startsUtterance(language: SourceLanguage, event: TimedEvent, latest: TimedEvent): boolean {
  const { text, start, time, final } = event;
  if (latest.text === '') return false;
  const isOther = !resembles(text, latest.text);
  if (start !== undefined && start >= latest.time - (isOther ? OVERLAP : 0)) {
    if (latest.start === undefined ? isOther && start >= latest.time : start > latest.start) return true;
  }
  const isLater = Math.abs(time - latest.time) >= SILENCE;
  // A final result often comes after a silence, and revises what was heard before it.
  if (isLater && isOther && !final && text !== '') return true;
  if (final !== undefined || !isClosed(language, latest)) return false;
  // The text of some recognisers goes on growing past a stop, but then the stop stays.
  const known = text.slice(0, resumeAt(latest.text, text, language.spaced));
  const isKept = `${lettersOf(known)}` === `${lettersOf(latest.text)}` && isClosed(language, { text: known });
  return !isKept || (isLater && known.length === text.trimEnd().length);
}
