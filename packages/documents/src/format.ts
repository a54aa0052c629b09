// What a format is: it finds a document's segments and puts translations back. It knows no translator.

import type { Translation, XliffSegment } from '@foreword/text';

/** Plain data. `id` says where it is: a unit's name, a message's key, or a line. */
export interface Segment extends Omit<XliffSegment, 'embedded'> {
  /** It is one form of a plural, and this is a number that takes the form in the target language. */
  count?: number;
  /** It tells messages with one source apart, as gettext's `msgctxt` does. */
  context?: string;
  /** It is a format string whose `{}` may be numbered, as in `{1}`. */
  braces?: boolean;
  /** It is a format string, whose arguments may be `numbered` as in `%2$s`, or else must stay `ordered`. */
  printf?: 'numbered' | 'ordered';
}

/** By the indices of the segments, with a hole for each that stays as it is. */
export type Translations = readonly (Joined | undefined)[];

export interface Joined extends Translation {
  /** In plain text only: it also takes the place of this many segments after its own, and of the breaks between them. */
  joins?: number | undefined;
}

export interface Reading {
  /** The file's, for messages. */
  name: string;
  /** The source language, which decides where sentences end. */
  from?: string | undefined;
  /** The target language, which decides the forms of plurals and is written where the file has a place for it. */
  to?: string | undefined;
  /** In plain text, a line with no letters is a segment too, since a person may want to rewrite a price or a date. */
  everyLine?: boolean | undefined;
}

export interface Contents<Content> {
  segments: Segment[];
  /** It keeps each source beside its translation. In any other document, the translation takes the source's place. */
  isBilingual?: boolean;
  /** As far as the file names them. */
  sourceLanguage?: string | undefined;
  targetLanguage?: string | undefined;
  /** About the whole document. */
  notes?: string[];
  /** The document with these translations. All else stays as it was. */
  write(translations: Translations): Content;
}

export interface TextFormat {
  read(text: string, reading: Reading): Contents<string>;
  /** Corrects the text's own word on its encoding, when it was read in an older one. */
  declareUtf8?(text: string): string;
}

export function segmentOf(id: string, source: string, more: Partial<Segment> = {}): Segment {
  return { id, source, target: '', tags: [], notes: [], confirmed: false, locked: false, ...more };
}

/** Gives the line of an offset, counting from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => countWhile(starts, (start) => start <= offset);
}

/** How many items pass, given that those that do come first. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lineEndOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
