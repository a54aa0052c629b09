// Cuts one aligned pair into tuples: the smallest pieces that run in the same order on both sides.

import { sourceOf, targetOf } from '../align/links.ts';
import { range } from '../data/rows.ts';

/** The first and the last target word that each source word is linked to. Without links, `first > last`. */
export interface TargetSpans {
  first: number[];
  last: number[];
}

export interface Segment {
  /** Positions in the source, in the order in which the tuple has them. */
  source: number[];
  /** The target words from `from` up to `to`. */
  from: number;
  to: number;
}

/** Gives the place, from `before.to` to `after.from`, at which the unlinked target words between two tuples are cut. */
export type Attachment = (before: Segment, after: Segment) => number;

const NONE = 2 ** 20;

export function targetSpansOf(links: Iterable<number>, sourceLength: number): TargetSpans {
  const [first, last] = [new Array<number>(sourceLength).fill(NONE), new Array<number>(sourceLength).fill(-1)];
  for (const packed of links) {
    const [i, j] = [sourceOf(packed), targetOf(packed)];
    first[i] = Math.min(first[i]!, j);
    last[i] = Math.max(last[i]!, j);
  }
  return { first, last };
}

/**
 * The source positions in the order of the target. Words whose spans overlap keep their own order.
 * An unlinked word goes with the next linked one, unless it is at the start or the end.
 */
export function unfoldedOrder({ first, last }: TargetSpans): number[] {
  const positions = range(first.length);
  const linked = positions.filter((i) => last[i]! >= 0);
  const places = first.map(() => -1);
  let [start, end] = [-1, -1];
  for (const i of linked.toSorted((a, b) => first[a]! - first[b]!)) {
    if (first[i]! > end) start = first[i]!;
    end = Math.max(end, last[i]!);
    places[i] = start;
  }
  for (let i = first.length - 1, next = NONE; i >= (linked[0] ?? 0); i--) {
    if (last[i]! >= 0) next = places[i]!;
    places[i] = next;
  }
  return positions.sort((a, b) => places[a]! - places[b]!);
}

/**
 * The tuples of a pair whose source is read in `order`. An unlinked source word between two tuples is one by itself.
 * No tuple may lack a source, so unlinked target words go to such a word if one stands there, and else to a neighbour.
 */
export function segment(
  { first, last }: TargetSpans,
  order: number[],
  targetLength: number,
  attach: Attachment,
): Segment[] {
  const firstAfter = order.map(() => NONE);
  for (let at = order.length - 2; at >= 0; at--) firstAfter[at] = Math.min(firstAfter[at + 1]!, first[order[at + 1]!]!);

  const segments: Segment[] = [];
  let open: Segment = { source: [], from: NONE, to: 0 };
  let covered = 0;
  for (const [at, i] of order.entries()) {
    open.source.push(i);
    open.from = Math.min(open.from, first[i]!);
    open.to = Math.max(open.to, last[i]! + 1);
    if (open.to > firstAfter[at]!) continue;
    if (open.to === 0) [open.from, open.to] = [covered, Math.min(firstAfter[at]!, targetLength)];
    const before = segments.at(-1);
    if (!before) open.from = 0;
    else if (before.to < open.from) before.to = open.from = attach(before, open);
    covered = open.to;
    segments.push(open);
    open = { source: [], from: NONE, to: 0 };
  }
  segments.at(-1)!.to = targetLength;
  return segments;
}
