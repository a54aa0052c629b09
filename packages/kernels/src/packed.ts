// A weight [outputs, depth] that stays packed on the device as f32, f16 or int8, row after row: what its products
// have in common, and its rows. The values are unpacked in registers, so no optional feature is needed.

import { type Activation, activateFunction } from './activation.ts';
import type { Capabilities } from './capabilities.ts';
import { type CellForm, cellBuffers } from './cells.ts';
import { optional, template, unroll } from './kernel.ts';
import { byItem } from './spread.ts';

export type Format = 'f32' | 'f16' | 'int8';

/** A weight is read in blocks of one `vec4u`. These are the `vec4f` cells that a block unpacks to. */
export const CELLS_PER_BLOCK = { f32: 1, f16: 2, int8: 4 } as const;

/** WGSL for the four bytes of a word, as floats. */
export const signedBytes = (word: string) =>
  `vec4f(bitcast<vec4i>(vec4u(${word}) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u))`;

const UNPACK = {
  f32: 'return bitcast<vec4f>(block);',
  f16: 'return vec4f(unpack2x16float(block[2u * cell]), unpack2x16float(block[2u * cell + 1u]));',
  int8: `return ${signedBytes('block[cell]')};`,
};

/** WGSL for `unpack`, whose values have yet to be multiplied by their row's scale. */
export function unpackFunction(format: Format): string {
  return `fn unpack(block: vec4u, cell: u32) -> vec4f { ${UNPACK[format]} }`;
}

/**
 * What a product does with its sums: output[row, outputStart + column] = activate(sum * scale + bias) + residual.
 * With `picked`, a column's row of the weight is picks[outputStart + column] - weightStart.
 */
export function packedEpilogue(form: CellForm, format: Format, activation: Activation | undefined) {
  const byColumn = cellBuffers(form, { residual: 'read', output: 'write' });
  const byLine = cellBuffers(form, { scales: 'read', bias: 'read' });
  const picked = (name: string) =>
    `Cell(${unroll(form === 'single' ? 1 : 4, (at) => `${name}[params.weightStart + weightRow(column + ${at}u)]`, ', ')})`;
  // Picks are never aligned.
  const ofLine = (name: string, load: string) =>
    form === 'aligned' ? `${load}(params.weightStart, column)` : picked(name);
  return {
    buffers: { weight: 'read vec4u', picks: 'read u32', ...byLine.buffers, ...byColumn.buffers } as const,
    uniforms: {
      rows: 'u32',
      columns: 'u32',
      weightStart: 'u32',
      outputStart: 'u32',
      outputStride: 'u32',
      biased: 'u32',
      added: 'u32',
      picked: 'u32',
    } as const,
    functions: `${activateFunction(activation)}${byColumn.functions}${form === 'aligned' ? byLine.functions : ''}
// Past the edge the last column is repeated, and its sums are dropped.
fn weightRow(column: u32) -> u32 {
  let inside = min(column, params.columns - 1u);
  ${form === 'aligned' ? '' : 'if (params.picked != 0u) { return picks[params.outputStart + inside] - params.weightStart; }'}
  return inside;
}
fn scaleOf(column: u32) -> Cell { return ${format === 'int8' ? ofLine('scales', 'loadScales') : 'Cell(1.0)'}; }
fn biasOf(column: u32) -> Cell {
  if (params.biased != 0u) { return ${ofLine('bias', 'loadBias')}; }
  return Cell();
}
fn finish(row: u32, column: u32, biased: Cell) {
  let start = row * params.outputStride + params.outputStart;
  var value = activate(biased);
  if (params.added != 0u) { value += loadResidual(start, column); }
  storeOutput(start, column, value);
}`,
  };
}

/**
 * output[row] = weight[ids[row]], unpacked. An item is one block. The binding holds `weightRows` rows from
 * `weightStart` on; output rows whose ids lie elsewhere are left as they are. With `placed`, a row is multiplied by
 * `factor`, and gains the row of `positions` that its span names if `positioned`.
 */
export const packedRowsKernel = template((capabilities: Capabilities, format: Format, placed: boolean) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'packedRows',
      buffers: {
        weight: 'read vec4u',
        scales: 'read f32',
        ids: 'read u32',
        ...optional(placed, { spans: 'read vec4u', positions: 'read vec4f' }),
        output: 'write vec4f',
      },
      uniforms: { blocks: 'u32', weightStart: 'u32', weightRows: 'u32', factor: 'f32', positioned: 'u32' },
      declarations: unpackFunction(format),
      body: `
  let id = ids[index / params.blocks];
  if (id - params.weightStart >= params.weightRows) { return; }
  let block = weight[(id - params.weightStart) * params.blocks + index % params.blocks];
  let scale = ${format === 'int8' ? 'scales[id]' : '1.0'};
  ${unroll(
    CELLS_PER_BLOCK[format],
    (cell) => `
  var value${cell} = unpack(block, ${cell}u) * scale${placed ? ' * params.factor' : ''};
  ${placed ? `if (params.positioned != 0u) { value${cell} += positions[(spans[index / params.blocks].z * params.blocks + index % params.blocks) * ${CELLS_PER_BLOCK[format]}u + ${cell}u]; }` : ''}
  output[index * ${CELLS_PER_BLOCK[format]}u + ${cell}u] = value${cell};`,
  )}`,
    },
  ),
);

/**
 * Makes again, in f32, the outputs of an int8 product that `chosen` [rows, k] names. An item is one of them. As above,
 * those whose rows of the weight lie outside the binding are left as they are.
 */
export const packedRedoKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'packedRedo',
      buffers: {
        input: 'read array<vec4f,4>',
        weight: 'read vec4u',
        scales: 'read f32',
        bias: 'read f32',
        chosen: 'read u32',
        output: 'write f32',
      },
      uniforms: { k: 'u32', blocks: 'u32', weightStart: 'u32', weightRows: 'u32', outputStride: 'u32', biased: 'u32' },
      declarations: unpackFunction('int8'),
      body: `
  let row = index / params.k;
  let id = chosen[index];
  if (id - params.weightStart >= params.weightRows) { return; }
  var sum = vec4f();
  for (var at = 0u; at < params.blocks; at++) {
    let block = weight[(id - params.weightStart) * params.blocks + at];
    sum += ${unroll(4, (cell) => `input[row * params.blocks + at][${cell}] * unpack(block, ${cell}u)`, ' + ')};
  }
  var value = total(sum) * scales[id];
  if (params.biased != 0u) { value += bias[id]; }
  output[row * params.outputStride + id] = value;`,
    },
  ),
);
