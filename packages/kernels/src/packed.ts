// Products with, and rows of, a weight [outputs, depth] that stays packed on the GPU as f32, f16 or int8.
// The values are unpacked in registers and the arithmetic is f32, so no optional feature is needed.

import { type Activation, activateFunction } from './activation.ts';
import { type Kernel, template, unroll, type Variant } from './kernel.ts';
import { byItem } from './spread.ts';

export type Format = 'f32' | 'f16' | 'int8';

/** A weight is read in blocks of one `vec4u`. These are the `vec4f` cells that a block unpacks to. */
export const CELLS_PER_BLOCK = { f32: 1, f16: 2, int8: 4 } as const;

const UNPACK = {
  f32: 'return bitcast<vec4f>(block);',
  f16: 'return vec4f(unpack2x16float(block[2u * cell]), unpack2x16float(block[2u * cell + 1u]));',
  int8: 'return vec4f(bitcast<vec4i>(vec4u(block[cell]) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));',
};

/** WGSL for `unpack`, whose values have yet to be multiplied by their row's scale. */
function unpackFunction(format: Format): string {
  return `fn unpack(block: vec4u, cell: u32) -> vec4f { ${UNPACK[format]} }`;
}

/** The sums of one workgroup: `rows` of the input by `columns` of the output. */
export interface PackedTile {
  readonly variant: Variant;
  readonly rows: number;
  readonly columns: number;
}

export interface PackedEnding {
  readonly activation?: Activation;
}

const SOFTWARE_LANES = 8;
/** On a GPU, this many neighbouring invocations share a row of the weight, so that they read it in whole lines. */
const TEAM = 16;
const TEAMS = 8;

export function planPacked(variant: Variant, rows: number): PackedTile {
  if (variant === 'hardware') return { variant, rows: rows === 1 ? 1 : 4, columns: TEAMS };
  return { variant, rows: rows === 1 ? 1 : rows <= 4 ? 4 : 16, columns: 32 };
}

/**
 * output[row, outputStart + column] = activate(input[row] · weight[column] * scale + bias) + residual.
 * With `picked`, a column's row of the weight is picks[outputStart + column] - weightStart.
 * The grid is (tiles down, tiles across).
 */
export const packedProductKernel = template((tile: PackedTile, format: Format, { activation }: PackedEnding) => {
  const cells = CELLS_PER_BLOCK[format];
  const hardware = tile.variant === 'hardware';
  const width = hardware ? 1 : tile.columns / SOFTWARE_LANES;
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const eachRow = (code: (row: number) => string) => unroll(tile.rows, code);
  const addCell = (cell: number) => `{
      ${eachColumn((c) => `let w${c} = unpack(block${c}, ${cell}u);`)}
      ${eachRow((r) => `{ let x = input[start${r} + at * ${cells}u + ${cell}u]; ${eachColumn((c) => `sum${r}_${c} = addProducts(sum${r}_${c}, x, w${c});`)} }`)}
    }`;
  const sums = `
  let firstRow = group.x * ${tile.rows}u;
  ${eachRow((r) => `let start${r} = min(firstRow + ${r}u, params.rows - 1u) * params.blocks * ${cells}u;`)}
  ${eachColumn((c) => `let line${c} = weightRow(min(firstColumn + ${c}u, params.columns - 1u)) * params.blocks;`)}
  ${eachRow((r) => eachColumn((c) => `var sum${r}_${c} = 0.0;`))}
  for (var at = ${hardware ? `lane % ${TEAM}u` : '0u'}; at < params.blocks; at += ${hardware ? TEAM : 1}u) {
    ${eachColumn((c) => `let block${c} = weight[line${c} + at];`)}
    ${unroll(cells, addCell)}
  }`;
  const hardwareMain = `
  let firstColumn = group.y * ${TEAMS}u + lane / ${TEAM}u;${sums}
  ${eachRow((r) => `shares[${r}][lane] = sum${r}_0;`)}
  workgroupBarrier();
  let member = lane % ${TEAM}u;
  if (member < ${tile.rows}u) {
    finish(firstRow + member, firstColumn, ${unroll(TEAM, (other) => `shares[member][lane - member + ${other}u]`, ' + ')});
  }`;
  const softwareMain = `
  let firstColumn = group.y * ${tile.columns}u + lane * ${width}u;${sums}
  var sums = array(${unroll(tile.rows, (r) => `array(${unroll(width, (c) => `sum${r}_${c}`, ', ')})`, ', ')});
  for (var row = 0u; row < min(${tile.rows}u, params.rows - firstRow); row++) {
    ${eachColumn((c) => `finish(firstRow + row, firstColumn + ${c}u, sums[row][${c}]);`)}
  }`;
  const buffers = {
    input: 'read vec4f',
    weight: 'read vec4u',
    scales: 'read f32',
    bias: 'read f32',
    residual: 'read f32',
    picks: 'read u32',
    output: 'write f32',
  } as const;
  const uniforms = {
    rows: 'u32',
    columns: 'u32',
    blocks: 'u32',
    weightStart: 'u32',
    outputStart: 'u32',
    outputStride: 'u32',
    biased: 'u32',
    added: 'u32',
    picked: 'u32',
  } as const;
  const code = `${activateFunction(activation)}
${unpackFunction(format)}
fn addProducts(sum: f32, x: vec4f, w: vec4f) -> f32 { return fma(x.w, w.w, fma(x.z, w.z, fma(x.y, w.y, fma(x.x, w.x, sum)))); }
fn weightRow(column: u32) -> u32 {
  if (params.picked != 0u) { return picks[params.outputStart + column] - params.weightStart; }
  return column;
}
fn finish(row: u32, column: u32, sum: f32) {
  if (row >= params.rows || column >= params.columns) { return; }
  let line = params.weightStart + weightRow(column);
  let at = row * params.outputStride + params.outputStart + column;
  var value = sum${format === 'int8' ? ' * scales[line]' : ''};
  if (params.biased != 0u) { value += bias[line]; }
  value = activate(value);
  if (params.added != 0u) { value += residual[at]; }
  output[at] = value;
}
${hardware ? `var<workgroup> shares: array<array<f32, ${TEAM * TEAMS}>, ${tile.rows}>;` : ''}
@compute @workgroup_size(${hardware ? TEAM * TEAMS : SOFTWARE_LANES})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {${hardware ? hardwareMain : softwareMain}
}`;
  return { name: 'packedProduct', buffers, uniforms, code } satisfies Kernel;
});

/**
 * output[row] = weight[ids[row]], unpacked. An item is one block. The binding holds `weightRows` rows from
 * `weightStart` on; output rows whose ids lie elsewhere are left as they are.
 */
export const packedRowsKernel = template((variant: Variant, format: Format) =>
  byItem(
    { variant, cellSize: 4 },
    {
      name: 'packedRows',
      buffers: { weight: 'read vec4u', scales: 'read f32', ids: 'read u32', output: 'write vec4f' },
      uniforms: { blocks: 'u32', weightStart: 'u32', weightRows: 'u32' },
      declarations: unpackFunction(format),
      body: `
  let id = ids[index / params.blocks];
  if (id - params.weightStart >= params.weightRows) { return; }
  let block = weight[(id - params.weightStart) * params.blocks + index % params.blocks];
  let scale = ${format === 'int8' ? 'scales[id]' : '1.0'};
  ${unroll(CELLS_PER_BLOCK[format], (cell) => `output[index * ${CELLS_PER_BLOCK[format]}u + ${cell}u] = unpack(block, ${cell}u) * scale;`)}`,
    },
  ),
);
