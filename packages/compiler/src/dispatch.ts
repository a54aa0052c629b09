// How a compiled shader is called.

/**
 * A dispatch is described in memory by 32-bit words: at `groups` the grid's three sizes, and from `bindings` on the
 * address and the length in bytes of each binding, by its number.
 */
export const DISPATCH = { groups: 0, bindings: 4, maxBindings: 14, words: 32 } as const;

/** Runs the workgroups from `first` up to `end`, which is greater. They are numbered with x changing fastest. */
export type Run = (dispatchAddress: number, scratchAddress: number, first: number, end: number) => void;

export interface CompiledShader {
  /** A module that imports `host.memory`, and exports a `Run` as `run`. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** What each thread needs at its `scratchAddress`. */
  readonly scratchBytes: number;
  /** By binding, the bytes that one element takes. With a shorter binding the shader must not be run. */
  readonly leastBytes: readonly number[];
}
