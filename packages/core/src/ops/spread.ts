// Dispatches the kernels that spread their work by item or by row, over tensors that may be in pieces.

import type { Layout, SpreadKernel } from '@foreword/kernels';
import { type Binding, MOST_WORK } from '../runtime/backend.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { DataType, RowRange, Tensor } from '../runtime/tensor.ts';

type Bindable = Tensor<DataType> | Binding;

/** How kernels read the tensor's rows, and how many cells a row then has. */
export function rowLayout(tensor: Tensor): { layout: Layout; cells: number } {
  const cellSize = tensor.columns % 4 === 0 ? 4 : 1;
  return { layout: { capabilities: tensor.gpu.capabilities, cellSize }, cells: tensor.columns / cellSize };
}

export function runSpread<Buffer extends string, Uniform extends string>(
  gpu: Gpu,
  kernel: SpreadKernel<Buffer, Uniform>,
  buffers: Record<NoInfer<Buffer>, Bindable>,
  uniforms: Record<NoInfer<Uniform> | 'count', number>,
  work?: number,
): void {
  gpu.run(kernel, buffers, uniforms, Math.ceil(uniforms.count / kernel.countPerGroup), work);
}

/** How many rows of that much work each may go in one dispatch: a power of two, and at least a large tile's. */
export function rowsInOneDispatch({ adapter }: Gpu, rowWork: number): number {
  if (adapter.backend === 'cpu') return Number.POSITIVE_INFINITY;
  return 2 ** Math.max(7, Math.floor(Math.log2(MOST_WORK / rowWork)));
}

/**
 * Calls `work` for each range of the tensors' common rows, with each tensor bound from the start of the range.
 * `mostRows` comes from `rowsInOneDispatch`.
 */
export function eachRange<Name extends string>(
  tensors: Record<Name, Tensor<DataType>>,
  work: (bindings: Record<Name, Binding>, range: RowRange) => void,
  mostRows = Number.POSITIVE_INFINITY,
): void {
  let rows = Number.POSITIVE_INFINITY;
  let step = mostRows;
  for (const name in tensors) {
    rows = Math.min(rows, tensors[name].rows);
    step = Math.min(step, tensors[name].pieceRows);
  }
  for (let start = 0; start < rows; start += step) {
    const bindings = {} as Record<Name, Binding>;
    for (const name in tensors) bindings[name] = tensors[name].from(start);
    work(bindings, { start, count: Math.min(step, rows - start) });
  }
}

export function requireShape(what: string, tensor: Tensor<DataType>, shape: readonly number[]): void {
  if (tensor.shape.length !== shape.length || shape.some((size, axis) => size !== tensor.shape[axis])) {
    throw new RangeError(`${what} has shape [${tensor.shape}], not [${shape}]`);
  }
}

export function requireMatrix(what: string, tensor: Tensor): void {
  if (tensor.shape.length !== 2 || tensor.columns === 0) {
    throw new RangeError(`${what} has shape [${tensor.shape}], not [rows, columns] with at least one column`);
  }
}

/** A GPU clamps an index that is out of range, which would give a wrong result and no error. */
export function requireBelow(what: string, indices: Uint32Array, limit: number): void {
  for (let at = 0; at < indices.length; at++) {
    if (indices[at]! >= limit) throw new RangeError(`${what}[${at}] is ${indices[at]}, but must be below ${limit}`);
  }
}
