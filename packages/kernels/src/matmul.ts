// output = activate(left x right + bias), with the tiles that suit each shape. Its backward pass is two more products.

import { type Activation, activateFunction } from './activation.ts';
import { type Kernel, template, type Variant } from './kernel.ts';
import { PANEL } from './panels.ts';
import { productKernel, type Tile } from './product.ts';
import { softwareRows } from './product-software.ts';
import { byItem } from './spread.ts';

/** What happens to each sum on its way to the output. */
export interface Ending {
  readonly bias?: boolean;
  /** Add what the output already holds. */
  readonly accumulate?: boolean;
  readonly activation?: Activation;
}

export interface MatmulPlan {
  readonly tile: Tile;
  /** The terms of each sum that one layer adds. With more than one layer, `matmulGatherKernel` must follow. */
  readonly layerDepth: number;
}

const LARGE: Tile = { variant: 'hardware', rows: 128, columns: 128, depth: 8, cells: 2, slices: 1 };
const MEDIUM: Tile = { variant: 'hardware', rows: 64, columns: 64, depth: 16, cells: 1, slices: 1 };
const MATRIX_VECTOR: Tile = { variant: 'hardware', rows: 4, columns: 32, depth: 64, cells: 1, slices: 16 };
/** About two for each core of the largest GPUs. */
const ENOUGH_GROUPS = 256;
/** A shallower layer would spend more on its partial sums than on its terms. */
const MIN_LAYER_DEPTH = 256;

/** Depends on the shape alone, so a product is always summed in the same order. */
export function planMatmul(variant: Variant, rows: number, columns: number, depth: number): MatmulPlan {
  if (variant === 'software') {
    return { tile: { variant, rows: softwareRows(rows), columns: columns <= 16 ? 16 : 128 }, layerDepth: depth };
  }
  const groups = (tile: Tile) => Math.ceil(rows / tile.rows) * Math.ceil(columns / tile.columns);
  const mostLayers = Math.max(1, Math.floor(depth / MIN_LAYER_DEPTH));
  const large = Math.min(rows, columns) > MEDIUM.rows && groups(LARGE) * mostLayers >= ENOUGH_GROUPS;
  const tile = rows <= 16 ? MATRIX_VECTOR : large ? LARGE : MEDIUM;
  const layers = Math.min(mostLayers, Math.max(1, Math.floor(ENOUGH_GROUPS / groups(tile))));
  return { tile, layerDepth: 16 * Math.ceil(depth / layers / 16) };
}

function ending({ bias, accumulate, activation }: Ending) {
  return {
    buffers: { output: 'write f32', ...(bias ? { bias: 'read f32' } : {}) } as Kernel<'output' | 'bias'>['buffers'],
    uniforms: { rows: 'u32', outputStart: 'u32', outputStride: 'u32', biasStart: 'u32' } as const,
    functions: `${activateFunction(activation)}
fn biasOf(layer: u32, column: u32) -> f32 { return ${bias ? 'bias[params.biasStart + column]' : '0.0'}; }
fn finish(layer: u32, row: u32, column: u32, sum: f32) {
  let at = params.outputStart + (layer * params.rows + row) * params.outputStride + column;
  output[at] = activate(${accumulate ? 'output[at] + sum' : 'sum'});
}`,
  };
}

/** left [rows, depth] x right [depth, columns] -> output [layers, rows, columns]. */
export const matmulKernel = template((tile: Tile, options: Ending) => {
  const { buffers, uniforms, functions } = ending(options);
  return productKernel(tile, {
    name: 'matmul',
    parts: 1,
    buffers,
    uniforms: {
      ...uniforms,
      depth: 'u32',
      layerDepth: 'u32',
      leftStart: 'u32',
      rightStart: 'u32',
      rightColumnStride: 'u32',
      rightPanelStride: 'u32',
    },
    code: `${functions}
fn blockOf(layer: u32) -> Block {
  let first = layer * params.layerDepth;
  let depth = min(params.layerDepth, params.depth - first);
  return Block(params.rows, depth, params.leftStart + first * params.leftDepthStride);
}
fn rightStart(layer: u32, column: u32) -> u32 {
  let across = column / ${PANEL}u * params.rightPanelStride + column % ${PANEL}u * params.rightColumnStride;
  return params.rightStart + layer * params.layerDepth * params.rightDepthStride + across;
}`,
  });
});

/** partial [layers, rows, columns] -> output [rows, columns]. An item is one sum, and its layers are added in order. */
export const matmulGatherKernel = template((variant: Variant, options: Ending) => {
  const { buffers, uniforms, functions } = ending(options);
  return byItem(
    { variant, cellSize: 1 },
    {
      name: 'matmulGather',
      buffers: { ...buffers, partial: 'read f32' },
      uniforms: { ...uniforms, columns: 'u32', layers: 'u32' },
      declarations: functions,
      body: `
  var sum = biasOf(0u, index % params.columns);
  for (var layer = 0u; layer < params.layers; layer++) { sum += partial[layer * params.count + index]; }
  finish(0u, index / params.columns, index % params.columns, sum);`,
    },
  );
});
