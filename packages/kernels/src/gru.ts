// One time step of a GRU, forward and backward: the recurrent product fused with the gates. A product's rows are the
// ranks of the sequences, and the grid's z is the direction.
//
// The equations and the gate order are PyTorch's. With x the hoisted input projection and s = W h + b:
//   reset = sigmoid(x.r + s.r)    update = sigmoid(x.z + s.z)    candidate = tanh(x.n + reset * s.n)
//   next h = (1 - update) * candidate + update * h
// Below, D is the number of directions, and H, which is `params.columns`, that of units.

import { GATE_FUNCTIONS } from './activation.ts';
import type { Capabilities } from './capabilities.ts';
import { cellBuffers } from './cells.ts';
import { template, unroll } from './kernel.ts';
import { cellFormOf, productKernel, type Tile } from './product.ts';
import { softwareTile } from './product-software.ts';

/** Each of the two products takes `count` sequences from `rank` on, whose packed rows start at `row`. */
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
const places = ({ kind }: Tile) => `
const PANEL = ${kind === 'staged' ? 16 : 8}u;
fn direction(z: u32) -> u32 { return params.firstDirection + z; }
fn count(z: u32) -> u32 { return select(params.count0, params.count1, z == 1u); }
fn rankPlace(z: u32, row: u32) -> u32 { return (params.rank + row) * params.directions + direction(z); }
fn rowPlace(z: u32, row: u32) -> u32 {
  return (select(params.row0, params.row1, z == 1u) + row) * params.directions + direction(z);
}
fn startOf(place: u32, vectors: u32, which: u32) -> u32 { return (place * vectors + which) * params.columns; }
fn inPanels(depth: u32, term: u32, column: u32) -> u32 { return (column / PANEL * depth + term) * PANEL + column % PANEL; }`;

const storeThree = (store: string, place: string, values: string[]) =>
  unroll(3, (gate) => `${store}(startOf(${place}, 3u, ${gate}u), unit, ${values[gate]});`);

/** The tiles of the forward and backward steps of a batch of sequences. */
export function planGru(capabilities: Capabilities, batch: number): Record<'forward' | 'backward', Tile> {
  if (capabilities.parallelLanes) return { forward: capabilities.tiles.gru, backward: capabilities.tiles.gruBackward };
  return { forward: softwareTile(capabilities, batch, 3), backward: softwareTile(capabilities, batch, 1) };
}

/**
 * `left` is the state [batch, D, H], and `right` the panels of the hidden weight's transpose, with a band for each
 * gate. `gates` [rows, D, 3, H] holds the input projections. To `save` for the backward pass, the gates' values
 * replace them, and `saved` [rows, D, 2, H] gets h and s.n. `aligned` says that H is a multiple of four.
 */
export const gruStepKernel = template((tile: Tile, aligned: boolean, save: boolean) => {
  const access = { bias: 'read', gates: 'write', saved: 'write', output: 'write', nextState: 'write' } as const;
  const { buffers, functions } = cellBuffers(cellFormOf(tile, aligned), access);
  const saving = `
  ${storeThree('storeGates', 'place', ['reset', 'update', 'candidate'])}
  storeSaved(startOf(place, 2u, 0u), unit, previous);
  storeSaved(startOf(place, 2u, 1u), unit, recurrent2);`;
  const readGate = (gate: number) => `
  let projected${gate} = loadGates(startOf(place, 3u, ${gate}u), unit);
  let recurrent${gate} = sum[${gate}] + loadBias(startOf(direction(z), 3u, ${gate}u), unit);`;
  return productKernel(tile, {
    name: 'gruStep',
    parts: 3,
    buffers,
    uniforms: STEP,
    code: `${GATE_FUNCTIONS}${places(tile)}${functions}${cellBuffers(cellFormOf(tile, false), { left: 'read' }).functions}
fn blockOf(z: u32) -> Block { return Block(count(z), params.columns, startOf(rankPlace(z, 0u), 1u, 0u)); }
fn rightStart(z: u32, gate: u32, unit: u32) -> u32 {
  let band = (params.columns + PANEL - 1u) / PANEL * PANEL;
  return inPanels(params.columns, 0u, (3u * direction(z) + gate) * band + unit);
}
fn finish(z: u32, row: u32, unit: u32, sum: Sum) {
  let place = rowPlace(z, row);
  let stateStart = startOf(rankPlace(z, row), 1u, 0u);
  let previous = loadLeft(stateStart, unit);${unroll(3, readGate, '')}
  let reset = sigmoid(projected0 + recurrent0);
  let update = sigmoid(projected1 + recurrent1);
  let candidate = safeTanh(projected2 + reset * recurrent2);
  let state = candidate + update * (previous - candidate);
  storeOutput(startOf(place, 1u, 0u), unit, state);
  storeNextState(stateStart, unit, state);${save ? saving : ''}
}`,
  });
});

/**
 * The state's gradient comes from the output and from the step after, by two paths: through s, whose gradient `left`
 * [batch, D, 3, H] meets the hidden weight's panels, and directly, in `direct` [batch, D, H]. This gives the same two
 * for the step before. The gradient of s also goes to `sumGradient`, and that of the input projections replaces `gates`.
 */
export const gruStepBackwardKernel = template((tile: Tile, aligned: boolean) => {
  const { buffers, functions } = cellBuffers(cellFormOf(tile, aligned), {
    outputGradient: 'read',
    saved: 'read',
    gates: 'write',
    sumGradient: 'write',
    direct: 'write',
    nextLeft: 'write',
  });
  const bySum = ['byReset', 'byUpdate', 'byCandidate * reset'];
  return productKernel(tile, {
    name: 'gruStepBackward',
    parts: 1,
    buffers,
    uniforms: STEP,
    code: `${places(tile)}${functions}
fn blockOf(z: u32) -> Block { return Block(count(z), 3u * params.columns, startOf(rankPlace(z, 0u), 3u, 0u)); }
fn rightStart(z: u32, part: u32, unit: u32) -> u32 {
  return inPanels(params.directions * 3u * params.columns, direction(z) * 3u * params.columns, unit);
}
fn finish(z: u32, row: u32, unit: u32, sum: Sum) {
  let place = rowPlace(z, row);
  let rank = rankPlace(z, row);
  let reset = loadGates(startOf(place, 3u, 0u), unit);
  let update = loadGates(startOf(place, 3u, 1u), unit);
  let candidate = loadGates(startOf(place, 3u, 2u), unit);
  let byState = sum + loadDirect(startOf(rank, 1u, 0u), unit) + loadOutputGradient(startOf(place, 1u, 0u), unit);
  let byCandidate = byState * (1.0 - update) * (1.0 - candidate * candidate);
  let byUpdate = byState * (loadSaved(startOf(place, 2u, 0u), unit) - candidate) * update * (1.0 - update);
  let byReset = byCandidate * loadSaved(startOf(place, 2u, 1u), unit) * reset * (1.0 - reset);
  ${storeThree('storeGates', 'place', ['byReset', 'byUpdate', 'byCandidate'])}
  ${storeThree('storeSumGradient', 'place', bySum)}
  ${storeThree('storeNextLeft', 'rank', bySum)}
  storeDirect(startOf(rank, 1u, 0u), unit, byState * update);
}`,
  });
});
