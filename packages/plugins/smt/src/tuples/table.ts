// The tuple table: every entry that the decoder may use, in columns, with the scores that need no context.

import { Counter } from '@foreword/text';
import { z } from 'zod';
import { Numbering, type Rows, rowCount, rowOf, rowsOf } from '../data/rows.ts';
import { END, MARKERS, UNKNOWN } from '../lm/ngrams.ts';
import { integers } from '../lm/stored.ts';
import { escaped, isSymbol } from '../text/spelling.ts';
import type { Word } from '../text/words.ts';
import type { Entry, Tuple } from './entries.ts';
import type { Lexicon } from './lexicon.ts';

/** The first two entries have no source side. One copies a word, and the other ends a sentence. */
export const [COPY_ENTRY, END_ENTRY, FIRST_ENTRY] = [0, 1, 2];
/** Scores are stored as whole numbers of this many nats below zero. */
export const SCORE_STEP = 1 / 8;
export const SCORES = ['lexiconForward', 'lexiconBackward', 'direct', 'inverse', 'instance'] as const;

const isRows = ({ ids, starts }: Rows) =>
  starts[0] === 0 && starts.at(-1) === ids.length && starts.every((start, row) => start >= (starts[row - 1] ?? 0));
const rows = z.object({ ids: integers, starts: integers }).refine(isRows);
const areBelow = (ids: Int32Array, limit: number) => ids.every((id) => id >= 0 && id < limit);

export const tupleTable = z
  .object({
    sourceKeys: z.array(z.string()),
    /** These two start with `MARKERS`, and are the symbols of their language models. */
    targetSymbols: z.array(z.string()).refine((symbols) => symbols.every(isSymbol), 'A word is wrongly escaped'),
    tagSymbols: z.array(z.string()),
    tupleCount: z.int(),
    /** A row or a value for each entry. */
    sources: rows,
    targets: rows,
    tuples: integers,
    counts: integers,
    scores: z.record(z.enum(SCORES), integers),
    /** Beside `targets.ids`. */
    tags: integers,
  })
  .refine(
    (table) =>
      [table.counts, ...Object.values(table.scores)].every(({ length }) => length === table.tuples.length) &&
      [table.sources, table.targets].every((side) => rowCount(side) === table.tuples.length) &&
      table.tuples.length > END_ENTRY &&
      table.tags.length === table.targets.ids.length &&
      areBelow(table.sources.ids, table.sourceKeys.length) &&
      areBelow(table.targets.ids, table.targetSymbols.length) &&
      areBelow(table.tags, table.tagSymbols.length) &&
      areBelow(table.tuples, table.tupleCount),
    'Its columns do not fit together',
  );
export type TupleTable = z.output<typeof tupleTable>;

/** With its features, a tag lets the POS model see agreement. */
export const tagSymbolOf = ({ tag = '', features }: Word): string =>
  escaped(features ? `${tag}:${features.replaceAll('|', ',')}` : tag);

/** Numbers symbols for a language model. */
export function symbolNumbering(): Numbering {
  const numbering = new Numbering();
  for (const marker of MARKERS) numbering.add(marker, marker);
  return numbering;
}

function totalsBy<Item extends { count: number }>(items: Iterable<Item>, keyOf: (item: Item) => string) {
  const totals = new Counter();
  for (const item of items) totals.add(keyOf(item), item.count);
  return (item: Item) => totals.get(keyOf(item)) ?? 0;
}

export interface TableParts {
  entries: readonly Entry[];
  /** Before pruning, for relative frequencies. */
  allTuples: ReadonlySet<Tuple>;
  lexicon: Lexicon;
  targetSymbols: Numbering;
  tagSymbols: Numbering;
}

/** Also gives each tuple's symbol in the bilingual model. */
export function buildTable({ entries, allTuples, lexicon, targetSymbols, tagSymbols }: TableParts) {
  const symbols = new Map<Tuple, number>();
  for (const { tuple } of entries) if (!symbols.has(tuple)) symbols.set(tuple, MARKERS.length + symbols.size);
  const withSource = totalsBy(allTuples, (tuple) => tuple.sourceName);
  const withTarget = totalsBy(allTuples, (tuple) => tuple.targetName);
  const hasVerb = ({ source, target }: Entry) => [...source, ...target].some(({ verb }) => verb);
  const withForm = totalsBy(entries.filter(hasVerb), ({ tuple, sourceKeys }) => `${symbols.get(tuple)} ${sourceKeys}`);

  const column = () => new Int32Array(entries.length + FIRST_ENTRY);
  const [tuples, counts] = [column(), column()];
  const scores = Object.fromEntries(SCORES.map((name) => [name, column()])) as TupleTable['scores'];
  tuples.set([UNKNOWN, END]);
  // An embedded word's entry was never seen as a tuple, and counts as half of one.
  const share = (count: number, total: number) => Math.log(count > 0 ? count / total : 0.5 / (total + 1));
  for (const [index, entry] of entries.entries()) {
    const { tuple } = entry;
    const values = [
      ...lexicon(entry.source, entry.target),
      share(tuple.count, withSource(tuple)),
      share(tuple.count, withTarget(tuple)),
      hasVerb(entry) && entry.count > 0 ? Math.log(entry.count / withForm(entry)) : 0,
    ];
    for (const [place, name] of SCORES.entries())
      scores[name][index + FIRST_ENTRY] = Math.round(-values[place]! / SCORE_STEP);
    tuples[index + FIRST_ENTRY] = symbols.get(tuple)!;
    counts[index + FIRST_ENTRY] = tuple.count;
  }

  const sourceKeys = new Numbering();
  const number = (numbering: Numbering, keys: string[]) => keys.map((key) => numbering.add(key, key));
  const tagsOf = ({ target }: Entry) => target.flatMap(({ words }) => words.map(tagSymbolOf));
  const table: TupleTable = {
    sources: rowsOf([[], [], ...entries.map((entry) => number(sourceKeys, entry.sourceKeys))]),
    targets: rowsOf([[UNKNOWN], [END], ...entries.map((entry) => number(targetSymbols, entry.targetKeys))]),
    tags: rowsOf([[UNKNOWN], [END], ...entries.map((entry) => number(tagSymbols, tagsOf(entry)))]).ids,
    sourceKeys: sourceKeys.types,
    targetSymbols: targetSymbols.types,
    tagSymbols: tagSymbols.types,
    tupleCount: MARKERS.length + symbols.size,
    tuples,
    counts,
    scores,
  };
  return { table, symbols };
}

/** `casa_blanca|white_house` for each symbol of the bilingual model. A tuple of classes takes its first entry's name. */
export function tupleNames({ sources, targets, tuples, sourceKeys, targetSymbols }: TupleTable): string[] {
  const names = [...MARKERS];
  for (const [entry, symbol] of tuples.entries()) {
    if (symbol < names.length) continue;
    const source = Array.from(rowOf(sources, entry), (id) => escaped(sourceKeys[id]!));
    names.push(`${source.join('_')}|${Array.from(rowOf(targets, entry), (id) => targetSymbols[id]).join('_')}`);
  }
  // Two tuples of classes can be written alike where the tagger wavered.
  const taken = new Set<string>();
  return names.map((name, symbol) => (taken.has(name) ? `${name}|${symbol}` : taken.add(name) && name));
}
