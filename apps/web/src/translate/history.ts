// What can be undone and redone in one document, across its rows.

import { signal } from '@preact/signals';
import type { Edit } from '../database.ts';

/** By position. */
export type Edits = ReadonlyMap<number, Edit>;

export interface Step {
  /** The first is the row that the user is taken to. */
  before: Edits;
  after: Edits;
  /** Steps in a row that share this, such as the keys of one stretch of typing, are undone as one. */
  run?: object | undefined;
}

const MOST_STEPS = 2000;

/** As far as a reader of the translation can tell. */
export const isSame = (a: Edit, b: Edit | undefined) => a.target === b?.target && a.confirmed === b.confirmed;

export class History {
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);
  #done: Step[] = [];
  #undone: Step[] = [];

  record(step: Step): void {
    const last = this.#done.at(-1);
    // Another tab may have changed the row in between.
    const follows = [...step.before].every(([start, edit]) => isSame(edit, last?.after.get(start)));
    if (step.run && step.run === last?.run && follows) last.after = step.after;
    else if (this.#done.push(step) > MOST_STEPS) this.#done.shift();
    this.#undone = [];
    this.#tell();
  }

  /** Gives the step that reverses the last one that was done, or that was undone. */
  take(direction: 'undo' | 'redo'): Step | undefined {
    const [from, to] = direction === 'undo' ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const step = from.pop();
    const reversed = step && { before: step.after, after: step.before };
    if (reversed) to.push(reversed);
    delete this.#done.at(-1)?.run;
    this.#tell();
    return reversed;
  }

  clear(): void {
    [this.#done, this.#undone] = [[], []];
    this.#tell();
  }

  #tell(): void {
    this.canUndo.value = this.#done.length > 0;
    this.canRedo.value = this.#undone.length > 0;
  }
}
