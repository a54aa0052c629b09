// A step of decoding on a GPU: a norm, a projection, the store to the cache and attention, in one dispatch.

import { projectedAttentionKernel } from '@foreword/kernels';
import type { Tensor } from '../runtime/tensor.ts';
import { describeHeads, type HeadOptions, type Sight } from './attention.ts';
import { type Rows, takeOverNorm } from './layer-norm.ts';
import type { PackedMatrix } from './packed.ts';
import { runSpread } from './spread.ts';

interface Target extends Sight {
  /** With `paths` it is the cache, which gains each row's key and value. No row may see another's. */
  memory: Tensor;
  /** Without `paths`: a table that gains each row's query, at the slot that ends its span. */
  queries?: Tensor;
}

/** For rows that the matrix `fusesFor`. */
export function projectAndAttend(
  rows: Rows,
  { matrix, bias }: { matrix: PackedMatrix; bias: Tensor | undefined },
  { memory, spans, paths, queries }: Target,
  options: HeadOptions,
): Tensor {
  const { norm, pending, input, normed, epsilon } = takeOverNorm(rows);
  const { gpu } = input;
  const { heads, headSize } = options;
  const { format, weight, vectors } = matrix.forFusing(pending, bias, options.bias);
  const { form, sizes } = describeHeads(input, memory, options);
  sizes.memoryStride = 2 * heads;
  const output = gpu.empty([input.rows, heads * headSize]);
  const kernel = projectedAttentionKernel(form, paths ? 'self' : queries ? 'keptCross' : 'cross', format, norm);
  const buffers = {
    input,
    vectors,
    normed,
    weight,
    memory,
    spans,
    paths: paths ?? spans,
    queries: queries ?? spans,
    output,
  };
  runSpread(gpu, kernel, buffers, { count: input.rows * heads, cells: input.columns / 4, epsilon, ...sizes });
  return output;
}
