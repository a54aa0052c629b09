// The product's loops for software adapters, which run invocations as SIMD lanes. A load that differs between lanes
// costs as much as twenty multiplications, one that all lanes share costs two, and barriers are slow. So the lanes
// share their rows of `left`, each lane has its own columns of `right`, and there is no workgroup memory.

import { unroll } from './kernel.ts';

/** The sums that one workgroup makes. */
export interface SoftwareTile {
  readonly variant: 'software';
  readonly rows: number;
  /** A multiple of 16, the number of lanes. */
  readonly columns: number;
}

const LANES = 16;
/** Terms added to a sum in each turn of the loop. With more, the values of `right` no longer fit in registers. */
const TERMS = 4;

export function softwareProduct(tile: SoftwareTile, parts: number): string {
  const width = tile.columns / LANES;
  const eachSum = (line: (column: number, part: number) => string, separator?: string) =>
    unroll(width * parts, (index) => line(Math.floor(index / parts), index % parts), separator);
  const addTerms = (row: number) =>
    unroll(
      TERMS,
      (term) => `{
      let factor = left[rowStart${row} + leftTerm${term}];
      ${eachSum((column, part) => {
        const sum = `sum${row}_${column}_${part}`;
        return `${sum} = fma(factor, right${term}_${column}_${part}, ${sum});`;
      })}
    }`,
    );
  const sumOf = (row: number, column: number) => `Sum(${unroll(parts, (part) => `sum${row}_${column}_${part}`, ', ')})`;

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
  ${unroll(tile.rows, (row) => `let rowStart${row} = small(block.leftStart + (firstRow + min(${row}u, rows - 1u)) * params.leftRowStride);`)}
  ${unroll(width, (column) => `let column${column} = min(firstColumn + ${column}u, params.columns - 1u);`)}
  ${unroll(width, (column) => `let bias${column} = vec3f(biasOf(group.z, column${column}));`)}
  ${eachSum((column, part) => `let columnStart${column}_${part} = block.rightStart + (${part}u * params.columns + column${column}) * params.rightColumnStride;`)}
  ${unroll(tile.rows, (row) => eachSum((column, part) => `var sum${row}_${column}_${part} = bias${column}[${part}];`))}

  for (var first = 0u; first < block.depth; first += ${TERMS}u) {
    ${unroll(
      TERMS,
      (term) => `
    let term${term} = min(first + ${term}u, block.depth - 1u);
    let leftTerm${term} = small(term${term} * params.leftDepthStride);
    ${eachSum((column, part) => `let right${term}_${column}_${part} = select(0.0, right[columnStart${column}_${part} + term${term} * params.rightDepthStride], first + ${term}u < block.depth);`)}`,
    )}
    ${unroll(tile.rows, addTerms)}
  }

  // A loop over a copy compiles much faster than a call for each sum.
  var sums = array(${unroll(tile.rows, (row) => unroll(width, (column) => sumOf(row, column), ', '), ', ')});
  for (var row = 0u; row < rows; row++) {
    ${unroll(width, (column) => `if (firstColumn + ${column}u < params.columns) { finish(group.z, firstRow + row, column${column}, sums[row * ${width}u + ${column}u]); }`)}
  }
}`;
}
