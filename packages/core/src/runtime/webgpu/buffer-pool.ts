// Reuses storage buffers, so that a steady workload allocates nothing and its bind groups stay valid.

import { USABLE_SHARE } from '../backend.ts';
import { BUFFER_USAGE } from './flags.ts';

export interface PooledBuffer {
  readonly id: number;
  readonly handle: GPUBuffer;
  readonly capacity: number;
  /** The last submission whose commands touch this buffer. */
  lastUse: number;
}

const SMALLEST_BYTES = 256;
/** Idle buffers are kept up to this size, or up to the most that was ever in use if that is more and the card has room. */
const IDLE_BYTES = 256 * 2 ** 20;

/** Four sizes to each power of two: at most a quarter is wasted, and similar batches share buffers. */
function sizeClass(bytes: number): number {
  const step = Math.max(SMALLEST_BYTES, 2 ** (Math.floor(Math.log2(bytes)) - 2));
  return Math.max(SMALLEST_BYTES, Math.ceil(bytes / step) * step);
}

export class BufferPool {
  idleBytes = 0;
  #liveBytes = 0;
  #peakBytes = 0;
  #nextId = 0;
  readonly #idle = new Map<number, PooledBuffer[]>();
  readonly #device: GPUDevice;
  readonly #maxBytes: number;
  readonly #usableBytes: number;

  constructor(device: GPUDevice, maxBytes: number, memoryBytes = Number.POSITIVE_INFINITY) {
    this.#usableBytes = USABLE_SHARE * memoryBytes;
    this.#device = device;
    this.#maxBytes = maxBytes;
  }

  /** A buffer with arbitrary contents that no submission from `unusedSince` on has touched. */
  take(bytes: number, unusedSince = Number.POSITIVE_INFINITY): PooledBuffer {
    const capacity = Math.min(sizeClass(bytes), this.#maxBytes);
    this.#liveBytes += capacity;
    this.#peakBytes = Math.max(this.#peakBytes, this.#liveBytes);
    const idle = this.#idle.get(capacity) ?? [];
    const index = idle.findLastIndex((pooled) => pooled.lastUse < unusedSince);
    const [reused] = index < 0 ? [] : idle.splice(index, 1);
    if (reused) {
      this.idleBytes -= capacity;
      return reused;
    }
    const usage = BUFFER_USAGE.storage | BUFFER_USAGE.copySource | BUFFER_USAGE.copyTarget;
    return { id: this.#nextId++, handle: this.#device.createBuffer({ size: capacity, usage }), capacity, lastUse: -1 };
  }

  give(pooled: PooledBuffer): void {
    this.#liveBytes -= pooled.capacity;
    this.idleBytes += pooled.capacity;
    const idle = this.#idle.get(pooled.capacity) ?? [];
    // Kept in order of age, so that the same work gets the same buffers whatever the order in which they came back.
    idle.splice(idle.findLastIndex(({ id }) => id > pooled.id) + 1, 0, pooled);
    this.#idle.set(pooled.capacity, idle);
  }

  /** Destroys the idle buffers unused for longest, if too many have piled up. No commands may be unsubmitted. */
  trim(): void {
    const room = Math.max(IDLE_BYTES, Math.max(this.#usableBytes, this.#peakBytes) - this.#liveBytes);
    const allowed = Math.min(room, Math.max(IDLE_BYTES, this.#peakBytes));
    if (this.idleBytes <= Math.min(room, 2 * allowed)) return;
    const oldestFirst = [...this.#idle.values()].flat().sort((a, b) => a.lastUse - b.lastUse);
    for (const pooled of oldestFirst) {
      if (this.idleBytes <= allowed) break;
      const idle = this.#idle.get(pooled.capacity) ?? [];
      idle.splice(idle.indexOf(pooled), 1);
      this.idleBytes -= pooled.capacity;
      pooled.handle.destroy();
    }
  }
}
