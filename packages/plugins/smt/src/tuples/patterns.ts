// Reordering patterns: sequences of source tags, and the order in which the target tends to have their words.

import { z } from 'zod';
import { forEachRow, type Host } from '../data/pace.ts';
import { type Rows, range, rowCount, rowLength, rowOf, type Sentences, typesOf } from '../data/rows.ts';
import { targetSpansOf, unfoldedOrder } from './segment.ts';

/** De Gispert's filters. His least count was for a corpus of 1.2 million pairs. */
const MAX_WORDS = 5;
const MAX_SIZE_DIFFERENCE = 3;
const LEAST_COUNT_PER_PAIR = 1000 / 1_200_000;
const LEAST_COUNT = 2;

export const patternSchema = z
  .object({
    tags: z.array(z.string()).min(2).max(MAX_WORDS),
    /** `[1, 0]` reads the second word first. */
    order: z.array(z.int()),
    count: z.int(),
    /** Among all the times that the tags occur. */
    probability: z.number().gt(0).lt(1),
  })
  .refine(({ tags, order }) => `${order.toSorted()}` === `${range(tags.length)}`);
export type Pattern = z.output<typeof patternSchema>;

export interface PatternFilters {
  patternCount?: number | undefined;
  patternProbability: number;
}

/** The shortest stretches, as [start, end], within which an order permutes its positions. */
function crossings(order: number[]): [number, number][] {
  const found: [number, number][] = [];
  for (let at = 0, start = 0, furthest = 0; at < order.length; at++) {
    furthest = Math.max(furthest, order[at]!);
    if (furthest > at) continue;
    if (at > start) found.push([start, at + 1]);
    start = at + 1;
  }
  return found;
}

interface Branch {
  patterns: Pattern[];
  next: Map<string, Branch>;
}

export class PatternIndex {
  readonly #root: Branch = { patterns: [], next: new Map() };

  constructor(patterns: readonly Pattern[]) {
    for (const pattern of patterns) {
      let branch = this.#root;
      for (const tag of pattern.tags) {
        if (!branch.next.has(tag)) branch.next.set(tag, { patterns: [], next: new Map() });
        branch = branch.next.get(tag)!;
      }
      branch.patterns.push(pattern);
    }
  }

  startingAt(tags: readonly (string | undefined)[], start: number): Pattern[] {
    const found: Pattern[] = [];
    let branch: Branch | undefined = this.#root;
    for (let at = start; branch; branch = branch.next.get(tags[at++]!)) found.push(...branch.patterns);
    return found;
  }

  /** `order` where a pattern could produce it, and the source's own order elsewhere. */
  restrict(order: number[], tags: readonly string[]): number[] {
    const restricted = range(order.length);
    for (const [start, end] of crossings(order)) {
      const fits = (pattern: Pattern) =>
        pattern.order.length === end - start && pattern.order.every((from, at) => order[start + at] === start + from);
      if (this.startingAt(tags, start).some(fits)) restricted.splice(start, end - start, ...order.slice(start, end));
    }
    return restricted;
  }
}

/** Most frequent first. */
export async function learnPatterns(host: Host, tags: Sentences, links: Rows, filters: PatternFilters) {
  const pairs = rowCount(links);
  const seen = new Map<string, Pattern>();
  await forEachRow(host, 'Finding reorderings', pairs, (row) => {
    const spans = targetSpansOf(rowOf(links, row), rowLength(tags, row));
    const order = unfoldedOrder(spans);
    for (const [start, end] of crossings(order)) {
      if (end - start > MAX_WORDS) continue;
      const targetWords = Math.max(...spans.last.slice(start, end)) - Math.min(...spans.first.slice(start, end)) + 1;
      if (Math.abs(targetWords - (end - start)) > MAX_SIZE_DIFFERENCE) continue;
      const own = { tags: typesOf(tags, row).slice(start, end), order: order.slice(start, end).map((i) => i - start) };
      const key = JSON.stringify(own);
      seen.set(key, { ...own, count: (seen.get(key)?.count ?? 0) + 1, probability: 0 });
    }
  });

  const least = filters.patternCount ?? Math.max(LEAST_COUNT, Math.round(pairs * LEAST_COUNT_PER_PAIR));
  const frequent = [...seen.values()].filter(({ count }) => count >= least);
  const index = new PatternIndex(frequent);
  // One more than were seen keeps every probability below 1.
  const chances = new Map(frequent.map((pattern) => [pattern, 1]));
  await forEachRow(host, 'Counting patterns', pairs, (row) => {
    const own = rowLength(links, row) > 0 ? typesOf(tags, row) : [];
    for (const start of own.keys()) {
      for (const pattern of index.startingAt(own, start)) chances.set(pattern, chances.get(pattern)! + 1);
    }
  });
  return frequent
    .map((pattern) => ({ ...pattern, probability: pattern.count / chances.get(pattern)! }))
    .filter(({ probability }) => probability >= filters.patternProbability)
    .sort((a, b) => b.count - a.count);
}
