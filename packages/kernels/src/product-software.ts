// The product's loops for software adapters, which run invocations as SIMD lanes. A load that differs between lanes
// costs as much as fifty multiplications, one that all lanes share costs four, and barriers are slow. So the lanes
// share their rows of `left`, each lane has its own columns of `right`, and there is no workgroup memory.
// In the WGSL, a line of `right` is one part of one of the lane's columns.

import { unroll } from './kernel.ts';

/** The sums that one workgroup makes. */
export interface SoftwareTile {
  readonly variant: 'software';
  /** One of the values of `softwareRows`. */
  readonly rows: number;
  /** A multiple of 16, the number of lanes. */
  readonly columns: number;
}

const LANES = 16;
const FEW_ROWS = 16;
/** With the staged terms, eight lines of this many sums fill the 8 KiB that WGSL promises a function. */
const MANY_ROWS = 192;

/** Up to three low tiles are as fast as a tall one, and their shader compiles much sooner. */
const LOW_TILES = 3;

/** The height of the tile that suits a product with so many rows. */
export function softwareRows(rows: number): number {
  if (rows === 1) return 1;
  return rows <= LOW_TILES * FEW_ROWS ? FEW_ROWS : MANY_ROWS;
}

/** Each of the two sets of loops leaves its results in `sums[row][line]`. */
export function softwareProduct(tile: SoftwareTile, parts: number): string {
  const width = tile.columns / LANES;
  const lines = width * parts;
  const startColumn = (column: number) => `
  let column${column} = min(firstColumn + ${column}u, params.columns - 1u);
  let bias${column} = biasOf(group.z, column${column});`;
  const startLine = (line: number) => `
  let lineStart${line} = rightStart(group.z, ${line % parts}u * params.columns + column${Math.floor(line / parts)});`;
  const finishColumn = (column: number) => `
    if (firstColumn + ${column}u < params.columns) {
      let sum = Sum(${unroll(parts, (part) => `sums[row][${column * parts + part}]`, ', ')});
      finish(group.z, firstRow + row, column${column}, bias${column} + sum);
    }`;

  return `
// Changes no index. It shows the compiler that a sum of two cannot be negative, which halves lavapipe's bounds checks.
fn small(index: u32) -> u32 { return index & 0xfffffffu; }

@compute @workgroup_size(${LANES})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let block = blockOf(group.z);
  // The tiles share the rows evenly, so that the cores finish together.
  let height = (block.rows + groups.x - 1u) / groups.x;
  let firstRow = group.x * height;
  let firstColumn = group.y * ${tile.columns}u + lane * ${width}u;
  if (firstRow >= block.rows || firstColumn >= params.columns) { return; }
  let rows = min(height, block.rows - firstRow);

  // Past an edge the last row or column is repeated, and its sums are dropped.
  ${unroll(width, startColumn, '')}${unroll(lines, startLine, '')}
  ${tile.rows > FEW_ROWS ? keepingRight(tile.rows, lines) : keepingSums(tile.rows, lines)}

  // A loop compiles up to four times as fast as a call for each sum.
  for (var row = 0u; row < rows; row++) {${unroll(width, finishColumn, '')}
  }
}`;
}

const rowStart = (row: string) => `small(block.leftStart + (firstRow + ${row}) * params.leftRowStride)`;
const leftStep = (term: number) => `small(min(first + ${term}u, block.depth - 1u) * params.leftDepthStride)`;

/** Adds one term to each of a row's sums, which are called `<sums>_<line>`. */
function addTerm(sums: string, start: string, term: number, lines: number): string {
  const add = (line: number) => `${sums}_${line} = fma(factor, right${term}_${line}, ${sums}_${line});`;
  return `{ let factor = left[${start} + leftStep${term}]; ${unroll(lines, add, ' ')} }`;
}

/** Terms added to a sum in each turn of `keepingSums`. With more, the values of `right` no longer fit in registers. */
const TERMS = 4;
/** Rows are skipped in bands of this many, so that a part-filled tile costs little more than its share. */
const BAND = 4;

/** For few rows: every sum is a variable, and each value of `right` is used once for each row and dropped. */
function keepingSums(height: number, lines: number): string {
  const startRow = (row: number) => `
  let rowStart${row} = ${rowStart(`min(${row}u, rows - 1u)`)};
  ${unroll(lines, (line) => `var sum${row}_${line} = 0.0;`, ' ')}`;
  const loadRight = (term: number, line: number) =>
    `let right${term}_${line} = select(0.0, right[lineStart${line} + rightStep${term}], real${term});`;
  const loadTerm = (term: number) => `
    let real${term} = first + ${term}u < block.depth;
    let leftStep${term} = ${leftStep(term)};
    let rightStep${term} = min(first + ${term}u, block.depth - 1u) * params.rightDepthStride;
    ${unroll(lines, (line) => loadRight(term, line))}`;
  const addRow = (row: number) => unroll(TERMS, (term) => addTerm(`sum${row}`, `rowStart${row}`, term, lines));
  const bandRows = Math.min(BAND, height);
  const addBand = (first: number) => {
    const code = unroll(bandRows, (row) => addRow(first + row));
    return first === 0 ? code : `if (rows > ${first}u) { ${code} }`;
  };
  const sumsOf = (row: number) => `array(${unroll(lines, (line) => `sum${row}_${line}`, ', ')})`;
  return `${unroll(height, startRow, '')}
  for (var first = 0u; first < block.depth; first += ${TERMS}u) {
    ${unroll(TERMS, loadTerm)}
    ${unroll(height / bandRows, (band) => addBand(band * bandRows))}
  }
  var sums = array(${unroll(height, sumsOf, ', ')});`;
}

/** The terms of `right` that `keepingRight` holds at once: 16 KiB for eight lanes, half of a first-level cache. */
const STAGED_TERMS = 64;
/** Each run of this many terms has an `if`. With none, LLVM loads all factors first, and spills them. */
const RUN = 8;

/**
 * For many rows: a block of `right` is loaded once into variables, which a CPU reads as whole vectors, and serves
 * every row. Only one row's sums are live at a time, so they fit in registers, and the loop fits the decoder's cache.
 */
function keepingRight(height: number, lines: number): string {
  const eachLine = (code: (line: number) => string) => unroll(lines, code, ' ');
  const nameTerm = (term: number) => `
    let leftStep${term} = ${leftStep(term)};
    ${eachLine((line) => `let right${term}_${line} = select(0.0, staged[${term}][${line}], ${term}u < terms);`)}`;
  const addRun = (run: number) => `
      if (terms > ${run * RUN}u) { ${unroll(RUN, (term) => addTerm('sum', 'rowStart', run * RUN + term, lines))} }`;
  return `
  var sums: array<array<f32, ${lines}>, ${height}>;
  var staged: array<array<f32, ${lines}>, ${STAGED_TERMS}>;
  for (var first = 0u; first < block.depth; first += ${STAGED_TERMS}u) {
    let terms = min(${STAGED_TERMS}u, block.depth - first);
    for (var term = 0u; term < terms; term++) {
      let rightStep = (first + term) * params.rightDepthStride;
      ${eachLine((line) => `staged[term][${line}] = right[lineStart${line} + rightStep];`)}
    }
    ${unroll(STAGED_TERMS, nameTerm, '')}
    for (var row = 0u; row < rows; row++) {
      let rowStart = ${rowStart('row')};
      ${eachLine((line) => `var sum_${line} = sums[row][${line}];`)}
      ${unroll(STAGED_TERMS / RUN, addRun, '')}
      ${eachLine((line) => `sums[row][${line}] = sum_${line};`)}
    }
  }`;
}
