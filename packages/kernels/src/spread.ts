// The ways in which kernels other than tiled products spread their work: by item, by workgroup and by row.
// A kernel supplies a body; the entry point and the reductions that suit the device come from here.

import { wgsl } from 'wgsl-preprocessor/wgsl-preprocessor.js';
import type { Capabilities } from './capabilities.ts';
import type { Kernel } from './kernel.ts';
import { laneNumbering, laneReduction } from './lanes.ts';

/** Rows are read in cells of four floats if their length allows it, and of one if not. */
export interface Layout {
  readonly capabilities: Capabilities;
  readonly cellSize: 1 | 4;
}

/** A kernel that is given its number of items or rows as `params.count`. */
export interface SpreadKernel<Buffer extends string = string, Uniform extends string = string>
  extends Kernel<Buffer, Uniform | 'count'> {
  readonly countPerGroup: number;
}

interface Definition<Buffer extends string, Uniform extends string> extends Omit<Kernel<Buffer, Uniform>, 'code'> {
  /** Functions and constants that the body uses. */
  readonly declarations?: string;
  readonly body: string;
  /** An item is much work. Where a workgroup runs on one core, it then has a single item. */
  readonly heavy?: boolean;
}

export const TOTALS = `
// The total of each vector's lanes.
fn totals(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
  let ab = vec4f(a.x, b.x, a.y, b.y) + vec4f(a.z, b.z, a.w, b.w);
  let cd = vec4f(c.x, d.x, c.y, d.y) + vec4f(c.z, d.z, c.w, d.w);
  return vec4f(ab.xy, cd.xy) + vec4f(ab.zw, cd.zw);
}`;

export function cellType({ cellSize }: Layout): 'f32' | 'vec4f' {
  return cellSize === 4 ? 'vec4f' : 'f32';
}

function cellFunctions(layout: Layout): string {
  return wgsl`
alias Cell = ${cellType(layout)};
const CELL_SIZE = ${layout.cellSize}u;
#if ${layout.cellSize === 4}
fn total(c: Cell) -> f32 { return (c.x + c.y) + (c.z + c.w); }
fn largest(c: Cell) -> f32 { return max(max(c.x, c.y), max(c.z, c.w)); }
fn component(c: Cell, column: u32) -> f32 { return c[column % 4u]; }
fn oneHot(cell: u32, column: u32) -> Cell { return Cell(4u * cell + vec4u(0u, 1u, 2u, 3u) == vec4u(column)); }
#else
fn total(c: Cell) -> f32 { return c; }
fn largest(c: Cell) -> f32 { return c; }
fn component(c: Cell, column: u32) -> f32 { return c; }
fn oneHot(cell: u32, column: u32) -> Cell { return Cell(cell == column); }
#endif
`;
}

function assemble<Buffer extends string, Uniform extends string>(
  layout: Layout,
  { name, buffers, uniforms, declarations = '', body }: Definition<Buffer, Uniform>,
  spread: { groupSize: number; countPerGroup: number; declarations?: string; parameters?: string; opening: string },
): SpreadKernel<Buffer, Uniform> {
  const code = `${cellFunctions(layout)}${spread.declarations ?? ''}
${declarations}
@compute @workgroup_size(${spread.groupSize})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) invocation: u32,${spread.parameters ?? ''}
) {${spread.opening}${body}
}`;
  return { name, buffers, uniforms: { ...uniforms, count: 'u32' }, code, countPerGroup: spread.countPerGroup };
}

/** Runs the body once for each `index` below `params.count`. */
export function byItem<Buffer extends string, Uniform extends string>(
  layout: Layout,
  definition: Definition<Buffer, Uniform>,
): SpreadKernel<Buffer, Uniform> {
  const { parallelLanes, groupSize: usual } = layout.capabilities;
  const groupSize = definition.heavy && !parallelLanes ? 1 : usual;
  const opening = `
  let index = flatGroup(group, groups) * ${groupSize}u + invocation;
  if (index >= params.count) { return; }`;
  return assemble(layout, definition, { groupSize, countPerGroup: groupSize, opening });
}

/** The head of a loop in which the lanes share the cells of a row. The cell's place is `first + cell`. */
export const EACH_CELL = 'for (var cell = lane; cell < params.cells; cell += LANES)';

/** Runs the body for each `item` below `params.count`, in a workgroup of `LANES` invocations, numbered by `lane`. */
export function byGroup<Buffer extends string, Uniform extends string>(
  layout: Layout,
  definition: Definition<Buffer, Uniform>,
): SpreadKernel<Buffer, Uniform> {
  const { capabilities } = layout;
  const groupSize = capabilities.parallelLanes ? capabilities.groupSize : 1;
  const { parameters, lane } = laneNumbering(capabilities);
  const declarations = `
const LANES = ${groupSize}u;
${groupSize > 1 ? 'var<private> lane: u32;' : 'const lane = 0u;'}
${laneReduction(capabilities, 'laneSum', 'f32', 'a + b')}
${laneReduction(capabilities, 'laneMax', 'f32', 'max(a, b)')}`;
  const opening = `
  ${groupSize > 1 ? `lane = ${lane};` : ''}
  let item = flatGroup(group, groups);
  if (item >= params.count) { return; }`;
  return assemble(layout, definition, { groupSize, countPerGroup: 1, declarations, parameters, opening });
}

/** `byGroup`, where an item is a `row` of `params.cells` cells. */
export function byRow<Buffer extends string, Uniform extends string>(
  layout: Layout,
  definition: Definition<Buffer, Uniform>,
): SpreadKernel<Buffer, Uniform | 'cells'> {
  const body = `
  let row = item;
  let first = row * params.cells;
  let columns = f32(params.cells * CELL_SIZE);${definition.body}`;
  return byGroup<Buffer, Uniform | 'cells'>(layout, {
    ...definition,
    uniforms: { ...definition.uniforms, cells: 'u32' },
    body,
  });
}
