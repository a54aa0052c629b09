// One time step of a GRU, forward and backward: the recurrent product fused with the gates, a direction to a layer.
// A product's rows are the ranks of the sequences. gru-cell.ts has the equations and the other buffers.

import { BACKWARD_CELL, forwardCell, storeThree } from './gru-cell.ts';
import { template, type Variant } from './kernel.ts';
import { productKernel, type Tile } from './product.ts';
import { softwareRows } from './product-software.ts';

/** Each of the two layers takes `count` sequences from `rank` on, whose packed rows start at `row`. */
const STEP = {
  directions: 'u32',
  firstDirection: 'u32',
  rank: 'u32',
  row0: 'u32',
  row1: 'u32',
  count0: 'u32',
  count1: 'u32',
} as const;
export type GruStep = Record<keyof typeof STEP, number>;

const LAYERS = `
fn direction(layer: u32) -> u32 { return params.firstDirection + layer; }
fn count(layer: u32) -> u32 { return select(params.count0, params.count1, layer == 1u); }
fn rankPlace(layer: u32, row: u32) -> u32 { return (params.rank + row) * params.directions + direction(layer); }
fn rowPlace(layer: u32, row: u32) -> u32 {
  return (select(params.row0, params.row1, layer == 1u) + row) * params.directions + direction(layer);
}`;

// Steps wait for each other, so hardware tiles are small and sliced: many short workgroups finish soonest.
const HARDWARE_FORWARD: Tile = { variant: 'hardware', rows: 16, columns: 16, depth: 32, cells: 1, slices: 4 };
const HARDWARE_BACKWARD: Tile = { variant: 'hardware', rows: 16, columns: 32, depth: 64, cells: 1, slices: 4 };

/** The tiles of the forward and backward steps of a batch of sequences. */
export function planGru(variant: Variant, batch: number): Record<'forward' | 'backward', Tile> {
  if (variant === 'hardware') return { forward: HARDWARE_FORWARD, backward: HARDWARE_BACKWARD };
  const rows = softwareRows(batch);
  return { forward: { variant, rows, columns: 32 }, backward: { variant, rows, columns: 128 } };
}

/** `left` is the state [batch, D, H]. */
export const gruStepKernel = template((tile: Tile, save: boolean) => {
  const cell = forwardCell(save);
  return productKernel(tile, {
    name: 'gruStep',
    parts: 3,
    buffers: { ...cell.buffers, nextState: 'write f32' },
    uniforms: STEP,
    code: `${cell.code}${LAYERS}
fn blockOf(layer: u32) -> Block { return Block(count(layer), params.columns, oneAt(rankPlace(layer, 0u), 0u)); }
fn rightStart(layer: u32, column: u32) -> u32 { return weightStart(direction(layer), column); }
fn biasOf(layer: u32, unit: u32) -> vec3f { return hiddenBias(direction(layer), unit); }
fn finish(layer: u32, row: u32, unit: u32, sum: vec3f) {
  let stateAt = oneAt(rankPlace(layer, row), unit);
  nextState[stateAt] = advance(rowPlace(layer, row), unit, left[stateAt], sum);
}`,
  });
});

/** `left` [batch, D, 3, H] and `direct` [batch, D, H] hold the two gradients from the step after. */
export const gruStepBackwardKernel = template((tile: Tile) =>
  productKernel(tile, {
    name: 'gruStepBackward',
    parts: 1,
    buffers: { ...BACKWARD_CELL.buffers, nextLeft: 'write f32' },
    uniforms: STEP,
    code: `${BACKWARD_CELL.code}${LAYERS}
fn blockOf(layer: u32) -> Block {
  return Block(count(layer), 3u * params.columns, threeAt(rankPlace(layer, 0u), 0u).x);
}
fn rightStart(layer: u32, unit: u32) -> u32 { return weightStart(direction(layer), 0u, unit); }
fn biasOf(layer: u32, unit: u32) -> f32 { return 0.0; }
fn finish(layer: u32, row: u32, unit: u32, sum: f32) {
  let stateAt = oneAt(rankPlace(layer, row), unit);
  let nextAt = threeAt(rankPlace(layer, row), unit);
  let earlier = retreat(rowPlace(layer, row), unit, sum + direct[stateAt]);
  ${storeThree('nextLeft', 'nextAt', 'earlier')}
  direct[stateAt] = earlier.w;
}`,
  }),
);
