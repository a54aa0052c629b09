// Seeded random numbers (the sfc32 generator), the same in every JavaScript engine. Not for secrets.

/** Folds a 32-bit word into a hash, so that every bit of either reaches every bit of the result. */
export function mix(hash: number, word: number): number {
  let mixed = Math.imul(hash ^ word, 0x85ebca6b) + 0x9e3779b9;
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

const WORD = 2 ** 32;

export class Random {
  #a = 1;
  #b = 2;
  #c = 3;
  #counter = 1;

  /** Each list of whole numbers names its own sequence, so `new Random(seed, step)` needs no saved state. */
  constructor(...seeds: number[]) {
    for (const seed of seeds) {
      if (!Number.isSafeInteger(seed)) throw new RangeError(`A seed must be a whole number, not ${seed}`);
      this.#a = mix(this.#a, seed);
      this.#b = mix(this.#b, Math.floor(seed / WORD));
      for (let round = 0; round < 12; round++) this.uint32();
    }
  }

  uint32(): number {
    const result = (this.#a + this.#b + this.#counter) >>> 0;
    this.#counter = (this.#counter + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return result;
  }

  /** From 0 up to, but not including, 1. */
  float(): number {
    return this.uint32() / WORD;
  }

  /** From 0 up to, but not including, `limit`. */
  integer(limit: number): number {
    return Math.floor(this.float() * limit);
  }

  /** Mean 0, variance 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.float())) * Math.cos(2 * Math.PI * this.float());
  }

  /** Shuffles in place. */
  shuffle<Item>(items: Item[]): Item[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.integer(last + 1);
      [items[last], items[other]] = [items[other] as Item, items[last] as Item];
    }
    return items;
  }
}
