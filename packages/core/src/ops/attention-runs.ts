// Attention for inference, where whole runs of queries see the same keys.

import { BLOCK_QUERIES, blockAttentionKernel, joinAttentionKernel } from '@foreword/kernels';
import type { Tensor } from '../runtime/tensor.ts';
import { attendSpans, describeHeads, type HeadOptions } from './attention.ts';
import { runSpread } from './spread.ts';

/** The next `queries` rows see `count` rows of the memory, from `first` on. */
export interface Run {
  queries: number;
  first: number;
  count: number;
}

/** A block works on eight queries at once, and takes as long as five or six that are done one by one. */
const LEAST_QUERIES_IN_BLOCK = 6;

const perQuery = (runs: readonly Run[], values: (run: Run) => number[]) =>
  Uint32Array.from(runs.flatMap((run) => new Array(run.queries).fill(values(run)).flat()));

/** `attendSpans` without a bias. */
export function attendRuns(query: Tensor, memory: Tensor, runs: readonly Run[], options: HeadOptions) {
  const { gpu, rows } = query;
  if (gpu.capabilities.parallelLanes || rows < LEAST_QUERIES_IN_BLOCK * runs.length) {
    const spans = gpu.upload(perQuery(runs, ({ first, count }) => [first, count, 0, 0]));
    return attendSpans(query, memory, { spans }, options);
  }
  const { heads, headSize } = options;
  const blocks: number[] = [];
  let row = 0;
  for (const { queries, first, count } of runs) {
    for (let done = 0; done < queries; done += BLOCK_QUERIES) {
      blocks.push(row + done, Math.min(BLOCK_QUERIES, queries - done), first, count);
    }
    row += queries;
  }
  const results = { output: gpu.empty([rows, heads * headSize]), logSumExp: gpu.empty([rows, heads]) };
  const buffers = { query, memory, blocks: gpu.upload(Uint32Array.from(blocks)), ...results };
  const uniforms = { count: (blocks.length / 4) * heads, ...describeHeads(query, memory, options).sizes };
  runSpread(gpu, blockAttentionKernel(gpu.capabilities, headSize), buffers, uniforms);
  return results;
}

/** A row of padding stands for this many positions. Whisper's word error changes by less than its noise. */
export const PADDING_STRIDE = 3;

/** Each run sees its own keys, and then the rows of `padding` that stand for later positions. */
export function attendPadded(
  query: Tensor,
  { memory, padding }: Record<'memory' | 'padding', Tensor>,
  runs: readonly Run[],
  options: HeadOptions,
): Tensor {
  const { gpu } = query;
  const { output, logSumExp } = attendRuns(query, memory, runs, options);
  const later = runs.map(({ queries, count }) => {
    const first = Math.ceil(count / PADDING_STRIDE);
    return { queries, first, count: padding.rows - first };
  });
  const { output: other, logSumExp: otherLogSumExp } = attendRuns(query, padding, later, options);
  const otherCounts = gpu.upload(perQuery(later, ({ count }) => [count]));
  const uniforms = {
    count: output.size / 4,
    cells: options.headSize / 4,
    heads: options.heads,
    otherBias: Math.log(PADDING_STRIDE),
  };
  const buffers = { other, otherLogSumExp, logSumExp, otherCounts, output };
  runSpread(gpu, joinAttentionKernel(gpu.capabilities), buffers, uniforms);
  return output;
}
