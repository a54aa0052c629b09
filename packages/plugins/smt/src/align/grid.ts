// One sentence pair as one direction sees it: each word of one side is emitted by a word of the other, or by NULL.

export class Grid {
  emitters = 0;
  emitted = 0;
  /** [emitted, emitters]. It holds translation probabilities, which a model turns into posteriors of links. */
  cells = new Float64Array(0);
  /** [emitted], the same for NULL. */
  nulls = new Float64Array(0);

  resize(emitters: number, emitted: number): void {
    this.emitters = emitters;
    this.emitted = emitted;
    if (this.cells.length < emitters * emitted) this.cells = new Float64Array(2 * emitters * emitted);
    if (this.nulls.length < emitted) this.nulls = new Float64Array(2 * emitted);
  }
}

/** IBM model 1, in which every position is as likely as any other. */
export function model1Posteriors({ emitters, emitted, cells, nulls }: Grid): void {
  for (let j = 0, row = 0; j < emitted; j++, row += emitters) {
    let total = nulls[j]!;
    for (let i = 0; i < emitters; i++) total += cells[row + i]!;
    const scale = 1 / total;
    for (let i = 0; i < emitters; i++) cells[row + i]! *= scale;
    nulls[j]! *= scale;
  }
}
