// The layout of a ragged batch: time-major, longest sequence first, with no padding.
// Step t is the `counts[t]` rows from `offsets[t]` on, and a sequence keeps its rank at every step.

export class Packing {
  /** In the caller's order. */
  readonly lengths: readonly number[];
  /** Each sequence's place when sorted longest first, and the inverse. */
  readonly ranks: Uint32Array;
  readonly order: Uint32Array;
  readonly counts: Uint32Array;
  readonly offsets: Uint32Array;
  readonly rows: number;

  constructor(lengths: readonly number[]) {
    if (!lengths.every((length) => length >= 1)) throw new RangeError('A packed sequence cannot be empty');
    this.lengths = lengths;
    this.order = Uint32Array.from(lengths.keys()).sort((a, b) => (lengths[b] ?? 0) - (lengths[a] ?? 0) || a - b);
    this.ranks = new Uint32Array(lengths.length);
    this.counts = new Uint32Array(lengths[this.order[0] ?? 0] ?? 0);
    for (const [rank, sequence] of this.order.entries()) {
      this.ranks[sequence] = rank;
      this.counts.fill(rank + 1, 0, lengths[sequence]);
    }
    let rows = 0;
    this.offsets = this.counts.map((count) => {
      rows += count;
      return rows - count;
    });
    this.rows = rows;
  }

  get batch(): number {
    return this.lengths.length;
  }

  get steps(): number {
    return this.counts.length;
  }

  /** The row that holds `step` of the caller's `sequence`. */
  row(sequence: number, step: number): number {
    return (this.offsets[step] ?? Number.NaN) + (this.ranks[sequence] ?? Number.NaN);
  }

  /** Each sequence's last row, in the caller's order. */
  lastRows(): Uint32Array {
    return Uint32Array.from(this.lengths, (length, sequence) => this.row(sequence, length - 1));
  }

  /** Fills `target` with one value for each row. */
  pack<Target extends Float32Array | Uint32Array>(
    target: Target,
    value: (sequence: number, step: number) => number,
  ): Target {
    for (const [sequence, length] of this.lengths.entries()) {
      for (let step = 0; step < length; step++) target[this.row(sequence, step)] = value(sequence, step);
    }
    return target;
  }
}
