// Where a term belongs in a translation that lacks it, and what putting it there may change.

import type { Draft } from '../draft.ts';
import { isLeader, leadersOf } from '../languages/index.ts';
import type { Range } from '../rewrite.ts';
import { capitalised } from './truecase.ts';

/** The `gain` is above 0 if the words there surely translate the term. */
export type Place = Range & { gain: number };

/** A word joins the place if more than this share of its links goes to the term. */
const THRESHOLD = 0.4;
/** Enough letters to tell a word, and few enough to cover its other forms. */
const STEM = 5;
const WORDS = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[\p{L}\p{M}\p{N}]+/gu;

/** The words in a row that draw most on the term, less their article. */
export function placeOf({ words, sourceWords, text }: Draft, term: Range, language: string): Place {
  const isInside = (i: number) => sourceWords[i]!.start < term.end && sourceWords[i]!.end > term.start;
  let best = { start: text.length, end: text.length, gain: Number.NEGATIVE_INFINITY };
  let [start, gain] = [0, 0];
  for (const word of words) {
    const isMark = !/[\p{L}\p{N}'’-]/u.test(text.slice(word.start, word.end));
    const own = isMark ? -1 : word.links.reduce((sum, [i, weight]) => sum + (isInside(i) ? weight : 0), -THRESHOLD);
    [start, gain] = gain > 0 ? [start, gain + own] : [word.start, own];
    if (gain > best.gain) best = { start, end: word.end, gain };
  }
  return { ...best, start: best.start + leadersOf(text.slice(best.start, best.end), language) };
}

/** The start of the longest word that stands in the term's place. */
export function rivalOf({ text }: Draft, place: Place): string | undefined {
  const words = text
    .slice(place.start, place.end)
    .toLowerCase()
    .match(/[\p{L}\p{M}]{3,}/gu);
  if (!words || place.gain <= 0) return undefined;
  return words.reduce((a, b) => (b.length > a.length ? b : a)).slice(0, STEM);
}

/** The form after the text before it. */
export function withForm(before: string, form: string): string {
  if (!/[\p{L}\p{N}\p{Co}]/u.test(before)) return before + capitalised(form);
  return before + (/[\p{LC}\p{N}]$/u.test(before) ? ' ' : '') + form;
}

/** Whether two translations differ only in endings, articles and order, or in few words of many. `rival` may not return. */
export function saysTheSame(text: string, other: string, language: string, rival?: string): boolean {
  const wordsOf = (own: string): string[] => own.toLowerCase().match(WORDS) ?? [];
  const [words, left] = [wordsOf(text), wordsOf(other)];
  const countIn = (own: string[]) => own.filter((word) => rival && word.startsWith(rival)).length;
  if (countIn(words) > countIn(left)) return false;
  const allowed = Math.floor((left.length - 3) / 4);
  const isAlike = (a: string, b: string) => {
    if (isLeader(a, language) || isLeader(b, language)) return isLeader(a, language) && isLeader(b, language);
    const shorter = Math.min(a.length, b.length);
    const stem = shorter === 1 ? STEM : Math.max(1, Math.min(STEM, shorter - 2));
    return a.slice(0, stem) === b.slice(0, stem) && Math.abs(a.length - b.length) <= 3;
  };
  let added = words;
  for (const matches of [Object.is, isAlike]) {
    added = added.filter((word) => {
      const at = left.findIndex((own) => matches(own, word));
      return at < 0 || left.splice(at, 1).length === 0;
    });
  }
  return Math.max(added.length, left.length) <= Math.max(0, allowed);
}
