// The element types of other programs' weight files, and their conversion to f32.

import { ModelError } from '../errors.ts';
import { fromHalves } from '../model/half.ts';

/** Values are converted only when asked for, since checkpoints hold tied copies and counters that nobody needs. */
export interface PretrainedTensor {
  shape: readonly number[];
  /** A new row-major array. */
  values(): Float32Array;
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

export function floatsOf(name: string, dtype: string, bytes: Uint8Array): Float32Array {
  const { toFloats } = ELEMENT_TYPES[dtype]!;
  if (!toFloats) throw new ModelError(`The weight "${name}" is ${dtype}. Quantised checkpoints cannot be imported.`);
  return toFloats(new Uint8Array(bytes).buffer);
}

/**
 * The named tensors, one above the other, as a matrix or a vector of the given shape. A vector may be a matrix in the
 * checkpoint, as Marian's output bias and T5's position bias are.
 */
export function stackTensors(
  tensors: ReadonlyMap<string, PretrainedTensor>,
  names: readonly string[],
  [rows = 0, columns]: readonly number[],
): Float32Array {
  const expected = columns === undefined ? [rows / names.length] : [rows / names.length, columns];
  const parts = names.map((name) => {
    const tensor = tensors.get(name);
    if (!tensor) throw new ModelError(`it has no weight "${name}".`);
    const found = columns === undefined ? [tensor.shape.reduce((product, size) => product * size, 1)] : tensor.shape;
    if (found.join() !== expected.join()) {
      throw new ModelError(`"${name}" has the shape [${tensor.shape}], but config.json implies [${expected}].`);
    }
    return tensor.values();
  });
  if (parts.length === 1) return parts[0]!;
  const stacked = new Float32Array(rows * (columns ?? 1));
  for (const [index, part] of parts.entries()) stacked.set(part, index * part.length);
  return stacked;
}
