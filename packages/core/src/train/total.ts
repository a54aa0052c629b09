// Sums whole tensors on the GPU.

import { partialSumsKernel } from '@foreword/kernels';
import type { Gpu } from '../runtime/gpu.ts';
import { rowRanges, type Tensor } from '../runtime/tensor.ts';

/** One sum [1] of all the tensors' values or squares, added in a fixed order. */
export function total(gpu: Gpu, tensors: readonly Tensor[], squared: boolean): Tensor {
  const { kernel, valuesPerSum } = partialSumsKernel(gpu.capabilities, squared);
  const pieces = tensors.flatMap((tensor) =>
    rowRanges(tensor).map(({ start, count }) => ({ values: tensor.from(start), size: count * tensor.columns })),
  );
  const sums = gpu.empty([pieces.reduce((count, { size }) => count + Math.ceil(size / valuesPerSum), 0)]);
  let offset = 0;
  for (const { values, size } of pieces) {
    gpu.run(kernel, { values, sums }, { size, offset }, Math.ceil(size / valuesPerSum));
    offset += Math.ceil(size / valuesPerSum);
  }
  return sums.size > 1 ? total(gpu, [sums], false) : sums;
}
