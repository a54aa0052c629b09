// Lets a workgroup put a few rows of `input` through a norm as it reads them, which saves the norm's own dispatch.
// A row has `params.cells` cells. `vectors` starts with the norm's gain, and then its bias.

import type { Capabilities } from './capabilities.ts';
import { optional, unroll } from './kernel.ts';
import { laneReduction } from './lanes.ts';
import { EACH_CELL } from './spread.ts';

export type Norm = 'layer' | 'rms';

/**
 * WGSL for `input0(cell)` and so on, for up to four rows. `openRows(first, count)` comes before them, and past `count`
 * the last row is repeated. `saveRows(first, count)` writes what they give to `normed`.
 */
export function normedInput(capabilities: Capabilities, rows: number, norm: Norm | undefined) {
  const eachRow = (code: (row: number) => string) => unroll(rows, code);
  const ofRows = (code: (row: number) => string) =>
    `vec4f(${unroll(4, (row) => (row < rows ? code(row) : '0.0'), ', ')})`;
  const raw = (row: number, cell = 'cell') => `input[rowStarts[${row}] + ${cell}]`;
  // Summing distances from one of the values keeps the digits of a row that lies far from zero.
  const mean = `
  let origins = ${ofRows((row) => `${raw(row, '0u')}.x`)};
  var sums = vec4f();
  ${EACH_CELL} { sums += ${ofRows((row) => `dot(${raw(row)} - origins[${row}], vec4f(1.0))`)}; }
  means = origins + rowSums(sums) / columns;`;
  const moments = `
  let columns = f32(4u * params.cells);${norm === 'layer' ? mean : ''}
  var squares = vec4f();
  ${EACH_CELL} {
    ${eachRow((row) => `let centred${row} = ${raw(row)} - means[${row}];`)}
    squares += ${ofRows((row) => `dot(centred${row}, centred${row})`)};
  }
  factors = inverseSqrt(rowSums(squares) / columns + params.epsilon);`;
  const normed = (row: number) =>
    `(${raw(row)} - means[${row}]) * factors[${row}] * vectors[cell]${norm === 'layer' ? ' + vectors[params.cells + cell]' : ''}`;
  const save = eachRow(
    (row) =>
      `if (${row}u < count) { ${EACH_CELL} { normed[(first + ${row}u) * params.cells + cell] = input${row}(cell); } }`,
  );
  return {
    buffers: { input: 'read vec4f', ...optional(!!norm, { vectors: 'read vec4f', normed: 'write vec4f' }) } as const,
    uniforms: { cells: 'u32', epsilon: 'f32' } as const,
    functions: `${norm ? laneReduction(capabilities, 'rowSums', 'vec4f', 'a + b') : ''}
var<private> rowStarts: vec4u;
var<private> means: vec4f;
var<private> factors: vec4f;
fn openRows(first: u32, count: u32) {
  rowStarts = (first + min(vec4u(0u, 1u, 2u, 3u), vec4u(count - 1u))) * params.cells;${norm ? moments : ''}
}
${eachRow((row) => `fn input${row}(cell: u32) -> vec4f { return ${norm ? normed(row) : raw(row)}; }`)}
fn saveRows(first: u32, count: u32) { ${norm ? save : ''} }`,
  };
}
