// Dispatches a matrix product over windows of tensors that may be in pieces. It knows nothing of gradients.

import {
  type Activation,
  BLOCK_ROWS,
  type Epilogue,
  matmulKernel,
  panelWidth,
  planMatmul,
  productGrid,
  splitKSumKernel,
} from '@foreword/kernels';
import type { Tensor } from '../runtime/tensor.ts';
import { locate, type Matrix, matrix, toPanels, transpose, weightPanels } from './matrix.ts';
import { rowsInOneDispatch, runSpread } from './spread.ts';

interface Span {
  readonly start: number;
  readonly count: number;
}
type Spans = Record<'rows' | 'columns' | 'depth', Span>;

export interface ProductOptions {
  /** One value for each column. */
  bias?: Tensor;
  activation?: Activation;
  /** Add to what the output holds. */
  accumulate?: boolean;
}

/** Keeps a grid within 65,535 workgroups each way. */
const MAX_SPAN = 2 ** 17;
/** A CPU copies an operand into panels only if it will read each value about this many times. */
const WORTH_COPYING = 16;

/** Cuts the rows that the matrices share into spans that cross no boundary between pieces. */
function rowSpans(most: number, first: Matrix, other = first): Span[] {
  const room = ({ tensor: { pieceRows }, transposed, top }: Matrix, start: number) =>
    transposed ? most : pieceRows - ((top + start) % pieceRows);
  const spans = [];
  for (let start = 0; start < first.rows; ) {
    const count = Math.min(first.rows - start, most, room(first, start), room(other, start));
    spans.push({ start, count });
    start += count;
  }
  return spans;
}

/** output = activation(left x right + bias). The output is not transposed, and the depth is at least 1. */
export function productInto(output: Matrix, left: Matrix, right: Matrix, options: ProductOptions = {}): void {
  const { capabilities, maxBindingBytes } = output.tensor.gpu;
  const width = panelWidth(capabilities);
  const terms = rowSpans(Math.min(MAX_SPAN, maxBindingBytes / (4 * width)), right, transpose(left));
  // Each block's panels must fit a binding.
  const deepest = Math.min(right.rows, MAX_SPAN, maxBindingBytes / (4 * width));
  const fitting = capabilities.parallelLanes ? MAX_SPAN : width * Math.floor(maxBindingBytes / (4 * width * deepest));
  const brief = rowsInOneDispatch(output.tensor.gpu, Math.min(right.columns, MAX_SPAN) * deepest);
  for (const rows of rowSpans(Math.min(MAX_SPAN, fitting, brief), output, left)) {
    for (const columns of rowSpans(Math.min(MAX_SPAN, fitting), transpose(right))) {
      for (const [index, depth] of terms.entries()) {
        multiplyBlock({ output, left, right }, { rows, columns, depth }, options.bias, {
          bias: index === 0 && options.bias !== undefined,
          accumulate: index > 0 || options.accumulate === true,
          activation: index === terms.length - 1 ? options.activation : undefined,
        });
      }
    }
  }
}

/** A CPU reads a transposed operand from panels of a block's rows, since each of its terms would be a cache line. */
function leftOperand(left: Matrix, { rows, columns, depth }: Spans) {
  const { gpu } = left.tensor;
  const { binding, start, rowStride, columnStride } = locate(left, rows.start, depth.start);
  const copies =
    !gpu.capabilities.parallelLanes && left.transposed && Math.min(rows.count, columns.count) >= WORTH_COPYING;
  if (!copies) return { binding, start, rowStride, blockStride: rowStride, depthStride: columnStride };
  const flipped = { binding, start, rowStride: columnStride, columnStride: rowStride };
  const copy = toPanels(gpu, flipped, { depth: depth.count, columns: rows.count, width: BLOCK_ROWS });
  return { binding: copy.from(0), start: 0, rowStride: 1, blockStride: depth.count, depthStride: BLOCK_ROWS, copy };
}

/** A GPU reads it in place. A CPU needs whole panels of neighbouring floats, which it may find in place. */
function rightOperand(right: Matrix, { rows, columns, depth }: Spans) {
  const { gpu } = right.tensor;
  const width = panelWidth(gpu.capabilities);
  const location = locate(right, depth.start, columns.start);
  const { binding, start, rowStride, columnStride } = location;
  const hasPanels = columnStride === 1 && (start | rowStride) % 4 === 0 && columns.count % width === 0;
  if (gpu.capabilities.parallelLanes || (hasPanels && rows.count < WORTH_COPYING)) {
    return { binding, start, depthStride: rowStride, columnStride, panelStride: width * columnStride };
  }
  const isKept = right.isWeight && depth.count === right.rows && columns.count === right.columns;
  const copy = isKept ? undefined : toPanels(gpu, location, { depth: depth.count, columns: columns.count, width });
  const panels = (copy ?? weightPanels(right)).from(0);
  return { binding: panels, start: 0, depthStride: width, columnStride: 1, panelStride: width * depth.count, copy };
}

function multiplyBlock(
  matrices: Record<'output' | 'left' | 'right', Matrix>,
  spans: Spans,
  biasTensor: Tensor | undefined,
  epilogue: Epilogue,
): void {
  const { gpu } = matrices.output.tensor;
  const [rows, columns, depth] = [spans.rows.count, spans.columns.count, spans.depth.count];
  const [left, right] = [leftOperand(matrices.left, spans), rightOperand(matrices.right, spans)];
  const output = locate(matrices.output, spans.rows.start, spans.columns.start);
  const { tile, splitDepth } = planMatmul(gpu.capabilities, { rows, columns, depth }, left.copy !== undefined);
  const splitK = Math.ceil(depth / splitDepth);
  const split = splitK > 1 && 4 * splitK * rows * columns <= gpu.maxBindingBytes;
  const aligned = tile.kind === 'staged' || (output.start | output.rowStride | spans.columns.start | columns) % 4 === 0;

  // A kernel without a bias does not bind this.
  const buffers = {
    left: left.binding,
    right: right.binding,
    output: output.binding,
    bias: biasTensor ?? left.binding,
  };
  const uniforms = {
    rows,
    columns,
    depth,
    splitDepth: split ? splitDepth : depth,
    leftStart: left.start,
    leftRowStride: left.rowStride,
    leftBlockStride: left.blockStride,
    leftDepthStride: left.depthStride,
    rightStart: right.start,
    rightDepthStride: right.depthStride,
    rightColumnStride: right.columnStride,
    rightPanelStride: right.panelStride,
    outputStart: output.start,
    outputStride: output.rowStride,
    biasStart: spans.columns.start,
  };
  const grid = productGrid(tile, rows, columns, split ? splitK : 1);
  if (split) {
    const partial = gpu.empty([splitK * rows * columns]);
    const toPartial = { ...uniforms, outputStart: 0, outputStride: columns };
    const kernel = matmulKernel(tile, aligned, { bias: false, accumulate: false });
    gpu.run(kernel, { ...buffers, output: partial }, toPartial, grid, rows * columns * depth);
    const sum = splitKSumKernel(gpu.capabilities, epilogue);
    runSpread(gpu, sum, { ...buffers, partial }, { ...uniforms, splitK, count: rows * columns });
    partial.dispose();
  } else gpu.run(matmulKernel(tile, aligned, epilogue), buffers, uniforms, grid, rows * columns * depth);
  left.copy?.dispose();
  right.copy?.dispose();
}

/** left x right as a new tensor. */
export function product(left: Matrix, right: Matrix, options?: ProductOptions): Tensor {
  const { gpu } = left.tensor;
  const shape = [left.rows, right.columns];
  // A gradient summed over an empty batch.
  if (left.columns === 0) return gpu.zeros(shape);
  const output = gpu.empty(shape);
  productInto(matrix(output), left, right, options);
  return output;
}

/** [rows, columns] -> [columns], as the product with a row of ones. */
export function columnSums(tensor: Tensor): Tensor {
  const { gpu, rows, columns } = tensor;
  if (rows === 0) return gpu.zeros([columns]);
  const ones = gpu.upload(new Float32Array(rows).fill(1));
  const sums = gpu.empty([columns]);
  productInto({ ...matrix(sums), rows: 1, columns }, transpose(matrix(ones)), matrix(tensor));
  ones.dispose();
  return sums;
}
