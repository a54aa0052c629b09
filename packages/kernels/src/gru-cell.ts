// The GRU's gates for one unit at one step, forward and backward, around sums that a kernel has made.
// The equations and the gate order are PyTorch's. With x the hoisted input projection and s = W h + b:
//   reset = sigmoid(x.r + s.r)    update = sigmoid(x.z + s.z)    candidate = tanh(x.n + reset * s.n)
//   next h = (1 - update) * candidate + update * h
// Below, D is the number of directions, and H, which is `params.columns`, that of units.

import { ACTIVATION_FUNCTIONS } from './activation.ts';
import { PANEL } from './panels.ts';

/** Every tensor here is [rows or ranks, D, some number of vectors, H]. A place counts the first two dimensions. */
const PLACES = `
fn oneAt(place: u32, unit: u32) -> u32 { return place * params.columns + unit; }
fn twoAt(place: u32, unit: u32) -> vec2u { return (2u * place + vec2u(0u, 1u)) * params.columns + unit; }
fn threeAt(place: u32, unit: u32) -> vec3u { return (3u * place + vec3u(0u, 1u, 2u)) * params.columns + unit; }
fn inPanels(depth: u32, term: u32, column: u32) -> u32 {
  return (column / ${PANEL}u * depth + term) * ${PANEL}u + column % ${PANEL}u;
}`;

const load = (buffer: string, at: string) => `vec3f(${buffer}[${at}.x], ${buffer}[${at}.y], ${buffer}[${at}.z])`;
export const storeThree = (buffer: string, at: string, value: string) =>
  `${buffer}[${at}.x] = ${value}.x; ${buffer}[${at}.y] = ${value}.y; ${buffer}[${at}.z] = ${value}.z;`;

const SAVE = `
  let kept = vec3f(reset, update, candidate);
  ${storeThree('gates', 'at', 'kept')}
  let savedAt = twoAt(place, unit);
  saved[savedAt.x] = previous;
  saved[savedAt.y] = sum.z;`;

/**
 * `gates` [rows, D, 3, H] holds the input projections. To `save` for the backward pass, the gates' values replace
 * them, and `saved` [rows, D, 2, H] gets h and s.n. The weights are the panels of the hidden weight's transpose.
 */
export const forwardCell = (save: boolean) => ({
  buffers: { bias: 'read f32', gates: 'write f32', saved: 'write f32', output: 'write f32' } as const,
  code: `${ACTIVATION_FUNCTIONS}${PLACES}
fn weightStart(direction: u32, column: u32) -> u32 { return inPanels(params.columns, 0u, threeAt(direction, column).x); }
fn hiddenBias(direction: u32, unit: u32) -> vec3f {
  let at = threeAt(direction, unit);
  return ${load('bias', 'at')};
}
fn advance(place: u32, unit: u32, previous: f32, sum: vec3f) -> f32 {
  let at = threeAt(place, unit);
  let projected = ${load('gates', 'at')};
  let reset = sigmoid(projected.x + sum.x);
  let update = sigmoid(projected.y + sum.y);
  let candidate = safeTanh(projected.z + reset * sum.z);
  let state = candidate + update * (previous - candidate);
  output[oneAt(place, unit)] = state;${save ? SAVE : ''}
  return state;
}`,
});

/**
 * The state's gradient comes from the output and from the step after, by two paths: through s, whose gradient meets
 * the hidden weight's panels, and directly. `retreat` takes their sum, and gives the two for the step before: the
 * gradient of s, which also goes to `sumGradient`, and then the direct one. That of the input projections replaces `gates`.
 */
export const BACKWARD_CELL = {
  buffers: {
    outputGradient: 'read f32',
    saved: 'read f32',
    gates: 'write f32',
    sumGradient: 'write f32',
    direct: 'write f32',
  } as const,
  code: `${PLACES}
fn weightStart(direction: u32, term: u32, unit: u32) -> u32 {
  return inPanels(params.directions * 3u * params.columns, direction * 3u * params.columns + term, unit);
}
fn retreat(place: u32, unit: u32, byLater: f32) -> vec4f {
  let at = threeAt(place, unit);
  let savedAt = twoAt(place, unit);
  let reset = gates[at.x];
  let update = gates[at.y];
  let candidate = gates[at.z];
  let byState = byLater + outputGradient[oneAt(place, unit)];
  let byCandidate = byState * (1.0 - update) * (1.0 - candidate * candidate);
  let byUpdate = byState * (saved[savedAt.x] - candidate) * update * (1.0 - update);
  let byReset = byCandidate * saved[savedAt.y] * reset * (1.0 - reset);
  let byProjection = vec3f(byReset, byUpdate, byCandidate);
  let bySum = vec3f(byReset, byUpdate, byCandidate * reset);
  ${storeThree('gates', 'at', 'byProjection')}
  ${storeThree('sumGradient', 'at', 'bySum')}
  return vec4f(bySum, byState * update);
}`,
};
