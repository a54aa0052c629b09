// The product with a packed weight on a GPU. Many rows go through the tiled product, which unpacks the weight as it
// stages it. For a few, a cluster of lanes shares the terms of each sum, and so reads the weight in whole lines.

import type { Activation } from './activation.ts';
import type { Capabilities } from './capabilities.ts';
import { cellAlias } from './cells.ts';
import { type Kernel, template, unroll } from './kernel.ts';
import { laneReduction } from './lanes.ts';
import { type Norm, normedInput } from './normed-input.ts';
import { CELLS_PER_BLOCK, type Format, packedEpilogue, signedBytes, unpackFunction } from './packed.ts';
import { type HardwareTile, hardwareProduct } from './product-hardware.ts';
import { byGroup } from './spread.ts';
import { type ClusterTile, countTiles, ENOUGH_GROUPS } from './tiles.ts';

/** Up to this many rows, a dispatch costs more than its arithmetic does, and kernels are fused. */
export const FEW_ROWS = 16;

export function planPacked(capabilities: Capabilities, rows: number, columns: number): ClusterTile | HardwareTile {
  const { tiles } = capabilities;
  if (rows === 1) return tiles.oneRow;
  if (rows <= FEW_ROWS) {
    return countPackedGroups(capabilities, tiles.fewWideRows, rows, columns) >= ENOUGH_GROUPS
      ? tiles.fewWideRows
      : tiles.fewRows;
  }
  const isFilled = (tile: HardwareTile) => 2 * rows > tile.rows && countTiles(tile, rows, columns) >= ENOUGH_GROUPS / 2;
  return [tiles.largePacked, tiles.mediumPacked].find(isFilled) ?? tiles.smallPacked;
}

const clusterColumns = ({ groupSize }: Capabilities, { width, lanes }: ClusterTile) => (groupSize / lanes) * width;

export function countPackedGroups(
  capabilities: Capabilities,
  tile: ClusterTile | HardwareTile,
  rows: number,
  columns: number,
): number {
  const shape = tile.kind === 'staged' ? tile : { rows: tile.rows, columns: clusterColumns(capabilities, tile) };
  return countTiles(shape, rows, columns);
}

/**
 * WGSL that multiplies the rows of `normedInput` by `width` rows of `weight`, and leaves the sums in `sums0` and so
 * on, four to a vector and row after row. It needs `unpack` and `clusterSum`.
 */
export function clusterProduct(
  { rows, width, lanes }: Omit<ClusterTile, 'kind'>,
  format: Format,
  weightRow: (column: number) => string,
): string {
  const cells = CELLS_PER_BLOCK[format];
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const addCell = (cell: number) => `{
      ${eachColumn((c) => `let w${c} = unpack(block${c}, ${cell}u);`)}
      ${unroll(rows, (r) => `let x${r} = input${r}(at * ${cells}u + ${cell}u); ${eachColumn((c) => `sum${r * width + c} += dot(x${r}, w${c});`)}`)}
    }`;
  const four = (vector: number) =>
    unroll(4, (at) => (4 * vector + at < rows * width ? `sum${4 * vector + at}` : '0.0'), ', ');
  return `
  let blocks = params.cells / ${cells}u;
  ${eachColumn((c) => `let line${c} = (${weightRow(c)}) * blocks;`)}
  ${unroll(rows * width, (at) => `var sum${at} = 0.0;`, ' ')}
  for (var at = lane % ${lanes}u; at < blocks; at += ${lanes}u) {
    ${eachColumn((c) => `let block${c} = weight[line${c} + at];`)}
    ${unroll(cells, addCell)}
  }
  ${unroll(Math.ceil((rows * width) / 4), (vector) => `let sums${vector} = clusterSum(vec4f(${four(vector)}));`)}`;
}

/** input [rows, 4 * cells] x weightᵀ. With a `norm` there is no residual, whose binding is needed. */
export const clusterProductKernel = template(
  (capabilities: Capabilities, tile: ClusterTile, format: Format, activation: Activation | undefined, norm?: Norm) => {
    const { rows, width, lanes } = tile;
    const epilogue = packedEpilogue('single', format, activation);
    const input = normedInput(capabilities, rows, norm);
    const { residual: _, ...withoutResidual } = epilogue.buffers;
    const sums = Math.ceil((rows * width) / 4);
    return byGroup(
      { capabilities, cellSize: 1 },
      {
        name: 'clusterProduct',
        buffers: { ...input.buffers, ...(norm ? (withoutResidual as typeof epilogue.buffers) : epilogue.buffers) },
        uniforms: { ...input.uniforms, ...epilogue.uniforms },
        declarations: `${norm ? 'var<private> residual: array<f32, 1>;' : ''}${epilogue.functions}
${input.functions}
${unpackFunction(format)}
${laneReduction(capabilities, 'clusterSum', 'vec4f', 'a + b', lanes)}`,
        body: `
  let down = (params.rows + ${rows - 1}u) / ${rows}u;
  let firstRow = item % down * ${rows}u;
  let rows = min(${rows}u, params.rows - firstRow);
  let firstColumn = item / down * ${clusterColumns(capabilities, tile)}u + lane / ${lanes}u * ${width}u;
  openRows(firstRow, rows);
  if (item < down) { saveRows(firstRow, rows); }
  ${clusterProduct(tile, format, (column) => `weightRow(firstColumn + ${column}u)`)}
  var sums = array(${unroll(sums, (vector) => `sums${vector}`, ', ')});
  for (var at = lane % ${lanes}u; at < rows * ${width}u; at += ${lanes}u) {
    let column = firstColumn + at % ${width}u;
    if (column < params.columns) {
      finish(firstRow + at / ${width}u, column, sums[at / 4u][at % 4u] * scaleOf(column) + biasOf(column));
    }
  }`,
      },
    );
  },
);

/** For each format, the element that holds four terms, and WGSL that unpacks `word`, which is one. */
const RUNS = {
  f32: ['vec4f', 'word'],
  f16: ['vec2u', 'vec4f(unpack2x16float(word.x), unpack2x16float(word.y))'],
  int8: ['u32', signedBytes('word')],
} as const;

/** input [rows, 4 * cells] x weightᵀ, in a plain count of workgroups. */
export const tiledPackedKernel = template(
  (tile: HardwareTile, format: Format, activation: Activation | undefined, half: boolean) => {
    const { buffers, uniforms, functions } = packedEpilogue('single', format, activation);
    const [element, unpacked] = RUNS[format];
    return {
      name: 'tiledPacked',
      buffers: { input: 'read vec4f', ...buffers, weight: `read ${element}` },
      uniforms: { ...uniforms, cells: 'u32' },
      code: `${cellAlias('single')}${functions}
alias Sum = f32;
struct Block { rows: u32, depth: u32 }
fn blockOf(z: u32) -> Block { return Block(params.rows, 4u * params.cells); }
fn leftStart(row: u32) -> u32 { return row * params.cells; }
fn leftRun(at: u32) -> vec4f { return input[at]; }
fn rightStart(column: u32) -> u32 { return weightRow(column) * params.cells; }
fn rightRun(at: u32) -> vec4f { let word = weight[at]; return ${unpacked}; }
fn finishSum(z: u32, row: u32, column: u32, sum: f32) { finish(row, column, sum * scaleOf(column) + biasOf(column)); }
${hardwareProduct(tile, 1, { half })}`,
    } satisfies Kernel;
  },
);
