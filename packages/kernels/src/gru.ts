// One time step of a GRU, forward and backward: the recurrent product fused with the gates, a direction to a layer.
// The equations and the gate order are PyTorch's. With x the hoisted input projection and s = W h + b:
//   reset = sigmoid(x.r + s.r)    update = sigmoid(x.z + s.z)    candidate = tanh(x.n + reset * s.n)
//   next h = (1 - update) * candidate + update * h
// Below, D is the number of directions and H of units. A product's rows are the ranks of the sequences.

import { ACTIVATION_FUNCTIONS } from './activation.ts';
import { template, type Variant } from './kernel.ts';
import { PANEL } from './panels.ts';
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

/** Every tensor here is [rows or ranks, D, some number of vectors, H]. A place counts the first two dimensions. */
const PLACES = `
fn direction(layer: u32) -> u32 { return params.firstDirection + layer; }
fn count(layer: u32) -> u32 { return select(params.count0, params.count1, layer == 1u); }
fn rankPlace(layer: u32, row: u32) -> u32 { return (params.rank + row) * params.directions + direction(layer); }
fn rowPlace(layer: u32, row: u32) -> u32 {
  return (select(params.row0, params.row1, layer == 1u) + row) * params.directions + direction(layer);
}
fn oneAt(place: u32, unit: u32) -> u32 { return place * params.columns + unit; }
fn twoAt(place: u32, unit: u32) -> vec2u { return (2u * place + vec2u(0u, 1u)) * params.columns + unit; }
fn threeAt(place: u32, unit: u32) -> vec3u { return (3u * place + vec3u(0u, 1u, 2u)) * params.columns + unit; }
fn inPanels(depth: u32, term: u32, column: u32) -> u32 {
  return (column / ${PANEL}u * depth + term) * ${PANEL}u + column % ${PANEL}u;
}`;

const load = (buffer: string, at: string) => `vec3f(${buffer}[${at}.x], ${buffer}[${at}.y], ${buffer}[${at}.z])`;
const store = (buffer: string, at: string, value: string) =>
  `${buffer}[${at}.x] = ${value}.x; ${buffer}[${at}.y] = ${value}.y; ${buffer}[${at}.z] = ${value}.z;`;

// Steps wait for each other, so hardware tiles are small and sliced: many short workgroups finish soonest.
const HARDWARE_FORWARD: Tile = { variant: 'hardware', rows: 16, columns: 16, depth: 32, cells: 1, slices: 4 };
const HARDWARE_BACKWARD: Tile = { variant: 'hardware', rows: 16, columns: 32, depth: 64, cells: 1, slices: 4 };

/** The tiles of the forward and backward steps of a batch of sequences. */
export function planGru(variant: Variant, batch: number): Record<'forward' | 'backward', Tile> {
  if (variant === 'hardware') return { forward: HARDWARE_FORWARD, backward: HARDWARE_BACKWARD };
  const rows = softwareRows(batch);
  return { forward: { variant, rows, columns: 32 }, backward: { variant, rows, columns: 128 } };
}

const SAVE = `
  let kept = vec3f(reset, update, candidate);
  ${store('gates', 'at', 'kept')}
  let savedAt = twoAt(place, unit);
  saved[savedAt.x] = previous;
  saved[savedAt.y] = sum.z;`;

/**
 * `left` is the state [batch, D, H], and `right` the panels of the hidden weight's transpose.
 * `gates` [rows, D, 3, H] holds the input projections. To `save` for the backward pass, the gates' values replace
 * them, and `saved` [rows, D, 2, H] gets h and s.n.
 */
export const gruStepKernel = template((tile: Tile, save: boolean) =>
  productKernel(tile, {
    name: 'gruStep',
    parts: 3,
    buffers: { bias: 'read f32', gates: 'write f32', saved: 'write f32', nextState: 'write f32', output: 'write f32' },
    uniforms: STEP,
    code: `${ACTIVATION_FUNCTIONS}${PLACES}
fn blockOf(layer: u32) -> Block { return Block(count(layer), params.columns, oneAt(rankPlace(layer, 0u), 0u)); }
fn rightStart(layer: u32, column: u32) -> u32 {
  return inPanels(params.columns, 0u, threeAt(direction(layer), column).x);
}
fn biasOf(layer: u32, unit: u32) -> vec3f {
  let at = threeAt(direction(layer), unit);
  return ${load('bias', 'at')};
}
fn finish(layer: u32, row: u32, unit: u32, sum: vec3f) {
  let place = rowPlace(layer, row);
  let at = threeAt(place, unit);
  let stateAt = oneAt(rankPlace(layer, row), unit);
  let projected = ${load('gates', 'at')};
  let previous = left[stateAt];
  let reset = sigmoid(projected.x + sum.x);
  let update = sigmoid(projected.y + sum.y);
  let candidate = safeTanh(projected.z + reset * sum.z);
  let state = candidate + update * (previous - candidate);
  nextState[stateAt] = state;
  output[oneAt(place, unit)] = state;${save ? SAVE : ''}
}`,
  }),
);

/**
 * The state's gradient comes from the output and from the step after, by two paths: through s, whose gradient is
 * `left` [batch, D, 3, H] and meets the hidden weight's panels in `right`, and through `direct` [batch, D, H].
 * The gradient of the input projections replaces `gates`; that of s goes to `sumGradient` and `nextLeft`.
 */
export const gruStepBackwardKernel = template((tile: Tile) =>
  productKernel(tile, {
    name: 'gruStepBackward',
    parts: 1,
    buffers: {
      outputGradient: 'read f32',
      saved: 'read f32',
      gates: 'write f32',
      sumGradient: 'write f32',
      nextLeft: 'write f32',
      direct: 'write f32',
    },
    uniforms: STEP,
    code: `${PLACES}
fn blockOf(layer: u32) -> Block {
  return Block(count(layer), 3u * params.columns, threeAt(rankPlace(layer, 0u), 0u).x);
}
fn rightStart(layer: u32, column: u32) -> u32 {
  return inPanels(params.directions * 3u * params.columns, direction(layer) * 3u * params.columns, column);
}
fn biasOf(layer: u32, unit: u32) -> f32 { return 0.0; }
fn finish(layer: u32, row: u32, unit: u32, sum: f32) {
  let place = rowPlace(layer, row);
  let at = threeAt(place, unit);
  let savedAt = twoAt(place, unit);
  let stateAt = oneAt(rankPlace(layer, row), unit);
  let reset = gates[at.x];
  let update = gates[at.y];
  let candidate = gates[at.z];
  let byState = sum + direct[stateAt] + outputGradient[oneAt(place, unit)];
  let byCandidate = byState * (1.0 - update) * (1.0 - candidate * candidate);
  let byUpdate = byState * (saved[savedAt.x] - candidate) * update * (1.0 - update);
  let byReset = byCandidate * saved[savedAt.y] * reset * (1.0 - reset);
  let byProjection = vec3f(byReset, byUpdate, byCandidate);
  let bySum = vec3f(byReset, byUpdate, byCandidate * reset);
  let nextAt = threeAt(rankPlace(layer, row), unit);
  ${store('gates', 'at', 'byProjection')}
  ${store('sumGradient', 'at', 'bySum')}
  ${store('nextLeft', 'nextAt', 'bySum')}
  direct[stateAt] = byState * update;
}`,
  }),
);
