// All that the runtime asks of a device. Commands take effect in the order of the calls, and none of them waits:
// a fault shows when `read` or `finish` rejects, and from then on both always do.

import type { Kernel } from '@foreword/kernels';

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

export type Grid = readonly [x: number, y?: number, z?: number];

export interface Backend<Buffer extends Allocation = Allocation> {
  readonly adapter: AdapterDescription;
  readonly maxBindingBytes: number;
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
  dispatch(kernel: Kernel, bindings: readonly Binding<Buffer>[], uniforms: readonly number[], grid: Grid): void;

  /** Fills each target from the start of its buffer, which may be freed as soon as this returns. */
  read(parts: readonly { buffer: Buffer; target: Uint8Array }[]): Promise<void>;
  finish(): Promise<void>;
  destroy(): void;
}
