// All that the runtime asks of a device. Commands take effect in the order of the calls, and none of them waits:
// a fault shows when `read` or `finish` rejects, and from then on both always do.

import type { Capabilities, Kernel } from '@foreword/kernels';

export interface AdapterDescription {
  readonly name: string;
  /** True for the CPU back end too. */
  readonly software: boolean;
  readonly backend: 'webgpu' | 'cpu';
}

/** Device memory. What else it has is its back end's business. */
export interface Allocation {
  readonly capacity: number;
}

/** A buffer from `offset` bytes to its end. Kernels learn their sizes from uniforms, never from `arrayLength`. */
export interface Binding<Buffer extends Allocation = Allocation> {
  readonly buffer: Buffer;
  readonly offset: number;
}

/** What the hardware kernels can make use of. */
export interface Traits extends Pick<Capabilities, 'subgroupSize'> {
  /** The vendor and architecture, by which tiles are chosen. */
  readonly kind: string;
  readonly hasF16: boolean;
  readonly memoryBytes: number;
}

/**
 * Work is estimated in multiplications. A desktop resets a GPU that spends about two seconds on one submission, and
 * the slowest do this much in a fifth of that.
 */
export const MOST_WORK = 2 ** 34;

/** The share of a card's memory that buffers may fill. The driver and the desktop need some too. */
export const USABLE_SHARE = 3 / 4;

export type Grid = readonly [x: number, y?: number, z?: number];

export interface Backend<Buffer extends Allocation = Allocation> {
  readonly adapter: AdapterDescription;
  readonly maxBindingBytes: number;
  /** On WebGPU. */
  readonly traits?: Traits;
  /** On the CPU, as in `Capabilities`. */
  readonly pairedVectors?: boolean;
  /** Resolves if the device goes away. */
  readonly lost: Promise<unknown>;

  /** With arbitrary contents, and padded to a multiple of 16 bytes. `toWrite` says that a `write` follows at once. */
  allocate(bytes: number, toWrite: boolean): Buffer;
  /** Commands that were given before may still be using the buffer. */
  free(buffer: Buffer): void;

  /** The data may be changed as soon as this returns. */
  write(buffer: Buffer, data: Uint8Array): void;
  clear(buffer: Buffer): void;
  copy(from: Binding<Buffer>, to: Binding<Buffer>, bytes: number): void;
  /** `bindings` and `uniforms` are in the kernel's order. Each uniform is the 32 bits of its value. */
  dispatch(
    kernel: Kernel,
    bindings: readonly Binding<Buffer>[],
    uniforms: readonly number[],
    grid: Grid,
    work: number,
  ): void;

  /** Fills each target from the start of its buffer, which may be freed as soon as this returns. */
  read(parts: readonly { buffer: Buffer; target: Uint8Array }[]): Promise<void>;
  finish(): Promise<void>;
  destroy(): void;
}
