// The element types of other programs' weight files, and their conversion to f32.

import { ModelError } from '../errors.ts';
import { fromHalves } from '../model/half.ts';
import { countValues } from '../model/safetensors.ts';
import type { SeekableFile } from './pretrained.ts';

/** Values are converted only when asked for, since checkpoints hold tied copies and counters that nobody needs. */
export interface PretrainedTensor {
  shape: readonly number[];
  /** A new row-major array. */
  values(): Float32Array;
}

/** A tensor that is still in its file. */
export interface CheckpointTensor {
  shape: readonly number[];
  /** Reads all of it, or `count` rows from `first` on. */
  read(rows?: { first: number; count: number }): Promise<PretrainedTensor>;
}

interface ElementType {
  BYTES_PER_ELEMENT: number;
  /** The name of its storage class in PyTorch. */
  torch: string;
  toFloats?(buffer: ArrayBuffer): Float32Array;
}

function fromBrainFloats(buffer: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(buffer);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < bits.length; i++) bits[i] = halves[i]! << 16;
  return new Float32Array(bits.buffer);
}

/** By their names in safetensors. */
export const ELEMENT_TYPES: Record<string, ElementType> = {
  F64: { BYTES_PER_ELEMENT: 8, torch: 'Double', toFloats: (buffer) => new Float32Array(new Float64Array(buffer)) },
  F32: { BYTES_PER_ELEMENT: 4, torch: 'Float', toFloats: (buffer) => new Float32Array(buffer) },
  F16: { BYTES_PER_ELEMENT: 2, torch: 'Half', toFloats: (buffer) => fromHalves(new Uint16Array(buffer)) },
  BF16: { BYTES_PER_ELEMENT: 2, torch: 'BFloat16', toFloats: fromBrainFloats },
  I64: { BYTES_PER_ELEMENT: 8, torch: 'Long' },
  I32: { BYTES_PER_ELEMENT: 4, torch: 'Int' },
  I8: { BYTES_PER_ELEMENT: 1, torch: 'Char' },
  U8: { BYTES_PER_ELEMENT: 1, torch: 'Byte' },
  BOOL: { BYTES_PER_ELEMENT: 1, torch: 'Bool' },
};

function floatsOf(name: string, dtype: string, bytes: Uint8Array): Float32Array {
  const { toFloats } = ELEMENT_TYPES[dtype]!;
  if (!toFloats) throw new ModelError(`The weight "${name}" is ${dtype}. Quantised checkpoints cannot be imported.`);
  return toFloats(new Uint8Array(bytes).buffer);
}

/** How many elements a view spans, from its first to its last. */
export function reachOf(shape: readonly number[], strides: readonly number[]): number {
  return countValues(shape) === 0 ? 0 : shape.reduce((sum, size, axis) => sum + (size - 1) * strides[axis]!, 1);
}

const rowMajor = (shape: readonly number[]) => shape.map((_, axis) => countValues(shape.slice(axis + 1)));

interface Layout {
  dtype: string;
  shape: readonly number[];
  /** In bytes. */
  start: number;
  /** In elements; row-major if left out. */
  strides?: readonly number[];
}

export function stridedTensor(name: string, file: SeekableFile, layout: Layout): CheckpointTensor {
  const { dtype, strides = rowMajor(layout.shape) } = layout;
  const width = ELEMENT_TYPES[dtype]!.BYTES_PER_ELEMENT;
  return {
    shape: layout.shape,
    async read(rows) {
      const shape = rows ? layout.shape.with(0, rows.count) : layout.shape;
      const start = layout.start + (rows ? rows.first * strides[0]! * width : 0);
      const bytes = await file.read(start, start + reachOf(shape, strides) * width);
      return { shape, values: () => gather(floatsOf(name, dtype, bytes), shape, strides) };
    },
  };
}

function gather(stored: Float32Array, shape: readonly number[], strides: readonly number[]): Float32Array {
  if (stored.length === 0 || `${strides}` === `${rowMajor(shape)}`) return stored;
  const gathered = new Float32Array(countValues(shape));
  let filled = 0;
  const along = (axis: number, from: number) => {
    const size = shape[axis] ?? 1;
    const stride = strides[axis] ?? 0;
    if (axis < shape.length - 1) for (let i = 0; i < size; i++) along(axis + 1, from + i * stride);
    else for (let i = 0; i < size; i++) gathered[filled++] = stored[from + i * stride]!;
  };
  along(0, 0);
  return gathered;
}
