// Ranks on the GPU, so that only the best few of each row are read back.

import { topKBackwardKernel, topKKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireMatrix, runSpread } from './spread.ts';

/** input [rows, columns] -> each row's k largest and their columns, [rows, k], best first. Ties go to the lower column. */
export function topK(input: Tensor, k: number): { values: Tensor; indices: Tensor<'u32'> } {
  requireMatrix('topK: the input', input);
  const { gpu, rows, columns } = input;
  if (!Number.isInteger(k) || k < 1 || k > columns) {
    throw new RangeError(`topK: k must be a whole number from 1 to ${columns}, not ${k}`);
  }
  const values = gpu.empty([rows, k]);
  const indices = gpu.empty([rows, k], 'u32');
  eachRange({ input, values, indices }, (buffers, { count }) =>
    runSpread(gpu, topKKernel(gpu.variant), buffers, { count, cells: columns, k }),
  );
  withBackward(values, [input], (gradient) => {
    const inputGradient = gpu.zeros(input.shape);
    eachRange({ gradient, indices, inputGradient }, (buffers, { count }) =>
      runSpread(gpu, topKBackwardKernel(gpu.variant), buffers, { count: count * k, columns, k }),
    );
    return [inputGradient];
  });
  return { values, indices };
}
