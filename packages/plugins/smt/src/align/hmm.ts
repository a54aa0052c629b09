// The HMM of Vogel, Ney and Tillmann, with NULL states that remember their position.
// Jumps of up to three words have a weight each, and longer ones fall off geometrically. A running sum then covers
// all long jumps, so a pair costs I·J steps, and not the usual I²·J.

import type { Grid } from './grid.ts';

/** By how much each further word makes a long jump less likely. */
const DECAY = 0.8;
const NULL_PROBABILITY = 0.2;
/** The first jump that belongs to a tail. It is also the padding on both sides of a row of positions. */
const FAR = 4;

/** Weights of the jumps from -FAR to FAR; those at the ends stand for the tails. */
type Jumps = Float64Array;

/** `to[k] = Σ from[i] · weight(k - i)`, for positions from 0 to `last`. Both rows are padded. */
function convolve(from: Float64Array, to: Float64Array, last: number, jumps: Jumps): void {
  const farBack = jumps[0]!;
  const back3 = jumps[1]!;
  const back2 = jumps[2]!;
  const back1 = jumps[3]!;
  const stay = jumps[4]!;
  const on1 = jumps[5]!;
  const on2 = jumps[6]!;
  const on3 = jumps[7]!;
  const farOn = jumps[8]!;
  let tail = 0;
  for (let k = FAR; k <= last + FAR; k++) {
    tail = DECAY * tail + from[k - FAR]!;
    const before = farOn * tail + on3 * from[k - 3]! + on2 * from[k - 2]! + on1 * from[k - 1]!;
    to[k] = before + stay * from[k]! + back1 * from[k + 1]! + back2 * from[k + 2]! + back3 * from[k + 3]!;
  }
  tail = 0;
  for (let k = last; k >= FAR; k--) {
    tail = DECAY * tail + from[k + FAR]!;
    to[k]! += farBack * tail;
  }
}

/** Position 0 is before the sentence, and words count from 1. */
export class Hmm {
  #jumps: Jumps = Float64Array.of(0.01, 0.02, 0.03, 0.05, 0.1, 0.5, 0.1, 0.04, 0.02);
  #mirrored: Jumps = this.#jumps.toReversed();
  readonly #jumpCounts = new Float64Array(2 * FAR + 1);
  /** [emitted + 1, positions]: the forward probability of each position, through its word or through its NULL. */
  #reached = new Float64Array(0);
  /** [emitted, emitters]: the part of that through the word. */
  #throughWord = new Float64Array(0);
  readonly #scales: Float64Array;
  /** By position: the probability of leaving for a word, over the sum of the weights of all jumps from there. */
  readonly #leaving: Float64Array;
  readonly #remaining: Float64Array;
  readonly #from: Float64Array;
  readonly #to: Float64Array;

  constructor(maxWords: number) {
    const row = () => new Float64Array(maxWords + 1 + 2 * FAR);
    [this.#scales, this.#leaving, this.#remaining, this.#from, this.#to] = [row(), row(), row(), row(), row()];
  }

  /** Turns the grid's probabilities into posteriors. Counting jumps takes I²·J steps, so it is for a sample. */
  posteriors(grid: Grid, countJumps: boolean): void {
    const { emitters, emitted } = grid;
    const size = (emitters + 1) * (emitted + 1);
    if (this.#reached.length < size) {
      this.#reached = new Float64Array(2 * size);
      this.#throughWord = new Float64Array(2 * size);
    }
    this.#from.fill(0, 0, emitters + 1 + 2 * FAR).fill(1, FAR + 1, FAR + 1 + emitters);
    convolve(this.#from, this.#to, emitters, this.#mirrored);
    for (let i = 0; i <= emitters; i++) this.#leaving[i] = (1 - NULL_PROBABILITY) / this.#to[FAR + i]!;
    this.#forward(grid);
    this.#backward(grid, countJumps);
  }

  /** Sets the weights from the jumps counted since the last call. */
  update(): void {
    const total = this.#jumpCounts.reduce((sum, count) => sum + count + 1, 0);
    const before = this.#jumps;
    // A few counts' worth of the old weights keeps a tiny corpus from making any jump impossible.
    this.#jumps = this.#jumpCounts.map((count, jump) => {
      const isTail = jump === 0 || jump === 2 * FAR;
      return (count * (isTail ? 1 - DECAY : 1) + before.length * before[jump]!) / total;
    });
    this.#mirrored = this.#jumps.toReversed();
    this.#jumpCounts.fill(0);
  }

  #weight(jump: number): number {
    const near = Math.max(-FAR, Math.min(FAR, jump));
    return this.#jumps[FAR + near]! * DECAY ** Math.abs(jump - near);
  }

  #forward({ emitters, emitted, cells, nulls }: Grid): void {
    const [reached, throughWord, leaving] = [this.#reached, this.#throughWord, this.#leaving];
    const [from, to] = [this.#from, this.#to];
    const positions = emitters + 1;
    reached.fill(0, 0, positions)[0] = 1;
    for (let j = 0, row = 0, before = 0; j < emitted; j++, row += emitters, before += positions) {
      for (let i = 0; i < positions; i++) from[FAR + i] = reached[before + i]! * leaving[i]!;
      convolve(from, to, emitters, this.#jumps);
      const throughNull = NULL_PROBABILITY * nulls[j]!;
      let total = throughNull;
      for (let i = 0; i < emitters; i++) {
        const probability = to[FAR + 1 + i]! * cells[row + i]!;
        throughWord[row + i] = probability;
        total += probability;
      }
      const scale = 1 / total;
      const now = before + positions;
      this.#scales[j] = scale;
      reached[now] = scale * throughNull * reached[before]!;
      for (let i = 1; i < positions; i++) {
        reached[now + i] = scale * (throughWord[row + i - 1]! + throughNull * reached[before + i]!);
      }
    }
  }

  #backward({ emitters, emitted, cells, nulls }: Grid, countJumps: boolean): void {
    const [throughWord, leaving, remaining] = [this.#throughWord, this.#leaving, this.#remaining];
    const [from, to] = [this.#from, this.#to];
    const positions = emitters + 1;
    // The last jump leaves the sentence, which draws the last words of both sides together.
    let total = 0;
    for (let i = 0; i < positions; i++) {
      remaining[i] = i > positions - FAR ? this.#jumps[FAR + positions - i]! : this.#jumps[2 * FAR]!;
      total += remaining[i]! * this.#reached[emitted * positions + i]!;
    }
    for (let i = 0; i < positions; i++) remaining[i]! /= total;
    from[FAR] = 0;
    for (let j = emitted - 1; j >= 0; j--) {
      const row = j * emitters;
      const scale = this.#scales[j]!;
      let linked = 0;
      for (let i = 0; i < emitters; i++) {
        const onward = scale * remaining[i + 1]!;
        from[FAR + 1 + i] = onward * cells[row + i]!;
        const posterior = onward * throughWord[row + i]!;
        cells[row + i] = posterior;
        linked += posterior;
      }
      if (countJumps) this.#countJumps(j * positions, positions);
      convolve(from, to, emitters, this.#mirrored);
      const throughNull = scale * NULL_PROBABILITY * nulls[j]!;
      for (let i = 0; i < positions; i++) remaining[i] = leaving[i]! * to[FAR + i]! + throughNull * remaining[i]!;
      nulls[j] = Math.max(0, 1 - linked);
    }
  }

  #countJumps(before: number, positions: number): void {
    for (let jump = 2 - positions; jump < positions; jump++) {
      let sum = 0;
      for (let i = Math.max(0, 1 - jump); i < Math.min(positions, positions - jump); i++) {
        sum += this.#reached[before + i]! * this.#leaving[i]! * this.#from[FAR + i + jump]!;
      }
      this.#jumpCounts[FAR + Math.max(-FAR, Math.min(FAR, jump))]! += sum * this.#weight(jump);
    }
  }
}
