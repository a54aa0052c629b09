// The product with a packed weight on a GPU. Neighbouring invocations share the terms of their sums, so that they read
// the weight in whole lines.

import type { Activation } from './activation.ts';
import { cellAlias } from './cells.ts';
import { type Kernel, template, unroll } from './kernel.ts';
import { CELLS_PER_BLOCK, type Format, packedEpilogue, unpackFunction } from './packed.ts';

/** A workgroup makes the sums of `rows` rows and `columns` columns, and an invocation those of `width` columns. */
export interface PackedTile {
  readonly rows: number;
  readonly columns: number;
  readonly width: number;
}

/** The invocations that share each sum, and the number of such groups in a workgroup. */
const LANES = 16;
const LANE_GROUPS = 4;
/** Rows are skipped in bands of this many, so that a part-filled tile costs little more than its share. */
const BAND = 4;

export function planPacked(rows: number): PackedTile {
  const tile = (rows: number, width: number) => ({ rows, width, columns: width * LANE_GROUPS });
  return rows === 1 ? tile(1, 1) : rows <= 8 ? tile(4, 1) : tile(8, 4);
}

export function countPackedGroups(tile: PackedTile, rows: number, columns: number): number {
  return Math.ceil(rows / tile.rows) * Math.ceil(columns / tile.columns);
}

/** input [rows, depth] x weightᵀ, in a plain count of workgroups. */
export const packedProductKernel = template((tile: PackedTile, format: Format, activation: Activation | undefined) => {
  const { rows, width } = tile;
  const cells = CELLS_PER_BLOCK[format];
  const { buffers, uniforms, functions } = packedEpilogue('single', format, activation);
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const addCell = (row: number, cell: number) => `
      let x${row}_${cell} = input[start${row} + at * ${cells}u + ${cell}u];
      ${eachColumn((c) => `sum${row}_${c} = addProducts(sum${row}_${c}, x${row}_${cell}, w${c}_${cell});`)}`;
  const addBand = (first: number) => {
    const code = unroll(cells, (cell) => unroll(Math.min(BAND, rows), (row) => addCell(first + row, cell)));
    return first === 0 ? code : `if (rows > ${first}u) { ${code} }`;
  };
  return {
    name: 'packedProduct',
    buffers: { input: 'read vec4f', ...buffers },
    uniforms: { ...uniforms, blocks: 'u32' },
    code: `${cellAlias('single')}${functions}
${unpackFunction(format)}
fn addProducts(sum: f32, x: vec4f, w: vec4f) -> f32 {
  return fma(x.w, w.w, fma(x.z, w.z, fma(x.y, w.y, fma(x.x, w.x, sum))));
}
var<workgroup> shares: array<array<f32, ${LANES * LANE_GROUPS}>, ${rows * width}>;

@compute @workgroup_size(${LANES * LANE_GROUPS})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) invocation: u32,
) {
  let lane = invocation % ${LANES}u;
  let down = (params.rows + ${rows - 1}u) / ${rows}u;
  let firstRow = flatGroup(group, groups) % down * ${rows}u;
  let rows = min(${rows}u, params.rows - firstRow);
  let firstColumn = flatGroup(group, groups) / down * ${tile.columns}u + invocation / ${LANES}u * ${width}u;
  // Past the edge the last row is repeated, and its sums are dropped.
  ${unroll(rows, (r) => `let start${r} = (firstRow + min(${r}u, rows - 1u)) * params.blocks * ${cells}u;`)}
  ${eachColumn((c) => `let line${c} = weightRow(firstColumn + ${c}u) * params.blocks;`)}
  ${unroll(rows, (r) => eachColumn((c) => `var sum${r}_${c} = 0.0;`))}
  for (var at = lane; at < params.blocks; at += ${LANES}u) {
    ${eachColumn((c) => `let block${c} = weight[line${c} + at];`)}
    ${eachColumn((c) => unroll(cells, (cell) => `let w${c}_${cell} = unpack(block${c}, ${cell}u);`))}
    ${unroll(Math.ceil(rows / BAND), (band) => addBand(band * BAND))}
  }
  ${unroll(rows * width, (at) => `shares[${at}][invocation] = sum${Math.floor(at / width)}_${at % width};`)}
  workgroupBarrier();
  for (var at = lane; at < rows * ${width}u; at += ${LANES}u) {
    let column = firstColumn + at % ${width}u;
    let sum = ${unroll(LANES, (other) => `shares[at][invocation - lane + ${other}u]`, ' + ')};
    if (column < params.columns) { finish(firstRow + at / ${width}u, column, sum * scaleOf(column) + biasOf(column)); }
  }
}`,
  } satisfies Kernel;
});
