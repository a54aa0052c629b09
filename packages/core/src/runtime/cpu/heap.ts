// Hands out a WebAssembly memory, lowest address first, so that recently used bytes are used again while in cache.

import { GpuError } from '../../errors.ts';

export interface Block {
  readonly address: number;
  readonly capacity: number;
}

const PAGE_BYTES = 65_536;
/** A cache line, so that no two blocks share one. */
const ALIGNMENT = 64;
/** Growing is slow, and pages cost nothing until they are touched. */
const GROWTH_PAGES = 512;
/** The 4 GiB of 32-bit addresses, then less for phones that cannot set so much aside. */
const PAGE_LIMITS = [65_536, 32_768, 16_384, 4096];

function createMemory(
  shared: boolean,
  [maximum, ...lower] = PAGE_LIMITS,
): { memory: WebAssembly.Memory; pages: number } {
  try {
    return { memory: new WebAssembly.Memory({ initial: 1, maximum, shared }), pages: maximum! };
  } catch (error) {
    if (lower.length > 0) return createMemory(shared, lower);
    throw new GpuError(`The CPU back end could not set memory aside: ${error}`);
  }
}

export class Heap {
  readonly memory: WebAssembly.Memory;
  /** All of the memory. Growing it makes earlier views too short, or unusable. */
  bytes: Uint8Array;
  /** The gaps, in order of address. The last reaches to the limit. */
  readonly #gaps: { start: number; end: number }[];
  readonly #limit: number;

  /** The first page is left to the caller. */
  constructor(shared: boolean) {
    const { memory, pages } = createMemory(shared);
    this.memory = memory;
    this.bytes = new Uint8Array(memory.buffer);
    // The end of a block must be an address too.
    this.#limit = (pages - 1) * PAGE_BYTES;
    this.#gaps = [{ start: PAGE_BYTES, end: this.#limit }];
  }

  get pages(): number {
    return this.bytes.length / PAGE_BYTES;
  }

  take(bytes: number): Block {
    const capacity = Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
    const gaps = this.#gaps;
    let at = 0;
    while (at < gaps.length && gaps[at]!.end - gaps[at]!.start < capacity) at++;
    const gap = gaps[at];
    if (!gap || !this.#reach(gap.start + capacity)) throw this.#outOfMemory(capacity);
    const address = gap.start;
    gap.start += capacity;
    if (gap.start === gap.end) gaps.splice(at, 1);
    return { address, capacity };
  }

  give({ address: start, capacity }: Block): void {
    const [gaps, end] = [this.#gaps, start + capacity];
    let at = 0;
    while (at < gaps.length && gaps[at]!.start < start) at++;
    const before = at > 0 && gaps[at - 1]!.end === start ? gaps[at - 1] : undefined;
    const after = gaps[at]?.start === end ? gaps[at] : undefined;
    if (before) before.end = after ? gaps.splice(at, 1)[0]!.end : end;
    else if (after) after.start = start;
    else gaps.splice(at, 0, { start, end });
  }

  #reach(end: number): boolean {
    if (end <= this.bytes.length) return true;
    const pages = Math.min(Math.ceil(end / PAGE_BYTES) + GROWTH_PAGES, this.#limit / PAGE_BYTES);
    try {
      this.memory.grow(pages - this.pages);
    } catch {
      return false;
    }
    this.bytes = new Uint8Array(this.memory.buffer);
    return true;
  }

  #outOfMemory(wanted: number): GpuError {
    const used = this.#gaps.reduce((bytes, { start, end }) => bytes - (end - start), this.#limit);
    const [more, held, most] = [wanted, used, this.#limit].map((bytes) => Math.max(1, Math.round(bytes / 2 ** 20)));
    return new GpuError(
      `The CPU back end is out of memory: it holds ${held} MiB, needs ${more} more, and can have ${most} at most. ` +
        'Use smaller batches or a smaller model.',
    );
  }
}
