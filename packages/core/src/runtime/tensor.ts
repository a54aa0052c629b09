// A row-major array of 32-bit values on the GPU. One too large for a binding is stored in pieces of whole rows.

import type { Allocation, Binding } from './backend.ts';
import type { Gpu } from './gpu.ts';

export type DataType = 'f32' | 'u32';
export type Values<Type extends DataType> = Type extends 'f32' ? Float32Array : Uint32Array;
export interface RowRange {
  readonly start: number;
  readonly count: number;
}

/** Any multiple of this many rows starts at a multiple of 256 bytes, as a binding must. */
const ALIGNED_ROWS = 64;

export class Tensor<Type extends DataType = 'f32'> {
  readonly gpu: Gpu;
  readonly shape: readonly number[];
  readonly type: Type;
  /** The first dimension (1 for a scalar), and the product of the others. */
  readonly rows: number;
  readonly columns: number;
  /** @internal Rows in each piece: a power of two, so that different tensors' pieces nest. Infinite if there is one piece. */
  readonly pieceRows: number;
  #pieces: Allocation[] | undefined;
  #derived: Map<string, Tensor> | undefined;

  /** @internal Use `gpu.empty`, `gpu.zeros` or `gpu.upload`. */
  constructor(gpu: Gpu, shape: readonly number[], type: Type, toWrite = false) {
    if (!shape.every((size) => Number.isInteger(size) && size >= 0)) throw new RangeError(`Bad shape [${shape}]`);
    this.gpu = gpu;
    this.shape = shape;
    this.type = type;
    this.rows = shape[0] ?? 1;
    this.columns = shape.reduce((product, size, axis) => (axis > 0 ? product * size : 1), 1);
    const rowsThatFit = gpu.maxBindingBytes / (4 * this.columns);
    this.pieceRows = this.rows <= rowsThatFit ? Number.POSITIVE_INFINITY : 2 ** Math.floor(Math.log2(rowsThatFit));
    if (this.pieceRows < ALIGNED_ROWS) {
      throw new RangeError(`A tensor of shape [${shape}] has rows too long for this adapter's buffers`);
    }
    this.#pieces = [];
    try {
      for (let left = this.rows; left > 0 || this.#pieces.length === 0; left -= this.pieceRows) {
        this.#pieces.push(gpu.allocate(4 * Math.min(left, this.pieceRows) * this.columns, toWrite));
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get size(): number {
    return this.rows * this.columns;
  }

  /** @internal */
  get pieces(): readonly Allocation[] {
    if (!this.#pieces) throw new Error(`A tensor of shape [${this.shape}] was used after it was freed`);
    return this.#pieces;
  }

  /** @internal Binds from `row` to the end of its piece. To be given to a kernel, `row` comes from `rowRanges`. */
  from(row: number): Binding {
    const piece = Math.floor(row / this.pieceRows);
    const buffer = this.pieces[piece];
    if (!buffer) throw new RangeError(`Row ${row} is outside a tensor of shape [${this.shape}]`);
    return { buffer, offset: 4 * (piece === 0 ? row : row % this.pieceRows) * this.columns };
  }

  /** Submits at once, so the tensor may be freed before the promise settles. */
  async read(): Promise<Values<Type>> {
    const values = this.type === 'f32' ? new Float32Array(this.size) : new Uint32Array(this.size);
    await this.gpu.backend.read(this.#split(values).map(({ buffer, bytes }) => ({ buffer, target: bytes })));
    return values as Values<Type>;
  }

  write(values: Values<Type>): this {
    if (values.length !== this.size) throw new RangeError(`${values.length} values do not fill shape [${this.shape}]`);
    for (const { buffer, bytes } of this.#split(values)) this.gpu.backend.write(buffer, bytes);
    this.changed();
    return this;
  }

  /** @internal Another layout of this tensor, such as its transpose, made once and kept until the values change. */
  derived(key: string, make: () => Tensor): Tensor {
    this.#derived ??= new Map();
    const tensor = this.#derived.get(key) ?? make().keep();
    this.#derived.set(key, tensor);
    return tensor;
  }

  /** To be called after a kernel has changed this tensor in place. */
  changed(): void {
    if (this.#derived) for (const tensor of this.#derived.values()) tensor.dispose();
    this.#derived = undefined;
  }

  /** Takes the tensor out of its scope. The caller then has to `dispose` it. */
  keep(): this {
    this.gpu.release(this);
    return this;
  }

  dispose(): void {
    this.changed();
    for (const buffer of this.#pieces ?? []) this.gpu.free(buffer);
    this.#pieces = undefined;
  }

  #split(values: Float32Array | Uint32Array): { buffer: Allocation; bytes: Uint8Array }[] {
    return rowRanges(this).map(({ start, count }) => ({
      buffer: this.from(start).buffer,
      bytes: new Uint8Array(values.buffer, values.byteOffset + 4 * start * this.columns, 4 * count * this.columns),
    }));
  }
}

/** Cuts the rows that the tensors have in common into ranges that lie within one piece of each. */
export function rowRanges(...tensors: readonly Tensor<DataType>[]): RowRange[] {
  const rows = Math.min(...tensors.map((tensor) => tensor.rows));
  const step = Math.min(...tensors.map((tensor) => tensor.pieceRows));
  const ranges = [];
  for (let start = 0; start < rows; start += step) ranges.push({ start, count: Math.min(step, rows - start) });
  return ranges;
}
