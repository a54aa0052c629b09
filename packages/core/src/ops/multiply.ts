// Dispatches a matrix product over windows of tensors that may be in pieces. It knows nothing of gradients.

import {
  type Activation,
  type Ending,
  matmulGatherKernel,
  matmulKernel,
  PANEL,
  panelsKernel,
  planMatmul,
  productGrid,
} from '@foreword/kernels';
import type { Tensor } from '../runtime/tensor.ts';
import { runSpread } from './spread.ts';

/** `rows` by `columns` elements of a tensor from (`top`, `left`) on, all counted after any transposition. */
export interface Matrix {
  readonly tensor: Tensor;
  readonly transposed: boolean;
  /** The tensor holds the whole matrix in panels. Only a product's right operand may, and it has no windows. */
  readonly inPanels?: boolean;
  readonly top: number;
  readonly left: number;
  readonly rows: number;
  readonly columns: number;
}

interface Span {
  readonly start: number;
  readonly count: number;
}

export interface MultiplyOptions {
  /** One value for each column. */
  bias?: Tensor;
  activation?: Activation;
  /** Add to what the output holds. */
  accumulate?: boolean;
}

/** Keeps a grid within 65,535 workgroups each way, and a loop within the 65,535 turns that older lavapipe allows. */
const MAX_SPAN = 2 ** 17;

export function matrix(tensor: Tensor): Matrix {
  return { tensor, transposed: false, top: 0, left: 0, rows: tensor.rows, columns: tensor.columns };
}

export function transpose({ tensor, transposed, top, left, rows, columns }: Matrix): Matrix {
  return { tensor, transposed: !transposed, top: left, left: top, rows: columns, columns: rows };
}

export function someRows(whole: Matrix, start: number, count: number): Matrix {
  return { ...whole, top: whole.top + start, rows: count };
}

export function someColumns(whole: Matrix, start: number, count: number): Matrix {
  return { ...whole, left: whole.left + start, columns: count };
}

/** A copy in panels of a weight that fits one binding. The weight keeps it until its values change. */
export function panelsOf(weight: Tensor, side: 'upright' | 'transposed'): Tensor {
  const { gpu, rows, columns } = weight;
  const sizes =
    side === 'upright'
      ? { depth: rows, columns, depthStride: columns, columnStride: 1 }
      : { depth: columns, columns: rows, depthStride: 1, columnStride: columns };
  return weight.derived(`${side} panels`, () => {
    const panels = gpu.empty([Math.ceil(sizes.columns / PANEL) * sizes.depth, PANEL]);
    runSpread(gpu, panelsKernel(gpu.variant), { weight, panels }, { ...sizes, count: panels.size });
    return panels;
  });
}

/** A weight's transpose as a right operand: on a software adapter, from panels if they fit one binding. */
export function transposedWeight(weight: Tensor): Matrix {
  const { gpu, rows, columns } = weight;
  const inPlace = transpose(matrix(weight));
  if (gpu.variant === 'hardware' || 4 * (rows + PANEL) * columns > gpu.maxBindingBytes) return inPlace;
  return { ...inPlace, tensor: panelsOf(weight, 'transposed'), inPanels: true };
}

/** The piece that holds an element, the element's index in it, and the distances to the next row, column and panel. */
function locate({ tensor, transposed, inPanels, top, left, rows }: Matrix, row: number, column: number) {
  if (inPanels) {
    const strides = { rowStride: PANEL, columnStride: 1, panelStride: rows * PANEL };
    return { binding: tensor.from(0), start: column * rows + row * PANEL, ...strides };
  }
  const [storedRow, storedColumn] = transposed ? [left + column, top + row] : [top + row, left + column];
  const [rowStride, columnStride] = transposed ? [1, tensor.columns] : [tensor.columns, 1];
  const { pooled, offset } = tensor.from(storedRow);
  const strides = { rowStride, columnStride, panelStride: PANEL * columnStride };
  return { binding: { pooled, offset: 0 }, start: offset / 4 + storedColumn, ...strides };
}

/** Cuts the rows that the matrices share into spans that cross no boundary between pieces. */
function rowSpans(first: Matrix, ...others: readonly Matrix[]): Span[] {
  const spans = [];
  for (let start = 0; start < first.rows; ) {
    const room = [first, ...others].map(({ tensor: { pieceRows }, transposed, top }) =>
      transposed ? MAX_SPAN : pieceRows - ((top + start) % pieceRows),
    );
    const count = Math.min(first.rows - start, MAX_SPAN, ...room);
    spans.push({ start, count });
    start += count;
  }
  return spans;
}

/** output = activation(left x right + bias). The output is not transposed, and the depth is at least 1. */
export function multiply(output: Matrix, left: Matrix, right: Matrix, options: MultiplyOptions = {}): void {
  const terms = rowSpans(right, transpose(left));
  for (const rows of rowSpans(output, left)) {
    for (const columns of rowSpans(transpose(right))) {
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

function multiplyBlock(
  matrices: Record<'output' | 'left' | 'right', Matrix>,
  spans: Record<'rows' | 'columns' | 'depth', Span>,
  biasTensor: Tensor | undefined,
  ending: Ending,
): void {
  const { gpu } = matrices.output.tensor;
  const [rows, columns, depth] = [spans.rows.count, spans.columns.count, spans.depth.count];
  const left = locate(matrices.left, spans.rows.start, spans.depth.start);
  const right = locate(matrices.right, spans.depth.start, spans.columns.start);
  const output = locate(matrices.output, spans.rows.start, spans.columns.start);
  const { tile, layerDepth } = planMatmul(gpu.variant, rows, columns, depth);
  const layers = Math.ceil(depth / layerDepth);
  const split = layers > 1 && 4 * layers * rows * columns <= gpu.maxBindingBytes;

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
    layerDepth: split ? layerDepth : depth,
    leftStart: left.start,
    leftRowStride: left.rowStride,
    leftDepthStride: left.columnStride,
    rightStart: right.start,
    rightDepthStride: right.rowStride,
    rightColumnStride: right.columnStride,
    rightPanelStride: right.panelStride,
    outputStart: output.start,
    outputStride: output.rowStride,
    biasStart: spans.columns.start,
  };
  const grid = productGrid(tile, rows, columns, split ? layers : 1);
  if (!split) {
    gpu.run(matmulKernel(tile, ending), buffers, uniforms, grid);
    return;
  }
  const partial = gpu.empty([layers * rows * columns]);
  const toPartial = { ...uniforms, outputStart: 0, outputStride: columns };
  gpu.run(matmulKernel(tile, { bias: false, accumulate: false }), { ...buffers, output: partial }, toPartial, grid);
  const gather = matmulGatherKernel(gpu.variant, ending);
  runSpread(gpu, gather, { ...buffers, partial }, { ...uniforms, layers, count: rows * columns });
  partial.dispose();
}

/** left x right as a new tensor. */
export function product(left: Matrix, right: Matrix, options?: MultiplyOptions): Tensor {
  const { gpu } = left.tensor;
  const shape = [left.rows, right.columns];
  // A gradient summed over an empty batch.
  if (left.columns === 0) return gpu.zeros(shape);
  const output = gpu.empty(shape);
  multiply(matrix(output), left, right, options);
  return output;
}

/** [rows, columns] -> [columns], as the product with a row of ones. */
export function columnSums(tensor: Tensor): Tensor {
  const { gpu, rows, columns } = tensor;
  if (rows === 0) return gpu.zeros([columns]);
  const ones = gpu.upload(new Float32Array(rows).fill(1));
  const sums = gpu.empty([columns]);
  multiply({ ...matrix(sums), rows: 1, columns }, transpose(matrix(ones)), matrix(tensor));
  ones.dispose();
  return sums;
}
