// Cuts a line into the sentences that the model translates and the gaps that are copied around them.

import { splitSentences } from '@foreword/text';
import type { Specification } from '../settings.ts';
import { findCarried } from './stand-ins.ts';

/** The line is `gaps[0] + sentences[0] + gaps[1] + …`, with one more gap than sentences. */
export interface Layout {
  sentences: string[];
  gaps: string[];
}

type Range = [start: number, end: number];

/** What makes text worth translating: two letters together, or one that is not part of a code such as `Q-7`. */
const WORDS = /\p{L}[\p{L}\p{M}]|\p{Lo}|^\P{N}*\p{L}\P{N}*$/u;

export function layOut(
  line: string,
  specification: Specification,
  options: { split: boolean; verbatim: boolean },
): Layout {
  const [language] = specification.languages;
  // Two views of the line with its own offsets: one without decoration, and one without anything carried over.
  const [undecorated, wordsOnly] = [line.split(''), line.split('')];
  const breaks = Array.from(line.matchAll(/\n/g), ({ index }) => index);
  for (const { start, end, text, decorative } of options.verbatim ? findCarried(line, specification) : []) {
    wordsOnly.fill(' ', start, end);
    if (decorative) undecorated.fill(' ', start, end);
    // In chat, an emoji often does a full stop's work.
    if (/\p{Emoji_Presentation}|\ufe0f/u.test(text) && /^\s+\p{Lu}/u.test(line.slice(end, end + 8))) breaks.push(end);
  }
  const [bare, words] = [undecorated.join(''), wordsOnly.join('')];
  const cuts = options.split ? [...breaks, ...splitSentences(bare, language).map(({ end }) => end)] : [];
  const ends = [...cuts.sort((a, b) => a - b), line.length];
  const ranges = ends
    .map((end, i) => trimmed(bare, [ends[i - 1] ?? 0, end]))
    .filter(([start, end]) => WORDS.test(words.slice(start, end)));
  return {
    sentences: ranges.map((range) => line.slice(...range)),
    gaps: [...ranges, [line.length]].map(([start], i) => line.slice(ranges[i - 1]?.[1] ?? 0, start)),
  };
}

function trimmed(text: string, [start, end]: Range): Range {
  const stretch = text.slice(start, end);
  return [end - stretch.trimStart().length, start + stretch.trimEnd().length];
}

/**
 * How much of the typed text translates the current sentence, or `undefined` if the user is still in it.
 * `suggested` is that sentence's own translation, and `gap` follows it.
 */
export function typedSentenceEnd(
  typed: string,
  next: { suggested: string; gap: string; isLast: boolean; language: string },
): number | undefined {
  const { suggested, gap, isLast, language } = next;
  const landmark = gap.trim();
  if (typed.startsWith(suggested) && typed.length > suggested.length && !(isLast && landmark === '')) {
    const rest = typed.slice(suggested.length, suggested.length + gap.length);
    if (gap.startsWith(rest)) return suggested.length;
  }
  // A translator may cut a sentence in two, so an end that comes much too early is not this sentence's.
  const earliest = Math.ceil(suggested.length / 2);
  for (let at = earliest; landmark !== '' && at < typed.length; at++) {
    const begun = typed.slice(at, at + landmark.length);
    if (landmark.startsWith(begun) && /[^\p{L}\p{N}]/u.test(begun)) return typed.slice(0, at).trimEnd().length;
  }
  if (isLast) return undefined;
  // The added capital shows whether a final stop and space end a sentence or an abbreviation.
  const probe = /\s$/.test(typed) ? `${typed}A` : typed;
  return splitSentences(probe, language)
    .slice(0, -1)
    .find(({ end }) => end >= earliest)?.end;
}

/** How much of the typed text stands for a gap, and what is missing of the gap if the typing stops inside it. */
export function passGap(typed: string, gap: string): { length: number; missing: string } {
  const rest = typed.trimStart();
  const expected = rest === typed ? gap : gap.trimStart();
  if (expected.startsWith(rest)) return { length: typed.length, missing: expected.slice(rest.length) };
  const after = rest.startsWith(gap.trim()) ? rest.slice(gap.trim().length).trimStart() : rest;
  return { length: typed.length - after.length, missing: '' };
}
