// A text after some edits, and where each of its offsets went.

export interface Range {
  start: number;
  end: number;
}

/** Puts `text` in place of the units from `start` to `end`. */
export interface Edit extends Range {
  text: string;
}

export class Rewrite {
  readonly text: string;
  /** The edits that lead back to the original. */
  readonly undo: Edit[];
  readonly #edits: readonly Edit[];

  /** `edits` are in order and do not overlap. */
  constructor(original: string, edits: readonly Edit[]) {
    let [text, from] = ['', 0];
    this.undo = edits.map(({ start, end, text: replacement }) => {
      text += original.slice(from, start) + replacement;
      from = end;
      return { start: text.length - replacement.length, end: text.length, text: original.slice(start, end) };
    });
    this.text = text + original.slice(from);
    this.#edits = edits;
  }

  /** It takes in all of an edit that it overlaps, and nothing that was inserted at its edges. */
  range({ start, end }: Range): Range {
    const first = firstWhere(this.#edits, (edit) => edit.end > start);
    const next = firstWhere(this.#edits, (edit) => edit.start >= end);
    const from = (this.#edits[first]?.start ?? start) < start ? this.undo[first]!.start : this.#after(first - 1, start);
    const to = (this.#edits[next - 1]?.end ?? end) > end ? this.undo[next - 1]!.end : this.#after(next - 1, end);
    return { start: from, end: Math.max(from, to) };
  }

  inverse(): Rewrite {
    return new Rewrite(this.text, this.undo);
  }

  #after(edit: number, offset: number): number {
    return edit < 0 ? offset : offset - this.#edits[edit]!.end + this.undo[edit]!.end;
  }
}

/** The first index at which `holds` is true, given that it is true from there on. */
export function firstWhere<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** An edit for each match that `replace` changes. */
export function editsOf(text: string, pattern: RegExp, replace: (match: string, at: number) => string): Edit[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: match, index: start }) => {
    const replacement = replace(match, start);
    return replacement === match ? [] : { start, end: start + match.length, text: replacement };
  });
}

/** In order. Of ranges that overlap, the one that starts first stays. */
export function inOrder<Item extends Range>(items: readonly Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted((a, b) => a.start - b.start)) {
    if (item.start >= (kept.at(-1)?.end ?? 0)) kept.push(item);
  }
  return kept;
}
