// output = activate(left x right + bias), with the tiles that suit each shape. Its backward pass is two more products.

import { type Activation, activateFunction } from './activation.ts';
import type { Capabilities } from './capabilities.ts';
import { type CellForm, cellBuffers } from './cells.ts';
import { template } from './kernel.ts';
import { cellFormOf, productKernel, type Tile } from './product.ts';
import { softwareTile } from './product-software.ts';
import { byItem } from './spread.ts';
import { countTiles, ENOUGH_GROUPS } from './tiles.ts';

/** What happens to each sum on its way to the output. */
export interface Epilogue {
  readonly bias?: boolean;
  /** Add what the output already holds. */
  readonly accumulate?: boolean;
  readonly activation?: Activation;
}

export interface MatmulPlan {
  readonly tile: Tile;
  /** The terms of each sum that one workgroup adds. If that is not all of them, `splitKSumKernel` must follow. */
  readonly splitDepth: number;
}

/** A shallower split would spend more on its partial sums than on its terms. */
const MIN_SPLIT_DEPTH = 256;

/** Depends on the shape alone, so a product is always summed in the same order. */
export function planMatmul(
  capabilities: Capabilities,
  { rows, columns, depth }: Record<'rows' | 'columns' | 'depth', number>,
  leftInPanels = false,
): MatmulPlan {
  if (!capabilities.parallelLanes)
    return { tile: softwareTile(capabilities, rows, 1, leftInPanels), splitDepth: depth };
  const { largeProduct, mediumProduct, smallProduct } = capabilities.tiles;
  const groups = (tile: Tile) => countTiles(tile, rows, columns);
  const mostSplits = Math.max(1, Math.floor(depth / MIN_SPLIT_DEPTH));
  const large = Math.min(rows, columns) > mediumProduct.rows && groups(largeProduct) * mostSplits >= ENOUGH_GROUPS;
  const tile = rows <= 16 ? smallProduct : large ? largeProduct : mediumProduct;
  const splitK = Math.min(mostSplits, Math.max(1, Math.floor(ENOUGH_GROUPS / groups(tile))));
  return { tile, splitDepth: 16 * Math.ceil(depth / splitK / 16) };
}

function epilogue(form: CellForm, { bias, accumulate, activation }: Epilogue) {
  const { buffers, functions } = cellBuffers<'output' | 'bias'>(form, {
    output: 'write',
    ...(bias && { bias: 'read' }),
  } as const as Record<'output' | 'bias', 'read' | 'write'>);
  return {
    buffers,
    uniforms: { rows: 'u32', outputStart: 'u32', outputStride: 'u32', biasStart: 'u32' } as const,
    functions: `${activateFunction(activation)}${functions}
fn finish(z: u32, row: u32, column: u32, sum: Cell) {
  let start = params.outputStart + (z * params.rows + row) * params.outputStride;
  let biased = sum${bias ? ' + loadBias(params.biasStart, column)' : ''};
  storeOutput(start, column, activate(${accumulate ? 'loadOutput(start, column) + biased' : 'biased'}));
}`,
  };
}

/**
 * left [rows, depth] x right [depth, columns] -> output [splitK, rows, columns]. The columns of `right` are in groups
 * of 16 on a GPU and 8 on a CPU, which are `rightPanelStride` apart.
 */
export const matmulKernel = template((tile: Tile, aligned: boolean, options: Epilogue) => {
  const { buffers, uniforms, functions } = epilogue(cellFormOf(tile, aligned), options);
  const panel = tile.kind === 'staged' ? 16 : 8;
  return productKernel(tile, {
    name: 'matmul',
    parts: 1,
    buffers,
    uniforms: {
      ...uniforms,
      depth: 'u32',
      splitDepth: 'u32',
      leftStart: 'u32',
      rightStart: 'u32',
      rightColumnStride: 'u32',
      rightPanelStride: 'u32',
    },
    code: `${functions}
fn blockOf(z: u32) -> Block {
  let first = z * params.splitDepth;
  let depth = min(params.splitDepth, params.depth - first);
  return Block(params.rows, depth, params.leftStart + first * params.leftDepthStride);
}
fn rightStart(z: u32, part: u32, column: u32) -> u32 {
  let across = column / ${panel}u * params.rightPanelStride + column % ${panel}u * params.rightColumnStride;
  return params.rightStart + z * params.splitDepth * params.rightDepthStride + across;
}`,
  });
});

/** partial [splitK, rows, columns] -> output [rows, columns]. An item is one sum, and its parts are added in order. */
export const splitKSumKernel = template((capabilities: Capabilities, options: Epilogue) => {
  const { buffers, uniforms, functions } = epilogue('single', options);
  return byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'splitKSum',
      buffers: { ...buffers, partial: 'read f32' },
      uniforms: { ...uniforms, columns: 'u32', splitK: 'u32' },
      declarations: functions,
      body: `
  var sum = 0.0;
  for (var part = 0u; part < params.splitK; part++) { sum += partial[part * params.count + index]; }
  finish(0u, index / params.columns, index % params.columns, sum);`,
    },
  );
});
