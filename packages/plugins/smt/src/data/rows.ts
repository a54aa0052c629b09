// Rows of integers in two flat arrays: a corpus of millions of words without millions of objects.

/** Row `r` is `ids` from `starts[r]` up to `starts[r + 1]`. */
export interface Rows {
  ids: Int32Array;
  starts: Int32Array;
}

/** Sentences whose ids stand for `types`. */
export interface Sentences<Type = string> extends Rows {
  types: Type[];
}

export const rowCount = ({ starts }: Rows): number => starts.length - 1;
export const rowLength = ({ starts }: Rows, row: number): number => starts[row + 1]! - starts[row]!;
export const rowOf = ({ ids, starts }: Rows, row: number): Int32Array => ids.subarray(starts[row], starts[row + 1]);

export function range(length: number, from = 0): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < length; index++) numbers.push(from + index);
  return numbers;
}

export function typesOf<Type>(sentences: Sentences<Type>, row: number): Type[] {
  const found: Type[] = [];
  for (let at = sentences.starts[row]!; at < sentences.starts[row + 1]!; at++) {
    found.push(sentences.types[sentences.ids[at]!]!);
  }
  return found;
}

export class RowsBuilder {
  #ids = new Int32Array(256);
  #length = 0;
  readonly #starts = [0];

  push(id: number): void {
    if (this.#length === this.#ids.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#ids);
      this.#ids = larger;
    }
    this.#ids[this.#length++] = id;
  }

  /** Ends a row: whatever was pushed since the last one, and then `ids`. */
  endRow(ids: Iterable<number> = []): void {
    for (const id of ids) this.push(id);
    this.#starts.push(this.#length);
  }

  build(): Rows {
    return { ids: this.#ids.slice(0, this.#length), starts: Int32Array.from(this.#starts) };
  }
}

export function rowsOf(rows: Iterable<Iterable<number>>): Rows {
  const builder = new RowsBuilder();
  for (const row of rows) builder.endRow(row);
  return builder.build();
}

/** Numbers values by a key, in the order of their first appearance. */
export class Numbering<Type = string> {
  readonly types: Type[] = [];
  readonly #ids = new Map<string, number>();

  add(key: string, value: Type): number {
    let id = this.#ids.get(key);
    if (id === undefined) {
      id = this.types.push(value) - 1;
      this.#ids.set(key, id);
    }
    return id;
  }
}

/** The same sentences with each type replaced by its key. Types with equal keys become one. */
export function keyed<Type>({ ids, starts, types }: Sentences<Type>, keyOf: (type: Type) => string): Sentences {
  const keys = new Numbering();
  const renumbered = Int32Array.from(types.map(keyOf), (key) => keys.add(key, key));
  return { ids: ids.map((id) => renumbered[id]!), starts, types: keys.types };
}

/** How many of `ids` have each value below `size`. */
export function histogram(ids: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size);
  for (let at = 0; at < ids.length; at++) counts[ids[at]!]!++;
  return counts;
}

/** Where each of a run of rows starts, and where the last one ends. */
export function startsOf(lengths: Int32Array): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let row = 0; row < lengths.length; row++) starts[row + 1] = starts[row]! + lengths[row]!;
  return starts;
}

/** A stable counting sort of `items` by `keys[item]`, each of which is below `size`. */
export function sortedBy(items: Int32Array, keys: Int32Array, size: number): Int32Array {
  const itemKeys = items.map((item) => keys[item]!);
  const next = startsOf(histogram(itemKeys, size));
  const sorted = new Int32Array(items.length);
  for (let at = 0; at < items.length; at++) sorted[next[itemKeys[at]!]!++] = items[at]!;
  return sorted;
}
