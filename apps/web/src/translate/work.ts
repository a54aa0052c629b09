// An open document. Every change to a segment is written to storage at once, and by itself.

import { batch, type Signal, signal } from '@preact/signals';
import { type DocumentCard, type DocumentContent, database, type Edit, editsOf } from '../database.ts';
import { stored } from '../ui/stored.ts';
import { desk } from '../workers.ts';

/** Empty when none is open. */
export const openDocumentId = stored('document', '');
const lastPlace = stored('place', { id: '', segment: 0 });

export class Work {
  readonly card: DocumentCard;
  readonly content: DocumentContent;
  readonly edits: Signal<Edit>[];
  readonly active: Signal<number>;
  /** The indices of the segments that the filter lets through. */
  readonly listed: Signal<number[]>;
  /** `characters` are those of the translations that were edited here. */
  readonly totals = signal({ confirmed: 0, keystrokesSaved: 0, characters: 0 });
  /** The segments whose last change could not be stored. */
  readonly unsaved = signal<ReadonlySet<number>>(new Set());
  /** The active segment's field takes the focus when this is set, and clears it. */
  readonly wantsFocus = signal(true);
  readonly #otherTabs: BroadcastChannel;

  static async open(id: string): Promise<Work | undefined> {
    const store = await database();
    const [card, content, edits] = await Promise.all([
      store.get('documents', id),
      store.get('contents', id),
      store.getAll('edits', editsOf(id)),
      desk('forgetMemory', []),
    ]);
    return card && content && new Work(card, content, new Map(edits.map((edit) => [edit.segment, edit])));
  }

  private constructor(card: DocumentCard, content: DocumentContent, saved: Map<number, Edit>) {
    this.card = card;
    this.content = content;
    this.edits = content.segments.map(({ target, confirmed }, i) =>
      signal(saved.get(i) ?? { target, confirmed, taken: 0, spent: 0, doubts: [] }),
    );
    for (const [i, edit] of this.edits.entries()) this.#count(i, edit.peek(), 1);
    const firstToDo = this.edits.findIndex((edit) => !edit.peek().confirmed);
    this.active = signal(lastPlace.peek().id === card.id ? lastPlace.peek().segment : Math.max(0, firstToDo));
    this.listed = signal([...this.edits.keys()]);
    this.#otherTabs = new BroadcastChannel(`foreword ${card.id}`);
    this.#otherTabs.onmessage = ({ data }: MessageEvent<[number, Edit]>) => this.#apply(...data);
  }

  close(): void {
    this.#otherTabs.close();
  }

  set(index: number, edit: Edit): void {
    if (this.content.segments[index]!.locked) return;
    this.#apply(index, edit);
    this.#otherTabs.postMessage([index, edit]);
    void this.#save(index);
  }

  saveAgain(): void {
    for (const index of this.unsaved.peek()) void this.#save(index);
  }

  go(index: number | undefined): void {
    if (index === undefined) return;
    batch(() => {
      if (!this.listed.peek().includes(index)) this.listed.value = [...this.listed.peek(), index].sort((a, b) => a - b);
      this.active.value = index;
      this.wantsFocus.value = true;
      lastPlace.value = { id: this.card.id, segment: index };
    });
  }

  step(by: 1 | -1): void {
    const listed = this.listed.peek();
    this.go(listed[listed.indexOf(this.active.peek()) + by]);
  }

  /** Confirms the active segment, unless it is blank, and goes to the next that is not confirmed. */
  confirm(): void {
    const index = this.active.peek();
    const edit = this.edits[index]!.peek();
    if (edit.target.trim() !== '') this.set(index, { ...edit, confirmed: true, doubts: [] });
    const toDo = this.listed
      .peek()
      .filter((i) => !this.edits[i]!.peek().confirmed && !this.content.segments[i]!.locked);
    this.go(toDo.find((i) => i > index) ?? toDo[0]);
  }

  #apply(index: number, edit: Edit): void {
    const before = this.edits[index]!.peek();
    batch(() => {
      this.#count(index, before, -1);
      this.#count(index, edit, 1);
      this.edits[index]!.value = edit;
    });
    if (!before.confirmed && !edit.confirmed) return;
    const { source, tags } = this.content.segments[index]!;
    const unit = edit.confirmed ? { source, tags, target: edit.target, origin: this.card.name } : undefined;
    void desk('remember', [this.card, index, unit]);
  }

  #count(index: number, { target, confirmed, taken, spent }: Edit, sign: 1 | -1): void {
    const totals = this.totals.peek();
    const isEdited = taken > 0 || target !== this.content.segments[index]!.target;
    this.totals.value = {
      confirmed: totals.confirmed + sign * Number(confirmed),
      keystrokesSaved: totals.keystrokesSaved + sign * (taken - spent),
      characters: totals.characters + (isEdited ? sign * target.length : 0),
    };
  }

  async #save(segment: number): Promise<void> {
    try {
      const saving = (await database()).transaction('edits', 'readwrite');
      const put = saving.store.put({ ...this.edits[segment]!.peek(), document: this.card.id, segment });
      // Otherwise the commit waits for a reply to this page, which may be gone by then.
      saving.commit();
      await Promise.all([put, saving.done]);
      if (this.unsaved.peek().has(segment))
        this.unsaved.value = new Set([...this.unsaved.peek()].filter((i) => i !== segment));
    } catch {
      this.unsaved.value = new Set(this.unsaved.peek()).add(segment);
    }
  }
}
