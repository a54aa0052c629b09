// All time steps of a GRU in one dispatch, for software adapters, where a load that differs between lanes costs as
// much as fifty multiplications. An invocation is a unit, and loads its weights once into variables, which a CPU reads
// as whole vectors. Its workgroup then takes sequences one after another. The grid is (any number, D).
// gru-cell.ts has the equations and the other buffers.

import { BACKWARD_CELL, forwardCell } from './gru-cell.ts';
import { type Kernel, template, unroll } from './kernel.ts';
import { PANEL } from './panels.ts';

/** The most invocations that WebGPU promises a workgroup. */
export const MAX_RESIDENT_UNITS = 256;
/** Each run of this many terms has an `if`. With none, LLVM loads all factors first, and spills them. */
const RUN = 16;

/** `sequences` holds each rank's length, and then each step's first row. */
const BUFFERS = { right: 'read f32', sequences: 'read u32' } as const;
const UNIFORMS = { directions: 'u32', columns: 'u32', batch: 'u32' } as const;
export type ResidentKernel = Kernel<string, keyof typeof UNIFORMS>;

/** WGSL that can use `direction`, `unit` and, but for `weights`, the sequence's `stateAt`. */
interface Pass {
  /** The index in `right` of the unit's first weight for a gate. */
  weights(gate: number): string;
  /** The first `carried`. The units share its first `sharedParts` components: one for all gates, or one for each. */
  first: string;
  sharedParts: 1 | 3;
  /** The direction that starts from a sequence's last step. */
  reversed: 0 | 1;
  /** The next `carried`, from the row's `place` and each gate's `sum`. */
  next: string;
  ending?: string;
}

function residentLoops(hidden: number, { weights, first, sharedParts, reversed, next, ending = '' }: Pass): string {
  const eachGate = (code: (gate: number) => string) => unroll(3, code, ' ');
  const loadTerm = (term: number) => eachGate((g) => `let weight${term}_${g} = right[start${g} + ${term * PANEL}u];`);
  const addTerm = (term: number) => `{
    ${unroll(sharedParts, (part) => `let factor${part} = factors[${part * hidden + term}];`, ' ')}
    ${eachGate((g) => `sum${g} = fma(factor${g % sharedParts}, weight${term}_${g}, sum${g});`)} }`;
  const addRun = (start: number) =>
    `if (params.columns > ${start}u) { ${unroll(Math.min(RUN, hidden - start), (term) => addTerm(start + term))} }`;
  return `
var<workgroup> factors: array<f32, ${sharedParts * hidden}>;

@compute @workgroup_size(${hidden})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) unit: u32,
) {
  let direction = group.y;
  ${eachGate((g) => `let start${g} = ${weights(g)};`)}
  ${unroll(hidden, loadTerm)}
  for (var rank = group.x; rank < params.batch; rank += groups.x) {
    let steps = sequences[rank];
    let stateAt = oneAt(rank * params.directions + direction, unit);
    var carried = ${first};
    for (var turn = 0u; turn < steps; turn++) {
      workgroupBarrier();
      ${unroll(sharedParts, (part) => `factors[${part * hidden}u + unit] = carried[${part}];`, ' ')}
      workgroupBarrier();
      ${eachGate((g) => `var sum${g} = 0.0;`)}
      ${unroll(Math.ceil(hidden / RUN), (run) => addRun(run * RUN))}
      let sum = vec3f(sum0, sum1, sum2);
      let row = sequences[params.batch + select(turn, steps - 1u - turn, direction == ${reversed}u)] + rank;
      let place = row * params.directions + direction;
      carried = ${next};
    }
    ${ending}
  }
}`;
}

/** `start` [batch, D, H] is the state before the first step. */
export const gruResidentKernel = template((hidden: number, save: boolean): ResidentKernel => {
  const cell = forwardCell(save);
  const loops = residentLoops(hidden, {
    weights: (gate) => `weightStart(direction, ${gate * hidden}u + unit)`,
    first: 'array(start[stateAt])',
    sharedParts: 1,
    reversed: 1,
    next: 'array(advance(place, unit, carried[0], hiddenBias(direction, unit) + sum))',
  });
  const buffers = { ...BUFFERS, ...cell.buffers, start: 'read f32' } as const;
  return { name: 'gruResident', buffers, uniforms: UNIFORMS, code: cell.code + loops };
});

/** Leaves in `direct` [batch, D, H] the direct gradient of the state before the first step. */
export const gruResidentBackwardKernel = template((hidden: number): ResidentKernel => {
  const loops = residentLoops(hidden, {
    weights: (gate) => `weightStart(direction, ${gate * hidden}u, unit)`,
    first: 'vec4f()',
    sharedParts: 3,
    reversed: 0,
    next: 'retreat(place, unit, sum.x + sum.y + sum.z + carried.w)',
    ending: 'direct[stateAt] = carried.w;',
  });
  const buffers = { ...BUFFERS, ...BACKWARD_CELL.buffers };
  return { name: 'gruResidentBackward', buffers, uniforms: UNIFORMS, code: BACKWARD_CELL.code + loops };
});
