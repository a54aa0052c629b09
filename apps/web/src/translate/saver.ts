// Keeps an open document and its stored copy in step. Storage decides between tabs: each writes a row at once, and the
// others read it from there.

import { signal } from '@preact/signals';
import { database, type StoredDocument } from '../database.ts';
import { isFillable } from '../rows.ts';
import { storeDocument, type Writing, write } from '../stored-documents.ts';
import { type News, tellOthers } from '../tabs.ts';
import type { Edits } from './history.ts';

export class Saver {
  /** The positions whose last change could not be stored, and why. */
  readonly unsaved = signal<{ starts: ReadonlySet<number>; reason: string }>();
  /** Another tab has removed the document. The next change stores all of it again. */
  readonly isRemoved = signal(false);
  readonly #document: StoredDocument;
  readonly #adopt: (edits: Edits) => void;

  /** `document.edits` is the live map. `adopt` is given what other tabs have changed. */
  constructor(document: StoredDocument, adopt: (edits: Edits) => void) {
    this.#document = document;
    this.#adopt = adopt;
  }

  /** Also tries again what failed before. `fills` give way to whatever a person has written in another tab. */
  async save(starts: readonly number[] = [], fills: readonly number[] = []): Promise<void> {
    const own = [...new Set([...starts, ...(this.unsaved.peek()?.starts ?? [])])];
    const all = [...own, ...fills];
    try {
      if (this.isRemoved.peek()) {
        await storeDocument(this.#document);
        this.isRemoved.value = false;
      } else await Promise.all([this.#write(own), fills.length > 0 && this.#fill(fills)]);
    } catch (error) {
      const failed = new Set([...all, ...(this.unsaved.peek()?.starts ?? [])]);
      this.unsaved.value = { starts: failed, reason: (error as Error).message };
      return;
    }
    const unsaved = this.unsaved.peek();
    if (unsaved) {
      const left = new Set(unsaved.starts);
      for (const start of all) left.delete(start);
      this.unsaved.value = left.size > 0 ? { ...unsaved, starts: left } : undefined;
    }
    tellOthers({ kind: 'rows', document: this.#document.card.id, starts: all });
    if (fills.length > 0) await this.hear({ kind: 'rows', document: this.#document.card.id, starts: [...fills] });
  }

  async hear(news: News): Promise<void> {
    const { id } = this.#document.card;
    try {
      if (news.kind === 'rows' && news.document === id) await this.#read(news.starts);
      else if (news.kind === 'documents') this.isRemoved.value = !(await (await database()).getKey('documents', id));
    } catch {
      // The next change says that storage cannot be reached.
    }
  }

  #put(writing: Writing, start: number): Promise<unknown> {
    const { card, edits } = this.#document;
    return writing.objectStore('rows').put({ document: card.id, start, edit: edits.get(start)! });
  }

  #write(starts: readonly number[]): Promise<void> {
    return write(['rows'], (writing) => {
      const requests = starts.map((start) => this.#put(writing, start));
      // Otherwise the commit waits for a reply to this page, which may be gone by then.
      writing.commit();
      return requests;
    });
  }

  #fill(starts: readonly number[]): Promise<void> {
    const { id } = this.#document.card;
    return write(['rows'], async (writing) => {
      const stored = await Promise.all(starts.map((start) => writing.objectStore('rows').get([id, start])));
      return starts
        .filter((_, i) => !stored[i] || isFillable(stored[i].edit))
        .map((start) => this.#put(writing, start));
    });
  }

  async #read(starts: readonly number[]): Promise<void> {
    const { card, edits } = this.#document;
    const { store } = (await database()).transaction('rows');
    const known = starts.map((start) => edits.get(start));
    const stored = await Promise.all(starts.map((start) => store.get([card.id, start])));
    // What has changed here since is newer, and on its way to storage.
    const fresh = stored.flatMap((row, i) =>
      row && edits.get(row.start) === known[i] && !this.unsaved.peek()?.starts.has(row.start) ? row : [],
    );
    this.#adopt(new Map(fresh.map(({ start, edit }) => [start, edit])));
  }
}
