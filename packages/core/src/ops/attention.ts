// Multi-head scaled dot-product attention over ragged batches. Rows lie sequence after sequence, with no padding.

import {
  attentionDeltaKernel,
  attentionMemoryBackwardKernel,
  attentionQueryBackwardKernel,
  attentionWeightsKernel,
  FEW_ROWS,
  headAttentionKernel,
  rowAttentionKernel,
  type SpreadKernel,
  tiledAttentionKernel,
  tiledMemoryBackwardKernel,
  tiledQueryBackwardKernel,
} from '@foreword/kernels';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { DataType, Tensor } from '../runtime/tensor.ts';
import { columnSums } from './product.ts';
import { requireShape, rowsInOneDispatch, runSpread } from './spread.ts';

export interface HeadOptions {
  heads: number;
  /** A multiple of 4. */
  headSize: number;
  /** Of the scores; 1 / √headSize if left out. */
  scale?: number;
  /** Flat [2 * reach + 1, heads], added by the key's position less the query's. Longer distances count as `reach`. */
  bias?: Tensor;
}

export interface AttentionOptions extends HeadOptions {
  /** Of the queries' sequences, and of the memory's if those differ. */
  lengths: readonly number[];
  memoryLengths?: readonly number[];
  /** A query sees no key after its own position. */
  causal?: boolean;
}

/**
 * query [rows, inner] and memory [memoryRows, 2 * inner], keys then values, -> [rows, inner], with inner the heads'
 * total size. For self-attention, one tensor [rows, 3 * inner] of queries, keys and values may be given as both.
 */
export function attention(query: Tensor, memory: Tensor, options: AttentionOptions): Tensor {
  const { lengths, memoryLengths = lengths, causal = false, heads, headSize, bias } = options;
  checkAttention(query, memory, options);
  const { gpu } = query;
  const spans = gpu.upload(
    eachPosition(lengths, memoryLengths, (first, count, position) => [first, causal ? position + 1 : count, position]),
  );
  const { output, logSumExp } = attendSpans(query, memory, { spans }, options);
  if (!needsGradient(query, memory, bias)) for (const tensor of [spans, logSumExp]) tensor.dispose();

  return withBackward(output, [query, memory, bias], (gradient) => {
    const { form, sizes } = describeHeads(query, memory, options);
    const count = query.rows * heads;
    const statistics = gpu.empty([query.rows, heads, 2]);
    const forDelta = { output, gradient, logSumExp, statistics };
    runSpread(gpu, attentionDeltaKernel(gpu.capabilities), forDelta, { count, cells: headSize / 4 });
    const queryGradient = gpu.empty(query.shape);
    const memoryGradient = query === memory ? queryGradient : gpu.empty(memory.shape);
    const biasParts = bias && gpu.zeros([query.rows, bias.size]);
    // A kernel without a bias binds neither of its buffers.
    const buffers = { query, memory, statistics, gradient, bias: bias ?? query, biasParts: biasParts ?? query };
    const [forQueries, forKeys] = gpu.capabilities.parallelLanes
      ? [tiledQueryBackwardKernel(form), tiledMemoryBackwardKernel(form)]
      : [attentionQueryBackwardKernel(form), attentionMemoryBackwardKernel(form)];
    const work = 2 * workOf(query, memory, options);
    runHeads(forQueries, { ...buffers, spans, queryGradient }, { rows: query.rows, ...sizes }, work);
    const readers = eachPosition(memoryLengths, lengths, (first, count, position) =>
      causal ? [first + position, count - position, position, position] : [first, count, position],
    );
    const forMemory = { ...buffers, spans: gpu.upload(readers), memoryGradient };
    runHeads(forKeys, forMemory, { rows: memory.rows, ...sizes }, work);
    return [queryGradient, query === memory ? undefined : memoryGradient, biasParts && columnSums(biasParts)];
  });
}

/** Which keys each query sees: four numbers a row, as the kernels' attention.ts describes. */
export interface Sight {
  spans: Tensor<'u32'>;
  paths?: Tensor<'u32'>;
  /** Neighbouring rows share few keys, as in a step of a search. */
  apart?: boolean;
}

/** A batch's memory is mostly other sequences' rows. */
const USUAL_MOST_KEYS = 1024;

const workOf = (query: Tensor, memory: Tensor, { heads, headSize }: HeadOptions) =>
  2 * query.rows * Math.min(memory.rows, USUAL_MOST_KEYS) * heads * headSize;

/** Runs a kernel whose item is one head of a row, or of a tile of rows. Only a GPU's kernels take a `firstRow`. */
function runHeads(
  kernel: SpreadKernel & { tileRows?: number },
  buffers: { query: Tensor } & Record<string, Tensor<DataType>>,
  sizes: { rows: number; heads: number },
  work: number,
): void {
  const { gpu } = buffers.query;
  const rowWork = work / sizes.rows;
  const most = gpu.capabilities.parallelLanes ? rowsInOneDispatch(gpu, rowWork) : sizes.rows;
  for (let firstRow = 0; firstRow < sizes.rows; firstRow += most) {
    const rows = Math.min(most, sizes.rows - firstRow);
    const count = Math.ceil(rows / (kernel.tileRows ?? 1)) * sizes.heads;
    runSpread(gpu, kernel, buffers, { count, firstRow, ...sizes }, rows * rowWork);
  }
}

/** The forward pass alone, unchecked, for any spans. */
export function attendSpans(query: Tensor, memory: Tensor, { spans, paths, apart }: Sight, options: HeadOptions) {
  const { gpu, rows } = query;
  const { heads, headSize, bias } = options;
  const { form, sizes } = describeHeads(query, memory, options);
  const results = { output: gpu.empty([rows, heads * headSize]), logSumExp: gpu.empty([rows, heads]) };
  const buffers = { query, memory, spans, bias: bias ?? query, paths: paths ?? spans, ...results };
  const cached = paths !== undefined;
  // A cache has keys and values alone, whatever their size.
  if (cached) sizes.memoryStride = 2 * heads;
  if (gpu.capabilities.parallelLanes) {
    const kernel = apart || rows <= FEW_ROWS ? headAttentionKernel(form, cached) : tiledAttentionKernel(form, cached);
    runHeads(kernel, buffers, { rows, ...sizes }, workOf(query, memory, options));
  } else runSpread(gpu, rowAttentionKernel(form, heads, cached), buffers, { count: rows, ...sizes });
  return results;
}

/** Cross-attention's weights, averaged over all or the `chosen` heads: [rows, stride], where no span is longer than `stride`. */
export function attentionWeights(
  query: Tensor,
  memory: Tensor,
  spans: Tensor<'u32'>,
  options: HeadOptions & { stride: number; chosen?: readonly number[] },
): Tensor {
  const { gpu } = query;
  const { form, sizes } = describeHeads(query, memory, options);
  const { logSumExp } = attendSpans(query, memory, { spans }, options);
  const weights = gpu.empty([query.rows, options.stride]);
  const chosen = options.chosen?.reduce((bits, head) => bits | (1 << head), 0) ?? -1;
  const uniforms = { heads: sizes.heads, chosen, scale: sizes.scale, stride: options.stride, count: weights.size };
  runSpread(gpu, attentionWeightsKernel(form), { query, memory, spans, logSumExp, weights }, uniforms);
  return weights;
}

export function describeHeads(query: Tensor, memory: Tensor, { heads, headSize, bias, scale }: HeadOptions) {
  return {
    form: { capabilities: query.gpu.capabilities, headSize, biased: bias !== undefined },
    sizes: {
      heads,
      queryStride: query.columns / headSize,
      memoryStride: memory.columns / headSize,
      reach: bias ? (bias.size / heads - 1) / 2 : 0,
      scale: scale ?? headSize ** -0.5,
    },
  };
}

function totalLength(lengths: readonly number[]): number {
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Four numbers for each row of one side, from where its sequence lies on the other side. */
function eachPosition(
  lengths: readonly number[],
  otherLengths: readonly number[],
  span: (otherFirst: number, otherCount: number, position: number) => number[],
): Uint32Array {
  const spans = new Uint32Array(4 * totalLength(lengths));
  let [row, first] = [0, 0];
  for (const [sequence, count] of otherLengths.entries()) {
    for (let position = 0; position < lengths[sequence]!; position++)
      spans.set(span(first, count, position), 4 * row++);
    first += count;
  }
  return spans;
}

function checkAttention(query: Tensor, memory: Tensor, options: AttentionOptions): void {
  const { lengths, memoryLengths = lengths, heads, headSize, bias } = options;
  if (!(Number.isInteger(heads) && heads >= 1 && headSize >= 4 && headSize % 4 === 0)) {
    throw new RangeError(`attention: cannot make ${heads} heads of size ${headSize}, which must be a multiple of 4`);
  }
  const whole = [...lengths, ...memoryLengths].every((length) => Number.isInteger(length) && length >= 1);
  if (!whole || lengths.length !== memoryLengths.length || lengths.length === 0) {
    throw new RangeError('attention: queries and memory need the same number of sequences, and none may be empty');
  }
  if (options.causal && `${lengths}` !== `${memoryLengths}`) {
    throw new RangeError('attention: causal attention needs the same lengths on both sides');
  }
  const inner = heads * headSize;
  const [queryParts, memoryParts] = query === memory ? [3, 3] : [1, 2];
  requireShape('attention: the query', query, [totalLength(lengths), queryParts * inner]);
  requireShape('attention: the memory', memory, [totalLength(memoryLengths), memoryParts * inner]);
  if (bias) requireShape('attention: the bias', bias, [((bias.size / heads) | 1) * heads]);
}
