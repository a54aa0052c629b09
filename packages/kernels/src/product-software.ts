// The product's loops for software adapters, which run invocations as SIMD lanes. A load that differs between lanes
// costs as much as twenty multiplications, one that all lanes share costs two, and barriers are slow. So the lanes
// share their rows of `left`, each lane has its own columns of `right`, and there is no workgroup memory.

import { unroll } from './kernel.ts';

/** The sums that one workgroup makes. */
export interface SoftwareTile {
  readonly variant: 'software';
  /** 1, or a multiple of 4. */
  readonly rows: number;
  /** A multiple of 16, the number of lanes. */
  readonly columns: number;
}

const LANES = 16;
/** Terms added to a sum in each turn of the loop. With more, the values of `right` no longer fit in registers. */
const TERMS = 4;
/** Rows are skipped in bands of this many, so that a part-filled tile costs little more than its share. */
const BAND = 4;

/** In the WGSL, a lane's sums are `sum<row>_<line>`. A line of `right` is one part of one of the lane's columns. */
export function softwareProduct(tile: SoftwareTile, parts: number): string {
  const width = tile.columns / LANES;
  const eachLine = (code: (line: number) => string) => unroll(width * parts, code);

  const startColumn = (column: number) => `
  let column${column} = min(firstColumn + ${column}u, params.columns - 1u);
  let bias${column} = vec3f(biasOf(group.z, column${column}));`;
  const startLine = (line: number) => {
    const [column, part] = [Math.floor(line / parts), line % parts];
    return `
  let lineStart${line} = rightStart(group.z, ${part}u * params.columns + column${column});
  ${unroll(tile.rows, (row) => `var sum${row}_${line} = bias${column}[${part}];`, ' ')}`;
  };
  const startRow = (row: number) => `
  let rowStart${row} = small(block.leftStart + (firstRow + min(${row}u, rows - 1u)) * params.leftRowStride);`;

  const loadRight = (term: number, line: number) =>
    `let right${term}_${line} = select(0.0, right[lineStart${line} + rightStep${term}], real${term});`;
  const loadTerm = (term: number) => `
    let real${term} = first + ${term}u < block.depth;
    let term${term} = min(first + ${term}u, block.depth - 1u);
    let leftStep${term} = small(term${term} * params.leftDepthStride);
    let rightStep${term} = term${term} * params.rightDepthStride;
    ${eachLine((line) => loadRight(term, line))}`;
  const addTerm = (row: number, term: number) => `
      let left${row}_${term} = left[rowStart${row} + leftStep${term}];
      ${eachLine((line) => `sum${row}_${line} = fma(left${row}_${term}, right${term}_${line}, sum${row}_${line});`)}`;
  const addRow = (row: number) => unroll(TERMS, (term) => addTerm(row, term));
  const bandRows = Math.min(BAND, tile.rows);
  const addBand = (first: number) => {
    const code = unroll(bandRows, (row) => addRow(first + row));
    return first === 0 ? code : `if (rows > ${first}u) { ${code} }`;
  };

  const sumAt = (index: number) =>
    `Sum(${unroll(parts, (part) => `sum${Math.floor(index / width)}_${(index % width) * parts + part}`, ', ')})`;
  const finishColumn = (column: number) => `
    if (firstColumn + ${column}u < params.columns) {
      finish(group.z, firstRow + row, column${column}, sums[row * ${width}u + ${column}u]);
    }`;

  return `
// Changes no index. It shows the compiler that a sum of two cannot be negative, which halves lavapipe's bounds checks.
fn small(index: u32) -> u32 { return index & 0xfffffffu; }

@compute @workgroup_size(${LANES})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = blockOf(group.z);
  let firstRow = group.x * ${tile.rows}u;
  let firstColumn = group.y * ${tile.columns}u + lane * ${width}u;
  if (firstRow >= block.rows || firstColumn >= params.columns) { return; }
  let rows = min(${tile.rows}u, block.rows - firstRow);

  // Past an edge the last row or column is repeated, and its sums are dropped.
  ${unroll(tile.rows, startRow, '')}${unroll(width, startColumn, '')}${eachLine(startLine)}

  for (var first = 0u; first < block.depth; first += ${TERMS}u) {
    ${unroll(TERMS, loadTerm)}
    ${unroll(tile.rows / bandRows, (band) => addBand(band * bandRows))}
  }

  // A loop over a copy compiles up to four times as fast as a call for each sum.
  var sums = array(${unroll(tile.rows * width, sumAt, ', ')});
  for (var row = 0u; row < rows; row++) {${unroll(width, finishColumn, '')}
  }
}`;
}
