// Windows of tensors, as the operands of products, and their copies in panels.

import { countPanels, PANEL_RUN, panelsKernel, panelWidth } from '@foreword/kernels';
import type { Binding } from '../runtime/backend.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { runSpread } from './spread.ts';

/** `rows` by `columns` elements of a tensor from (`top`, `left`) on, all counted after any transposition. */
export interface Matrix {
  readonly tensor: Tensor;
  readonly transposed: boolean;
  /** It is a whole tensor that will be multiplied by again, so that a copy in panels is worth keeping. */
  readonly isWeight?: boolean;
  readonly top: number;
  readonly left: number;
  readonly rows: number;
  readonly columns: number;
}

/** Where a window that lies within one piece starts, and the distances to its next row and column. */
export interface Location {
  readonly binding: Binding;
  readonly start: number;
  readonly rowStride: number;
  readonly columnStride: number;
}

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

export function locate({ tensor, transposed, top, left }: Matrix, row: number, column: number): Location {
  const { buffer, offset } = tensor.from(transposed ? left + column : top + row);
  return {
    binding: { buffer, offset: 0 },
    start: offset / 4 + (transposed ? top + row : left + column),
    rowStride: transposed ? 1 : tensor.columns,
    columnStride: transposed ? tensor.columns : 1,
  };
}

/** A copy of [depth, columns] in panels of `width` columns, as `panelsKernel` describes. */
export function toPanels(
  gpu: Gpu,
  { binding: source, start, rowStride: depthStride, columnStride }: Location,
  {
    depth,
    columns,
    width,
    bandColumns = columns,
  }: { depth: number; columns: number; width: number; bandColumns?: number },
): Tensor {
  const count = countPanels(width, columns, bandColumns);
  const panels = gpu.empty([count * depth, width]);
  const alongColumns = columnStride === 1 && (start | depthStride | bandColumns) % 4 === 0;
  const alongDepth = depthStride === 1 && (start | columnStride | depth) % 4 === 0;
  const kernel = panelsKernel(
    gpu.capabilities,
    width,
    alongColumns ? 'alongColumns' : alongDepth ? 'alongDepth' : 'anyStrides',
  );
  const sizes = { start, depth, bandColumns, depthStride, columnStride, count: count * Math.ceil(depth / PANEL_RUN) };
  runSpread(gpu, kernel, { source, panels }, sizes);
  return panels;
}

/** The panels of a whole weight that fits one binding. The weight keeps them until its values change. */
export function weightPanels(weight: Matrix, bandColumns = weight.columns): Tensor {
  const { tensor, rows: depth, columns } = weight;
  const { gpu } = tensor;
  return tensor.derived(`panels ${weight.transposed} ${bandColumns}`, () =>
    toPanels(gpu, locate(weight, 0, 0), { depth, columns, bandColumns, width: panelWidth(gpu.capabilities) }),
  );
}
