// Numbers pairs of integers in the order of their first appearance. A Map stops at 2^24 keys, and is far slower.

const STRIDE = 3;
const MAX_LOAD = 0.7;

export class PairTable {
  size = 0;
  /** Each slot is the pair and its number plus one, so that zero marks an empty slot. */
  #slots = new Int32Array(STRIDE * 64);
  #mask = 63;

  /** The pair's number, or -1. */
  find(first: number, second: number): number {
    return this.#slots[this.#locate(first, second) + 2]! - 1;
  }

  /** The pair's number, which is `size - 1` if the pair is new. */
  add(first: number, second: number): number {
    const at = this.#locate(first, second);
    const slots = this.#slots;
    if (slots[at + 2] !== 0) return slots[at + 2]! - 1;
    slots[at] = first;
    slots[at + 1] = second;
    slots[at + 2] = ++this.size;
    if (this.size > MAX_LOAD * this.#mask) this.#grow();
    return this.size - 1;
  }

  /** Both halves of every pair, by its number. */
  pairs(): [firsts: Int32Array, seconds: Int32Array] {
    const [firsts, seconds] = [new Int32Array(this.size), new Int32Array(this.size)];
    const slots = this.#slots;
    for (let at = 0; at < slots.length; at += STRIDE) {
      const pair = slots[at + 2]! - 1;
      if (pair < 0) continue;
      firsts[pair] = slots[at]!;
      seconds[pair] = slots[at + 1]!;
    }
    return [firsts, seconds];
  }

  #locate(first: number, second: number): number {
    const slots = this.#slots;
    const hash = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
    for (let slot = hash ^ (hash >>> 15); ; slot++) {
      const at = STRIDE * (slot & this.#mask);
      if (slots[at + 2] === 0 || (slots[at] === first && slots[at + 1] === second)) return at;
    }
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    this.#slots = slots;
    this.#mask = 2 * this.#mask + 1;
    for (let from = 0; from < old.length; from += STRIDE) {
      if (old[from + 2] === 0) continue;
      const to = this.#locate(old[from]!, old[from + 1]!);
      for (let field = 0; field < STRIDE; field++) slots[to + field] = old[from + field]!;
    }
  }
}
