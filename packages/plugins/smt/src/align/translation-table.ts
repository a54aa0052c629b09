// The probabilities that words translate each other, in both directions, and their estimation by EM.

import { forEachRow, type Host } from '../data/pace.ts';
import { PairTable } from '../data/pair-table.ts';
import { rowCount, rowLength, rowOf, type Sentences } from '../data/rows.ts';
import { Grid } from './grid.ts';
import { MAX_ALIGNED_WORDS } from './links.ts';

/** A pair's probabilities and counts lie together, so that one cache miss brings all four. */
const FORWARD = 0;
const BACKWARD = 1;
const FORWARD_COUNT = 2;
const BACKWARD_COUNT = 3;
const STRIDE = 4;
/** The pair in each cell of each sentence is remembered up to this many cells (1 GiB), and looked up again after. */
const MAX_REMEMBERED_CELLS = 2 ** 28;
const FLOOR = 1e-9;
const NEGLIGIBLE = 1e-8;

/** NULL's probabilities of emitting the words of one side. */
class NullWord {
  readonly probabilities: Float64Array;
  readonly counts: Float64Array;

  constructor(words: number) {
    this.probabilities = new Float64Array(words).fill(1);
    this.counts = new Float64Array(words);
  }

  update(): void {
    const total = this.counts.reduce((sum, count) => sum + count, FLOOR);
    this.probabilities.set(this.counts.map((count) => Math.max(FLOOR, count / total)));
    this.counts.fill(0);
  }
}

export interface Estimation {
  /** Counts that a pair has before any data. */
  prior?: Float32Array;
  /** Added to each word's total, so that a rare word cannot claim all the words around it. */
  reserve?: number;
}

export class TranslationTable {
  /** The source emits the target. */
  readonly forward = new Grid();
  readonly backward = new Grid();
  readonly source: Sentences;
  readonly target: Sentences;
  readonly #pairs = new PairTable();
  #words: [sources: Int32Array, targets: Int32Array] = [new Int32Array(), new Int32Array()];
  #values = new Float32Array();
  readonly #forwardNull: NullWord;
  readonly #backwardNull: NullWord;
  #remembered = new Int32Array();
  /** Where each row's cells are remembered, or -1. */
  readonly #offsets: Int32Array;
  readonly #scratch = new Int32Array(MAX_ALIGNED_WORDS ** 2);
  /** [target, source]: the pairs of the row that was loaded last. */
  #cells: Int32Array = this.#scratch;

  static async open(host: Host, source: Sentences, target: Sentences): Promise<TranslationTable> {
    const table = new TranslationTable(source, target);
    await table.#collectPairs(host);
    return table;
  }

  private constructor(source: Sentences, target: Sentences) {
    this.source = source;
    this.target = target;
    this.#forwardNull = new NullWord(target.types.length);
    this.#backwardNull = new NullWord(source.types.length);
    this.#offsets = new Int32Array(rowCount(source)).fill(-1);
  }

  /** The words of every pair that occurs together. */
  get words(): readonly [sources: Int32Array, targets: Int32Array] {
    return this.#words;
  }

  /** p(target | source). A source of -1 is NULL. */
  forwardProbability(source: number, target: number): number {
    return source < 0 ? this.#forwardNull.probabilities[target]! : this.#probability(source, target, FORWARD);
  }

  /** p(source | target). A target of -1 is NULL. */
  backwardProbability(source: number, target: number): number {
    return target < 0 ? this.#backwardNull.probabilities[source]! : this.#probability(source, target, BACKWARD);
  }

  /** [target, source]: a row's pairs, until the next call. Empty if it has an empty or overlong side. */
  pairsIn(row: number): Int32Array {
    const [offset, count] = [this.#offsets[row]!, this.#cellCount(row)];
    if (count === 0) return new Int32Array();
    return offset < 0 ? this.#lookUp(row) : this.#remembered.subarray(offset, offset + count);
  }

  /** Fills both grids with a row's probabilities, unless it has an empty or overlong side. */
  load(row: number): boolean {
    const cells = this.pairsIn(row);
    if (cells.length === 0) return false;
    const [sources, targets] = [rowOf(this.source, row), rowOf(this.target, row)];
    const [width, height] = [sources.length, targets.length];
    this.#cells = cells;
    this.forward.resize(width, height);
    this.backward.resize(height, width);
    const [values, forward, backward] = [this.#values, this.forward.cells, this.backward.cells];
    for (let j = 0, cell = 0; j < height; j++) {
      this.forward.nulls[j] = this.#forwardNull.probabilities[targets[j]!]!;
      for (let i = 0; i < width; i++, cell++) {
        const at = STRIDE * cells[cell]!;
        forward[cell] = values[at + FORWARD]!;
        backward[i * height + j] = values[at + BACKWARD]!;
      }
    }
    for (let i = 0; i < width; i++) this.backward.nulls[i] = this.#backwardNull.probabilities[sources[i]!]!;
    return true;
  }

  /**
   * Counts the posteriors now in the grids. With `agree`, both directions count their product
   * (Liang, Taskar and Klein 2006), so each learns only what the other also believes.
   */
  count(row: number, agree: boolean): void {
    const [sources, targets] = [rowOf(this.source, row), rowOf(this.target, row)];
    const [width, height] = [sources.length, targets.length];
    const [values, cells, forward, backward] = [this.#values, this.#cells, this.forward.cells, this.backward.cells];
    for (let j = 0, cell = 0; j < height; j++) {
      this.#forwardNull.counts[targets[j]!]! += this.forward.nulls[j]!;
      for (let i = 0; i < width; i++, cell++) {
        const there = forward[cell]!;
        const back = backward[i * height + j]!;
        if (agree && there * back < NEGLIGIBLE) continue;
        const at = STRIDE * cells[cell]!;
        values[at + FORWARD_COUNT]! += agree ? there * back : there;
        values[at + BACKWARD_COUNT]! += agree ? there * back : back;
      }
    }
    for (let i = 0; i < width; i++) this.#backwardNull.counts[sources[i]!]! += this.backward.nulls[i]!;
  }

  /** Frees what only makes `load` faster, which is most of a large table's memory. */
  forgetCells(): void {
    this.#remembered = new Int32Array();
    this.#cells = this.#scratch;
    this.#offsets.fill(-1);
  }

  /** Sets the probabilities from the counts, and clears those. */
  update({ prior, reserve = FLOOR }: Estimation = {}): void {
    const values = this.#values;
    for (const direction of [FORWARD, BACKWARD]) {
      const emitters = this.#words[direction]!;
      const totals = new Float64Array((direction === FORWARD ? this.source : this.target).types.length).fill(reserve);
      for (let pair = 0, at = FORWARD_COUNT + direction; pair < emitters.length; pair++, at += STRIDE) {
        if (prior) values[at]! += prior[pair]!;
        totals[emitters[pair]!]! += values[at]!;
      }
      for (let pair = 0, at = direction; pair < emitters.length; pair++, at += STRIDE) {
        values[at] = Math.max(FLOOR, values[at + FORWARD_COUNT]! / totals[emitters[pair]!]!);
        values[at + FORWARD_COUNT] = 0;
      }
    }
    this.#forwardNull.update();
    this.#backwardNull.update();
  }

  #probability(source: number, target: number, direction: number): number {
    const pair = this.#pairs.find(source, target);
    return pair < 0 ? FLOOR : this.#values[STRIDE * pair + direction]!;
  }

  #cellCount(row: number): number {
    const [width, height] = [rowLength(this.source, row), rowLength(this.target, row)];
    return Math.max(width, height) > MAX_ALIGNED_WORDS ? 0 : width * height;
  }

  #lookUp(row: number): Int32Array {
    const [sources, targets] = [rowOf(this.source, row), rowOf(this.target, row)];
    for (let j = 0, cell = 0; j < targets.length; j++) {
      for (let i = 0; i < sources.length; i++) this.#scratch[cell++] = this.#pairs.add(sources[i]!, targets[j]!);
    }
    return this.#scratch.subarray(0, sources.length * targets.length);
  }

  async #collectPairs(host: Host): Promise<void> {
    let total = 0;
    for (let row = 0; row < this.#offsets.length && total < MAX_REMEMBERED_CELLS; row++) {
      this.#offsets[row] = total;
      total += this.#cellCount(row);
    }
    this.#remembered = new Int32Array(total);
    await forEachRow(host, 'Pairing words', this.#offsets.length, (row) => {
      if (this.#cellCount(row) === 0) return;
      const cells = this.#lookUp(row);
      if (this.#offsets[row]! >= 0) this.#remembered.set(cells, this.#offsets[row]);
    });
    this.#words = this.#pairs.pairs();
    this.#values = new Float32Array(STRIDE * this.#pairs.size);
    for (let at = 0; at < this.#values.length; at += STRIDE)
      this.#values[at + FORWARD] = this.#values[at + BACKWARD] = 1;
  }
}
