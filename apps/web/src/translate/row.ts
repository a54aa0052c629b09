// A row of an open document, and how far it has got.

import type { Segment } from '@foreword/documents';
import type { Signal } from '@preact/signals';
import type { Edit } from '../database.ts';
import type { Query } from '../desk/memory.ts';
import { isBlank, lastIndexUpTo, type Stretch } from '../rows.ts';

export interface Row extends Stretch {
  edit: Signal<Edit>;
}

/** Of the row that holds the position. */
export const indexIn = (rows: readonly Row[], position: number) =>
  lastIndexUpTo(position, rows.length, (i) => rows[i]!.start);

export const isDone = ({ segment, edit }: Row) => segment.locked || edit.peek().confirmed;
export const isUnstarted = (row: Row) => !isDone(row) && isBlank(row.edit.peek().target);
/** A copy of the source is no translation until someone confirms it. */
export const isUntranslated = (row: Row) =>
  isUnstarted(row) || (!isDone(row) && row.edit.peek().target.trim() === row.source);

/** Rows that share it take one translation. The forms of a plural do not, nor one message in two contexts. */
export const repetitionKey = ({ source, tags, segment }: Row) =>
  JSON.stringify([source, tags.map(({ marker }) => marker), segment.count, segment.context]);

export const queryOf = ({ start, source, segment }: Row): Query => ({
  start,
  source,
  context: segment.context,
  isForm: segment.count !== undefined,
});

/** As a translator is given it. */
export function segmentOf({ source, tags, segment: { id, count, printf, braces } }: Row): Segment {
  return { id, source, tags, count, printf, braces, target: '', notes: [], confirmed: false, locked: false };
}
