// Checks that a translation has its source's numbers. Separators may differ: `1 200,5` is kept by `1,200.5`.

import { findVerbatim, type Span } from '@foreword/text';
import type { Edit } from './scored-text.ts';

function numbersOf(text: string): Span[] {
  return findVerbatim(text).filter((span) => span.kind === 'number' && /\d/.test(span.text));
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, '');
}

/** The numbers of one text that the other lacks. `14:30` has both 14 and 30. */
export function lostNumbers(text: string, other: string): Span[] {
  const kept = new Set(numbersOf(other).flatMap((span) => [digitsOf(span.text), ...span.text.split(/\D/)]));
  return numbersOf(text).filter((span) => !kept.has(digitsOf(span.text)));
}

/** Replaces the numbers that a completion made up after `from` with those of a sound translation that it lacks. */
export function mendNumbers(completion: string, from: number, sound: string): Edit[] {
  const lost = lostNumbers(sound, completion);
  return lostNumbers(completion, sound).flatMap(({ start, end }) => {
    const typed = completion.slice(start, Math.min(from, end));
    const index = end < from ? -1 : lost.findIndex(({ text }) => text.startsWith(typed));
    return index < 0 ? [] : { start, end, text: lost.splice(index, 1)[0]!.text };
  });
}
