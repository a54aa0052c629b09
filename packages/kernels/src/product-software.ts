// The product's loops for a CPU. A workgroup is one invocation, which goes through its tile a block at a time and keeps
// the block's sums in vector registers, of which x86 has 16. Each term multiplies one float of `left` for each row by
// a few vectors of `right`, which is in panels.

import type { Capabilities } from './capabilities.ts';
import { unroll } from './kernel.ts';

/** The sums that one workgroup makes. */
export interface SoftwareTile {
  readonly kind: 'registers';
  readonly rows: number;
  readonly columns: number;
  /** A block has this many rows, and this many `vec4f` across for each part. It divides the tile. */
  readonly blockRows: number;
  readonly blockCells: number;
  readonly paired?: true;
}

const PANEL_CELLS = 2;
/** A block this high has enough sums to keep the multipliers busy, and leaves registers for their operands. */
export const BLOCK_ROWS = 4;

/** The tile for a product of so many rows, whose sums have one part or three. Panels of `left` have `BLOCK_ROWS`. */
export function softwareTile(
  { pairedVectors: paired }: Capabilities,
  rows: number,
  parts: 1 | 3,
  leftInPanels = false,
): SoftwareTile {
  const kind = 'registers';
  if (paired && rows > 2) {
    if (parts === 3) return { kind, rows: 48, columns: 8, blockRows: 3, blockCells: 2, paired };
    const blockRows = leftInPanels || rows <= BLOCK_ROWS ? BLOCK_ROWS : 6;
    return { kind, rows: 96, columns: 32, blockRows, blockCells: 4, paired };
  }
  if (parts === 3) {
    if (rows <= 2) return { kind, rows: 1, columns: 32, blockRows: 1, blockCells: 2 };
    return { kind, rows: 48, columns: 8, blockRows: 3, blockCells: 1 };
  }
  if (rows <= 2) return { kind, rows: 1, columns: 64, blockRows: 1, blockCells: 8 };
  return { kind, rows: 64, columns: 32, blockRows: BLOCK_ROWS, blockCells: 2 };
}

export function softwareProduct({ rows, columns, blockRows, blockCells }: SoftwareTile, parts: number): string {
  const eachCell = (code: (cell: number) => string) => unroll(blockCells, code);
  const eachLine = (code: (line: string, cell: number, part: number) => string) =>
    unroll(parts, (part) => eachCell((cell) => code(`${cell}_${part}`, cell, part)));
  const eachRow = (code: (row: number) => string) => unroll(blockRows, code);
  const startLine = (line: string, cell: number, part: number) =>
    cell % PANEL_CELLS === 0
      ? `let right${line} = rightStart(group.z, ${part}u, min(column + ${4 * cell}u, (params.columns - 1u) & ~${Math.min(4 * blockCells, 4 * PANEL_CELLS) - 1}u)) / 4u;`
      : '';
  const loadLine = (line: string, cell: number, part: number) =>
    `let cell${line} = right[right${cell - (cell % PANEL_CELLS)}_${part} + term * rightStride + ${cell % PANEL_CELLS}u];`;
  const addRow = (row: number) => `
        let factor${row} = vec4f(left[left${row} + term * params.leftDepthStride]);
        ${eachLine((line) => `sum${row}_${line} = fma(factor${row}, cell${line}, sum${row}_${line});`)}`;
  // V8 pairs the sums that are stored side by side.
  const keepRow = (row: number) =>
    eachLine((line, cell, part) => `sums[${part}][${row * blockCells + cell}] = sum${row}_${line};`);

  return `
@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u) {
  let block = blockOf(group.z);
  let endRow = min((group.y + 1u) * ${rows}u, block.rows);
  let endColumn = min((group.x + 1u) * ${columns}u, params.columns);
  let rightStride = params.rightDepthStride / 4u;
  var sums: array<array<vec4f, ${blockRows * blockCells}>, ${parts}>;
  for (var column = group.x * ${columns}u; column < endColumn; column += ${4 * blockCells}u) {
    // Past an edge the last row or panel is repeated, and its sums are dropped.
    ${eachLine(startLine)}
    for (var row = group.y * ${rows}u; row < endRow; row += ${blockRows}u) {
      let leftStart = block.leftStart + row * params.leftBlockStride;
      ${eachRow((row) => `let left${row} = leftStart + min(${row}u, endRow - 1u - row) * params.leftRowStride;`)}
      ${eachRow((row) => eachLine((line) => `var sum${row}_${line} = vec4f();`))}
      for (var term = 0u; term < block.depth; term++) {
        ${eachLine(loadLine)}${eachRow(addRow)}
      }
      ${eachRow(keepRow)}
      for (var at = 0u; at < min(${blockRows}u, endRow - row) * ${blockCells}u; at++) {
        let cellColumn = column + at % ${blockCells}u * 4u;
        let sum = Sum(${unroll(parts, (part) => `sums[${part}][at]`, ', ')});
        if (cellColumn < endColumn) { finish(group.z, row + at / ${blockCells}u, cellColumn, sum); }
      }
    }
  }
}`;
}
