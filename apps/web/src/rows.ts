// The editor's rows, which the user knows as segments. A file's own segment may be a paragraph, so a row is a stretch of
// the sources from one position to the next. Splitting adds a position and joining takes one away; the file stays as it is.

import type { Segment } from '@foreword/documents';
import { ICU_SELECTOR, type InlineTag, splitAtTags, tagKind } from '@foreword/text';
import type { Content, Edit } from './database.ts';

export interface Stretch {
  start: number;
  end: number;
  /** Without the space around it. */
  source: string;
  tags: InlineTag[];
  /** The file's segment in which it starts, and that one's index. */
  segment: Segment;
  index: number;
}

export const MAX_ROW_LENGTH = 10_000;
export const BLANK: Edit = { target: '', confirmed: false, taken: 0, spent: 0, doubts: [] };
export const JOINED: Edit = { ...BLANK, isJoined: true };

export const isBlank = (text: string) => text.trim() === '';
/** Nothing in it is a person's work. */
export const isFillable = ({ target, confirmed, origin, isJoined }: Edit) =>
  !confirmed && !isJoined && (origin !== undefined || isBlank(target));
/** A no-break space at either end is meant. */
export const trimmed = (text: string) => text.replace(/^[ \t\r\n\u3000]+|(?<![ \t\r\n\u3000])[ \t\r\n\u3000]+$/g, '');

/** There is more in it than tags and space. */
export const hasText = (text: string, tags: readonly InlineTag[]) =>
  splitAtTags(text, tags).some((part) => typeof part === 'string' && !isBlank(part));

/** Gives a test of whether a row may start at an offset of a source: not inside a tag, a pair of tags or a message. */
export function cutTest({ source, tags, locked, count, printf, braces }: Segment): (offset: number) => boolean {
  if (locked || count !== undefined || printf || braces || ICU_SELECTOR.test(source)) return () => false;
  const closed: [start: number, end: number][] = [];
  let [at, depth] = [0, 0];
  for (const part of splitAtTags(source, tags)) {
    const { length } = typeof part === 'string' ? part : part.marker;
    if (typeof part !== 'string') {
      if (depth === 0) closed.push([at, 0]);
      depth += { opens: 1, closes: -1, alone: 0 }[tagKind(part)];
      closed.at(-1)![1] = at + length;
    }
    at += length;
  }
  return (offset) => !closed.some(([start, end]) => start < offset && offset < end);
}

/** Of `count` rising starts, the last that is not past the position. */
export function lastIndexUpTo(position: number, count: number, startOf: (index: number) => number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (startOf(middle) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Layout {
  readonly text: string;
  /** Of each of the file's segments. */
  readonly offsets: number[] = [];
  readonly #segments: Segment[];
  readonly #cuts: ReadonlySet<number>;

  constructor({ segments, joiner, cuts }: Pick<Content, 'segments' | 'joiner' | 'cuts'>) {
    let offset = 0;
    for (const { source } of segments) {
      this.offsets.push(offset);
      offset += source.length + joiner.length;
    }
    this.text = segments.map(({ source }) => source).join(joiner);
    this.#segments = segments;
    this.#cuts = new Set(cuts);
  }

  /** The index of the file's segment that holds the position. */
  indexAt(position: number): number {
    return lastIndexUpTo(position, this.offsets.length, (i) => this.offsets[i]!);
  }

  /** What a position has before any work is done. */
  fileEdit(start: number): Edit {
    if (!this.#cuts.has(start)) return JOINED;
    const index = this.indexAt(start);
    const { source, target, confirmed, locked } = this.#segments[index]!;
    // Many tools fill a new unit with its source, whatever state they give it.
    if (this.offsets[index] !== start || (target === source && !confirmed && !locked)) return BLANK;
    return { ...BLANK, target: trimmed(target).replace(/\r\n?/g, '\n'), confirmed };
  }

  /** Each row's start and end. */
  ranges(edits: ReadonlyMap<number, Edit>): [start: number, end: number][] {
    const starts = [...new Set([...this.#cuts, ...edits.keys()])]
      .filter((start) => !edits.get(start)?.isJoined)
      .sort((a, b) => a - b);
    return starts.map((start, i) => [start, starts[i + 1] ?? this.text.length]);
  }

  stretch(start: number, end: number): Stretch {
    const index = this.indexAt(start);
    const segment = this.#segments[index]!;
    const source = trimmed(this.text.slice(start, end)).replace(/\r\n?/g, '\n');
    // A tag that only the file's translation has stays with the first row, as that translation does.
    const isOwn = ({ marker }: InlineTag) =>
      source.includes(marker) || (start === this.offsets[index] && !segment.source.includes(marker));
    return { start, end, source, tags: segment.tags.filter(isOwn), segment, index };
  }

  rows(edits: ReadonlyMap<number, Edit>): (Stretch & { edit: Edit })[] {
    return this.ranges(edits).map(([start, end]) => ({
      ...this.stretch(start, end),
      edit: edits.get(start) ?? this.fileEdit(start),
    }));
  }
}
