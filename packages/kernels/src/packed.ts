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

/** A workgroup makes the sums of `rows` rows and `columns` columns, and an invocation those of `width` columns. */
export interface PackedTile {
  readonly variant: Variant;
  readonly rows: number;
  readonly columns: number;
  readonly width: number;
}

/**
 * On a GPU, a team of neighbouring invocations shares the terms of its sums, so that it reads the weight in whole
 * lines. In software an invocation has its sums to itself, and the lanes share each load of the input.
 */
const TEAM = { hardware: 16, software: 1 };
const TEAMS = { hardware: 4, software: 16 };
/** Rows are skipped in bands of this many, so that a part-filled tile costs little more than its share. */
const BAND = 4;

export function planPacked(variant: Variant, rows: number): PackedTile {
  const tile = (rows: number, width: number) => ({ variant, rows, width, columns: width * TEAMS[variant] });
  if (variant === 'hardware') return rows === 1 ? tile(1, 1) : rows <= 8 ? tile(4, 1) : tile(8, 4);
  return tile(rows === 1 ? 1 : 16, 8);
}

/**
 * A GPU reads a whole block in each turn of the loop. Software reads one cell, word by word: its loads are gathers
 * either way, and the shorter loop ran twice as fast on lavapipe.
 */
function weightReader(variant: Variant, format: Format) {
  const cells = CELLS_PER_BLOCK[format];
  if (variant === 'hardware') return { element: 'vec4u', cells, turnsPerBlock: 1, read: 'weight[at]' } as const;
  const words = 4 / cells;
  const read = `vec4u(${unroll(4, (word) => (word < words ? `weight[${words}u * at + ${word}u]` : '0u'), ', ')})`;
  return { element: 'u32', cells: 1, turnsPerBlock: cells, read } as const;
}

/** Leaves an invocation's part of each sum in `parts` [rows, width]. */
function productLoop({ variant, rows, width }: PackedTile, format: Format): string {
  const { cells, turnsPerBlock } = weightReader(variant, format);
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const addCell = (row: number, cell: number) => `
      let x${row}_${cell} = input[start${row} + step + ${cell}u];
      ${eachColumn((c) => `sum${row}_${c} = addProducts(sum${row}_${c}, x${row}_${cell}, w${c}_${cell});`)}`;
  const addBand = (first: number) => {
    const code = unroll(cells, (cell) => unroll(Math.min(BAND, rows), (row) => addCell(first + row, cell)));
    return first === 0 ? code : `if (rows > ${first}u) { ${code} }`;
  };
  return `
  let turns = params.blocks * ${turnsPerBlock}u;
  // Past an edge the last row or column is repeated, and its sums are dropped.
  ${unroll(rows, (r) => `let start${r} = small((firstRow + min(${r}u, rows - 1u)) * turns * ${cells}u);`)}
  ${eachColumn((c) => `let line${c} = weightRow(min(firstColumn + ${c}u, params.columns - 1u)) * turns;`)}
  ${unroll(rows, (r) => eachColumn((c) => `var sum${r}_${c} = 0.0;`))}
  for (var at = member; at < turns; at += ${TEAM[variant]}u) {
    let step = small(at * ${cells}u);
    ${eachColumn((c) => `let block${c} = readWeight(line${c} + at);`)}
    ${eachColumn((c) => unroll(cells, (cell) => `let w${c}_${cell} = unpack(block${c}, ${cell}u);`))}
    ${unroll(Math.ceil(rows / BAND), (band) => addBand(band * BAND))}
  }
  var parts = array(${unroll(rows * width, (at) => `sum${Math.floor(at / width)}_${at % width}`, ', ')});`;
}

/** Adds up each team's parts, and finishes each sum once. */
function productEnding({ variant, rows, width }: PackedTile): string {
  const hardware = variant === 'hardware';
  const share = `${unroll(rows * width, (at) => `shares[${at}][lane] = parts[${at}];`)}
  workgroupBarrier();`;
  const total = hardware
    ? unroll(TEAM.hardware, (other) => `shares[at][lane - member + ${other}u]`, ' + ')
    : 'parts[at]';
  return `
  ${hardware ? share : ''}
  for (var at = member; at < rows * ${width}u; at += ${TEAM[variant]}u) {
    let column = firstColumn + at % ${width}u;
    if (column < params.columns) { finish(firstRow + at / ${width}u, column, ${total}); }
  }`;
}

/**
 * output[row, outputStart + column] = activate(input[row] · weight[column] * scale + bias) + residual.
 * With `picked`, a column's row of the weight is picks[outputStart + column] - weightStart.
 * The grid is (tiles down, tiles across).
 */
export const packedProductKernel = template((tile: PackedTile, format: Format, activation: Activation | undefined) => {
  const team = TEAM[tile.variant];
  const lanes = team * TEAMS[tile.variant];
  const { element, read } = weightReader(tile.variant, format);
  return {
    name: 'packedProduct',
    buffers: {
      input: 'read vec4f',
      weight: `read ${element}`,
      scales: 'read f32',
      bias: 'read f32',
      residual: 'read f32',
      picks: 'read u32',
      output: 'write f32',
    },
    uniforms: {
      rows: 'u32',
      columns: 'u32',
      blocks: 'u32',
      weightStart: 'u32',
      outputStart: 'u32',
      outputStride: 'u32',
      biased: 'u32',
      added: 'u32',
      picked: 'u32',
    },
    code: `${activateFunction(activation)}
${unpackFunction(format)}
// Changes no index. It shows the compiler that an offset cannot be negative, which saves lavapipe a bounds check.
fn small(index: u32) -> u32 { return index & 0x3ffffffu; }
fn readWeight(at: u32) -> vec4u { return ${read}; }
fn addProducts(sum: f32, x: vec4f, w: vec4f) -> f32 {
  return fma(x.w, w.w, fma(x.z, w.z, fma(x.y, w.y, fma(x.x, w.x, sum))));
}
fn weightRow(column: u32) -> u32 {
  if (params.picked != 0u) { return picks[params.outputStart + column] - params.weightStart; }
  return column;
}
fn finish(row: u32, column: u32, sum: f32) {
  let line = params.weightStart + weightRow(column);
  let at = row * params.outputStride + params.outputStart + column;
  var value = sum${format === 'int8' ? ' * scales[line]' : ''};
  if (params.biased != 0u) { value += bias[line]; }
  value = activate(value);
  if (params.added != 0u) { value += residual[at]; }
  output[at] = value;
}
${team > 1 ? `var<workgroup> shares: array<array<f32, ${lanes}>, ${tile.rows * tile.width}>;` : ''}
@compute @workgroup_size(${lanes})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let member = ${team > 1 ? `lane % ${team}u` : '0u'};
  let firstRow = group.x * ${tile.rows}u;
  let rows = min(${tile.rows}u, params.rows - firstRow);
  let firstColumn = group.y * ${tile.columns}u + lane / ${team}u * ${tile.width}u;
  ${productLoop(tile, format)}${productEnding(tile)}
}`,
  } satisfies Kernel;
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
