// The arithmetic of the translation field, apart from the DOM: words, tags and what an edit changed.

import { type InlineTag, type Span, spanOf, splitAtTags, tagKind } from '@foreword/text';
import type { Edit } from '../database.ts';

export interface TagSpan extends Span {
  tag: InlineTag;
}

export function tagSpans(text: string, tags: readonly InlineTag[]): TagSpan[] {
  let end = 0;
  return splitAtTags(text, tags).flatMap((part) => {
    const start = end;
    end += typeof part === 'string' ? part.length : part.marker.length;
    return typeof part === 'string' ? [] : { tag: part, text: part.marker, start, end };
  });
}

export const spanAround = (spans: readonly Span[], at: number) =>
  spans.find(({ start, end }) => start < at && at < end);

/** Where a global pattern is in the text, but never in a tag. */
export function hitsIn(text: string, tags: readonly InlineTag[], pattern: RegExp | undefined): Span[] {
  if (!pattern) return [];
  const spans = tagSpans(text, tags);
  return Array.from(text.matchAll(pattern), ({ 0: hit, index }) => spanOf(text, index, index + hit.length)).filter(
    (hit) => !spans.some(({ start, end }) => start < hit.end && hit.start < end),
  );
}

/** It ends in a stop, but for closing marks and tags. */
export const endsSentence = (text: string) =>
  /[\p{Sentence_Terminal}…](?:[\s\p{Pe}\p{Pf}"'“]|<\/?\d+\/?>)*$/u.test(text.slice(-40));

export const words = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Where the word after `from` ends, with the tags that open before it and close after it. */
export function wordEnd(text: string, from: number, tags: readonly InlineTag[]): number {
  const spans = tagSpans(text, tags);
  const tagAt = (at: number) => spans.find(({ start, end }) => start <= at && at < end);
  let end = from;
  for (let isDone = false; !isDone && end < text.length; ) {
    const span = tagAt(end);
    const { index, segment } = words.segment(text).containing(end)!;
    isDone = span ? tagKind(span.tag) !== 'opens' : segment.trim() !== '';
    end = span?.end ?? index + segment.length;
  }
  for (let span = tagAt(end); span && tagKind(span.tag) === 'closes'; span = tagAt(end)) end = span.end;
  return end;
}

/** The units of the old text from `start` to `end` gave way to `text`. */
export type Change = Span;

/** After typing or deleting, the caret is at the end of what is new, which settles cases such as `<1><2>` to `<2>`. */
export function findChange(before: string, after: string, caret = 0): Change {
  let kept = 0;
  while (kept < Math.min(before.length, after.length - caret) && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  let start = 0;
  while (start < Math.min(before.length, after.length) - kept && before[start] === after[start]) start++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/** The change that leaves no half tag: what cuts into a tag takes all of it, and what lands inside one goes after it. */
export function sparingTags({ start, end, text }: Change, spans: readonly Span[]): Change {
  const to = spanAround(spans, end)?.end ?? end;
  return { start: start === end ? to : (spanAround(spans, start)?.start ?? start), end: to, text };
}

/**
 * The segment after a change, which unconfirms it. What is deleted counts against the keystrokes saved, except
 * while an input method is rewriting its own text.
 */
export function changed(edit: Edit, { start, end, text }: Change, isComposing = false): Edit {
  const shift = text.length - (end - start);
  const target = edit.target.slice(0, start) + text + edit.target.slice(end);
  const moved = (doubt: Span) => ({ ...doubt, start: doubt.start + shift, end: doubt.end + shift });
  return {
    target,
    confirmed: false,
    spent: edit.spent,
    dismissed: edit.dismissed,
    taken: Math.min(target.length, Math.max(0, edit.taken - (isComposing ? 0 : end - start))),
    doubts: edit.doubts.flatMap((doubt) => (doubt.end <= start ? doubt : doubt.start >= end ? moved(doubt) : [])),
  };
}
