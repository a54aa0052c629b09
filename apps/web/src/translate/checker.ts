// The terms and flags of an open document's rows.

import type { FoundTerm, Term } from '@foreword/core';
import { splitAtTags, withoutTags } from '@foreword/text';
import type { Glossary } from '@foreword/translation/resources';
import type { ReadonlySignal } from '@preact/signals';
import type { Edit } from '../database.ts';
import type { LanguagePair } from '../languages.ts';
import { isBlank } from '../rows.ts';
import { type Flag, findFlags } from './checks.ts';
import { glossaryFor } from './resources.ts';
import { indexIn, type Row } from './row.ts';

/** How long the checks of a whole document may keep the page waiting. */
const SLICE_MS = 8;

export class Checker {
  readonly #rows: ReadonlySignal<Row[]>;
  readonly #languages: LanguagePair;
  readonly #glossary: ReadonlySignal<Glossary>;
  readonly #known = new WeakMap<Row, { target: string; glossary: Glossary; faults: Flag[] }>();

  constructor(rows: ReadonlySignal<Row[]>, languages: LanguagePair) {
    this.#rows = rows;
    this.#languages = languages;
    this.#glossary = glossaryFor(this.#languages);
  }

  termsIn(text: string): FoundTerm[] {
    return this.#glossary.value.find(text, this.#languages[0]);
  }

  /** Each once, also those that a tag runs through. */
  termsOf({ source, tags }: Row): Term[] {
    const found = this.termsIn(withoutTags(source, tags));
    return [...new Map(found.map((term) => [term.source, { source: term.source, targets: term.targets }])).values()];
  }

  /** An empty translation has these too, since they tell what is still to carry over. */
  faultsOf(row: Row, { target, dismissed = [], warnings = [] }: Edit): Flag[] {
    const glossary = this.#glossary.value;
    let known = this.#known.get(row);
    if (known?.target !== target || known.glossary !== glossary) {
      const terms = this.termsIn(withoutTags(row.source, row.tags));
      known = { target, glossary, faults: findFlags(row, target, this.#languages, terms) };
      this.#known.set(row, known);
    }
    const doubts = warnings
      .filter((message) => !known.faults.some((fault) => fault.message === message))
      .map((message): Flag => ({ kind: 'warning', message }));
    return [...known.faults, ...this.#lengthFault(row), ...doubts].filter(
      ({ message }) => !dismissed.includes(message),
    );
  }

  flagsOf(row: Row, edit = row.edit.peek()): Flag[] {
    return isBlank(edit.target) || row.segment.locked ? [] : this.faultsOf(row, edit);
  }

  async flagged(rows: readonly Row[]): Promise<Row[]> {
    const found = [];
    let since = performance.now();
    for (const row of rows) {
      if (this.flagsOf(row).length > 0) found.push(row);
      if (performance.now() - since < SLICE_MS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    return found;
  }

  /** The limit is that of a unit, which may have several rows. */
  #lengthFault({ start, segment: { id, maxLength } }: Row): Flag[] {
    if (maxLength === undefined) return [];
    const rows = this.#rows.peek();
    const isInUnit = (i: number) => rows[i]?.segment.id === id && rows[i].segment.maxLength === maxLength;
    let [at, length] = [indexIn(rows, start), 0];
    while (isInUnit(at - 1)) at--;
    for (; isInUnit(at); at++) {
      const parts = splitAtTags(rows[at]!.edit.value.target.trim(), rows[at]!.tags);
      length += [...parts.filter((part) => typeof part === 'string').join('')].length;
    }
    return length > maxLength
      ? [{ kind: 'length', message: `${length} characters, and at most ${maxLength} fit` }]
      : [];
  }
}
