// Which rows the search and the filter let through. A row that stops fitting stays until one of them changes, so that
// none vanishes while it is being mended.

import { withoutTags } from '@foreword/text';
import { phrasePattern } from '@foreword/translation/resources';
import { computed, type ReadonlySignal, signal } from '@preact/signals';
import type { Checker } from './checker.ts';
import { isDone, isUntranslated, type Row } from './row.ts';

export const FILTERS = {
  all: 'All segments',
  unconfirmed: 'Not confirmed',
  untranslated: 'Not translated',
  flagged: 'Flagged',
};
export type Filter = keyof typeof FILTERS;

export interface Search {
  query: string;
  filter: Filter;
  matchCase: boolean;
  wholeWords: boolean;
}

export class Listing {
  readonly search = signal<Search>({ query: '', filter: 'all', matchCase: false, wholeWords: false });
  readonly pattern = computed(() => {
    const { query, ...options } = this.search.value;
    return query === '' ? undefined : phrasePattern(query, options);
  });
  readonly rows: ReadonlySignal<Row[]>;
  /** The starts of the listed rows, unless all are. */
  readonly #starts = signal<ReadonlySet<number>>();
  readonly #all: ReadonlySignal<Row[]>;
  readonly #checker: Checker;

  constructor(all: ReadonlySignal<Row[]>, checker: Checker) {
    this.#all = all;
    this.#checker = checker;
    this.rows = computed(() => {
      const starts = this.#starts.value;
      return starts ? all.value.filter(({ start }) => starts.has(start)) : all.value;
    });
  }

  get isNarrowed(): boolean {
    return this.#starts.value !== undefined;
  }

  async fitting(filter: Filter, rows = this.#all.peek()): Promise<Row[]> {
    if (filter === 'flagged') return this.#checker.flagged(rows);
    return filter === 'all' ? rows : rows.filter(filter === 'unconfirmed' ? (row) => !isDone(row) : isUntranslated);
  }

  async narrow(change: Partial<Search>): Promise<void> {
    const search = { ...this.search.peek(), ...change };
    this.search.value = search;
    const pattern = this.pattern.peek();
    const has = ({ source, tags, edit }: Row) =>
      !pattern || [source, edit.peek().target].some((text) => withoutTags(text, tags).search(pattern) >= 0);
    const rows = await this.fitting(search.filter, this.#all.peek().filter(has));
    if (search !== this.search.peek()) return;
    this.#starts.value = pattern || search.filter !== 'all' ? new Set(rows.map(({ start }) => start)) : undefined;
  }

  include({ start }: Row): void {
    const starts = this.#starts.peek();
    if (starts && !starts.has(start)) this.#starts.value = new Set(starts).add(start);
  }
}
