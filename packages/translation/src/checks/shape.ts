// Tells a translation that stops short, loops or copies its source.

import type { Warning } from '@foreword/core';
import { baseLanguage, writesSpaces } from '@foreword/text';
import type { Languages } from '../languages/index.ts';

type ShapeFault = Warning & { kind: 'omission' | 'repetition' | 'untranslated' };

/** The letters that a language takes for one letter of English. */
const WORDINESS: Record<string, number> = { de: 1.18, es: 1.08, fr: 1.14, ro: 1.06 };
/** A translation is too short with less than this share of the expected letters, less a margin for short sentences. */
const SHORT_SHARE = 0.62;
/** If it also lacks the source's final stop. A model breaks off at the length of its longest training sentences. */
const BROKEN_OFF_SHARE = 0.9;
const SHORT_MARGIN = 12;
const LONG_SHARE = 1.8;
const LONG_MARGIN = 24;
const LETTERS = /[\p{L}\p{M}]+/gu;

/** In letters of English. */
function lengthOf(text: string, language: string): number {
  const count = (pattern: RegExp) => text.length - text.replace(pattern, '').length;
  const dense = 1.6 * count(/[\p{sc=Han}\p{sc=Hangul}]/gu) + 0.2 * count(/[\p{sc=Hira}\p{sc=Kana}]/gu);
  return (count(/[\p{L}\p{M}\p{N}]/gu) + dense) / (WORDINESS[baseLanguage(language)] ?? 1);
}

/** How often the most repeated stretch comes in a row, and the most times that any four words come at all. */
function repeatsOf(text: string): { inRow: number; anywhere: number } {
  const words =
    text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|\p{N}+(?:[., ]\p{N}+)*|[\p{L}\p{M}]+/gu) ?? [];
  let inRow = 1;
  for (let period = 1; period <= 12; period++) {
    for (let at = period, run = 0; at < words.length; at++) {
      run = words[at] === words[at - period] ? run + 1 : 0;
      // Twice is a loop only for a phrase, since `nous nous` and `very very` are sound.
      if (period > 2 || run >= 2 * period) inRow = Math.max(inRow, 1 + Math.floor(run / period));
    }
  }
  const counts = new Map<string, number>();
  for (let at = 4; at <= words.length; at++) {
    const phrase = words.slice(at - 4, at).join(' ');
    counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
  }
  return { inRow, anywhere: [...counts.values()].reduce((a, b) => Math.max(a, b), 1) };
}

function loops(source: string, target: string, isLong: boolean): boolean {
  const after = repeatsOf(target);
  if (after.inRow < 2 && after.anywhere < 3)
    return /(\p{L}{1,6}?)\1{4}/u.test(target) && !/(\p{L}{1,6}?)\1{2}/u.test(source);
  const before = repeatsOf(source);
  return after.inRow > before.inRow || (isLong && after.anywhere > before.anywhere + 1);
}

/** Names and titles are copied rightly, so only words in lower case count. */
function isCopy(source: string, target: string): boolean {
  const ordinary = (source.match(LETTERS) ?? []).filter((word) => /^[\p{Ll}\p{Lo}]./u.test(word));
  const given = new Set(target.match(LETTERS));
  const kept = ordinary.filter((word) => given.has(word));
  return kept.join('').length >= 10 && kept.length >= 0.8 * ordinary.length && (kept.length > 2 || source === target);
}

export function shapeFault(source: string, target: string, [from, to]: Languages): ShapeFault[] {
  const [expected, length] = [lengthOf(source, from), lengthOf(target, to)];
  if (loops(source, target, length > 1.2 * expected))
    return [{ kind: 'repetition', message: 'The translation repeats itself' }];
  // How much a character stands for varies widely.
  if (length > (writesSpaces(from) ? 1 : 2) * LONG_SHARE * expected + LONG_MARGIN) {
    return [{ kind: 'repetition', message: 'The translation is much longer than its source' }];
  }
  if (baseLanguage(from) !== baseLanguage(to) && isCopy(source, target)) {
    return [{ kind: 'untranslated', message: 'The translation copies its source' }];
  }
  const breaksOff = /[.!?。！？]$/.test(source) && /[\p{L},]$/u.test(target);
  const share = breaksOff ? BROKEN_OFF_SHARE : SHORT_SHARE;
  const isShort = length < share * (expected - SHORT_MARGIN) || (length === 0 && expected > 0);
  return isShort ? [{ kind: 'omission', message: 'The translation is much shorter than its source' }] : [];
}
