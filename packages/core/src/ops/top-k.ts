// Ranks on the device, so that only the best few of each row are read back.

import { planRanking, rankMergeKernel, rankPartitionsKernel, topKBackwardKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { DataType, Tensor } from '../runtime/tensor.ts';
import { eachRange, requireMatrix, runSpread } from './spread.ts';

/** What the ranking kernels need for a search, besides the tensors that have a row for each row of scores. */
interface Search {
  buffers: Record<'masks' | 'labels', Tensor<'u32'>>;
  uniforms: Record<'normalise' | 'labelled', number>;
}

/** Runs the two ranking kernels, which name the other tensors. */
export function rankRows(tensors: { scores: Tensor } & Record<string, Tensor<DataType>>, k: number, search?: Search) {
  const { gpu, columns } = tensors.scores;
  const { capabilities } = gpu;
  const maxWords = gpu.maxBindingBytes / 4;
  eachRange(tensors, (bindings, { count: rows }) => {
    const { partitions: cells, capacity, rowWords } = planRanking(capabilities, rows, columns, k, maxWords);
    const most = Math.max(1, Math.floor(maxWords / rowWords));
    for (let firstRow = 0; firstRow < rows; firstRow += most) {
      const count = Math.min(most, rows - firstRow);
      const partitions = gpu.empty([count * rowWords], 'u32');
      const buffers = { partitions, ...bindings, ...search?.buffers };
      const uniforms = { firstRow, columns, cells, capacity, k, ...search?.uniforms };
      runSpread(gpu, rankPartitionsKernel(capabilities, !!search), buffers, { count: count * cells, ...uniforms });
      runSpread(gpu, rankMergeKernel(capabilities, !!search), buffers, { count, ...uniforms });
      partitions.dispose();
    }
  });
}

/** input [rows, columns] -> each row's k largest and their columns, [rows, k], best first. Ties go to the lower column. */
export function topK(input: Tensor, k: number): { values: Tensor; indices: Tensor<'u32'> } {
  requireMatrix('topK: the input', input);
  const { gpu, rows, columns } = input;
  if (!Number.isInteger(k) || k < 1 || k > columns) {
    throw new RangeError(`topK: k must be a whole number from 1 to ${columns}, not ${k}`);
  }
  const values = gpu.empty([rows, k]);
  const indices = gpu.empty([rows, k], 'u32');
  rankRows({ scores: input, values, indices }, k);
  withBackward(values, [input], (gradient) => {
    const inputGradient = gpu.zeros(input.shape);
    eachRange({ gradient, indices, inputGradient }, (buffers, { count }) =>
      runSpread(gpu, topKBackwardKernel(gpu.capabilities), buffers, { count: count * k, columns, k }),
    );
    return [inputGradient];
  });
  return { values, indices };
}
