// An open document: its rows, the user's place in them, and the one way in which they change.

import { batch, type Signal, signal } from '@preact/signals';
import type { DocumentCard, Edit, StoredDocument } from '../database.ts';
import { isFillable, Layout } from '../rows.ts';
import { announce, type Confirmation } from '../tabs.ts';
import { Action } from '../ui/action.tsx';
import { stored } from '../ui/stored.ts';
import { Checker } from './checker.ts';
import { findChange } from './editing.ts';
import { type Edits, History, isSame } from './history.ts';
import { Listing } from './listing.ts';
import { indexIn, isDone, isUnstarted, type Row } from './row.ts';
import { Saver } from './saver.ts';

/** `characters` are those of the translations that were written here. */
const NO_TOTALS = { confirmed: 0, keystrokesSaved: 0, characters: 0 };

export interface Arrival {
  /** The default is the end. */
  caret?: number | undefined;
  /** Where on the screen the field should be, to stay under the pointer. */
  top?: number | undefined;
}

export const placeSetting = (document: string) => `place.${document}`;

export class Work {
  readonly document: StoredDocument;
  readonly card: DocumentCard;
  readonly layout: Layout;
  readonly rows = signal<Row[]>([]);
  readonly totals = signal(NO_TOTALS);
  readonly history = new History();
  readonly saver: Saver;
  readonly checker: Checker;
  readonly listing: Listing;
  readonly pretranslation = new Action();
  /** What the last command did, where that does not show by itself. */
  readonly notice = signal<string>();
  /** The active row's field takes the focus when this is set, and clears it. */
  readonly focusWanted = signal<Arrival | undefined>({});
  /** A position in the active row. */
  readonly #place: Signal<number>;

  constructor(document: StoredDocument) {
    this.document = document;
    this.card = document.card;
    this.layout = new Layout(document.content);
    this.#arrange();
    const first = this.rows.peek().find((row) => !isDone(row));
    this.#place = stored(placeSetting(this.card.id), first?.start ?? 0, { perTab: true });
    this.checker = new Checker(this.rows, this.card.languages);
    this.listing = new Listing(this.rows, this.checker);
    this.saver = new Saver(document, (edits) => {
      // The steps were taken on other rows.
      if (this.#rearranges(edits)) this.history.clear();
      this.#apply(edits);
    });
  }

  get active(): Row {
    return this.rows.value[this.indexAt(this.#place.value)]!;
  }

  indexAt(position: number): number {
    return indexIn(this.rows.peek(), position);
  }

  editAt(start: number): Edit {
    return this.document.edits.get(start) ?? this.layout.fileEdit(start);
  }

  /** Makes the row the active one. */
  show(row: Row): void {
    batch(() => {
      this.listing.include(row);
      this.#place.value = row.start;
    });
  }

  go(row: Row | undefined, arrival: Arrival = {}): void {
    if (!row) return;
    batch(() => {
      this.show(row);
      this.focusWanted.value = arrival;
    });
  }

  step(by: 1 | -1): void {
    const listed = this.listing.rows.peek();
    const { start } = this.active;
    this.go(by > 0 ? listed.find((row) => row.start > start) : listed.findLast((row) => row.start < start));
  }

  /** The user's own change, as one step to undo. Locked rows stay as they are. */
  change(edits: Iterable<readonly [start: number, edit: Edit]>, run?: object): void {
    const after = new Map([...edits].filter(([start]) => !this.#rowAt(start).segment.locked));
    if (after.size === 0) return;
    const before = new Map(Array.from(after.keys(), (start) => [start, this.editAt(start)]));
    this.history.record({ before, after, run });
    this.notice.value = undefined;
    this.#commit(after, (edit) => edit.origin !== undefined);
  }

  /** Puts drafts into rows that are still empty. It is no step, since it comes in between the user's own. */
  fill(drafts: readonly (readonly [Row, Edit])[]): number {
    const due = drafts.filter(([row]) => this.#rowAt(row.start) === row && isUnstarted(row));
    this.#commit(new Map(due.map(([{ start }, edit]) => [start, edit])), () => true);
    return due.length;
  }

  /** A row that another tab has changed since is left as it is. */
  revert(direction: 'undo' | 'redo'): void {
    const step = this.history.take(direction);
    if (!step) return;
    const isAsLeft = (start: number) => {
      const [left, now] = [step.before.get(start)!, this.editAt(start)];
      return isSame(left, now) || (isFillable(left) && isFillable(now));
    };
    const due = new Map([...step.after].filter(([start]) => isAsLeft(start)));
    const isWhole = due.size === step.after.size;
    this.notice.value = isWhole ? undefined : 'What another tab has changed since was left as it is.';
    if (!isWhole && this.#rearranges(step.after)) {
      this.history.clear();
      return;
    }
    const [start] = due.keys();
    if (start === undefined) return;
    const change = findChange(this.editAt(start).target, due.get(start)!.target);
    this.#commit(due, () => false);
    const isReworded = change.start < change.end || change.text !== '';
    this.go(this.#rowAt(start), { caret: isReworded ? change.start + change.text.length : undefined });
  }

  #rowAt(position: number): Row {
    return this.rows.peek()[this.indexAt(position)]!;
  }

  #rearranges(edits: Edits): boolean {
    return [...edits].some(([start, { isJoined = false }]) => isJoined === (this.#rowAt(start).start === start));
  }

  #commit(edits: Edits, isFill: (edit: Edit) => boolean): void {
    if (edits.size === 0) return;
    const remembered = [...edits].filter(([start, edit]) => edit.confirmed || this.editAt(start).confirmed);
    this.#apply(edits);
    const startsOf = (fills: boolean) => [...edits].flatMap(([start, edit]) => (isFill(edit) === fills ? start : []));
    void this.saver.save(startsOf(false), startsOf(true));
    const rows = remembered.map(([start, { target, confirmed }]): Confirmation => {
      const { source, tags, segment } = this.#rowAt(start);
      return { start, source, tags, context: segment.context, target: confirmed ? target : '' };
    });
    if (rows.length > 0) announce({ kind: 'confirmed', document: this.card.id, rows });
  }

  #apply(edits: Edits): void {
    const rearranges = this.#rearranges(edits);
    for (const [start, edit] of edits) this.document.edits.set(start, edit);
    batch(() => {
      if (rearranges) return this.#arrange();
      for (const [start, edit] of edits) {
        if (edit.isJoined) continue;
        const row = this.#rowAt(start);
        const without = this.#counted(this.totals.peek(), row, -1);
        row.edit.value = edit;
        this.totals.value = this.#counted(without, row, 1);
      }
    });
  }

  /** Rows that keep their stretch stay the same objects. */
  #arrange(): void {
    const known = new Map(this.rows.peek().map((row) => [row.start, row]));
    const rows = this.layout.ranges(this.document.edits).map(([start, end]) => {
      const row = known.get(start);
      if (row?.end !== end) return { ...this.layout.stretch(start, end), edit: signal(this.editAt(start)) };
      row.edit.value = this.document.edits.get(start) ?? row.edit.peek();
      return row;
    });
    this.rows.value = rows;
    this.totals.value = rows.reduce((totals, row) => this.#counted(totals, row, 1), NO_TOTALS);
  }

  #counted(totals: typeof NO_TOTALS, row: Row, sign: 1 | -1): typeof NO_TOTALS {
    const { target, taken, spent, origin } = row.edit.peek();
    const isWritten = !origin && (taken > 0 || target !== row.segment.target.trim());
    return {
      confirmed: totals.confirmed + sign * Number(isDone(row)),
      keystrokesSaved: totals.keystrokesSaved + sign * (taken - spent),
      characters: totals.characters + (isWritten ? sign * target.length : 0),
    };
  }
}
