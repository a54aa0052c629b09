// The product of mostly zeros with an int8 weight, on a CPU. After ReLU, about one in twenty of a trained Transformer's
// values is left. Each of them adds its own column of the weight to the sums, so this reads a transposed copy.

import type { Capabilities } from './capabilities.ts';
import { cellAlias } from './cells.ts';
import { type Kernel, template, unroll } from './kernel.ts';
import { packedEpilogue } from './packed.ts';
import { byItem } from './spread.ts';

/** The outputs whose sums are in registers together. It must divide their number. */
export const SPARSE_COLUMNS = 32;
/** A workgroup makes this many outputs of one row, and lists this many of its inputs at a time. */
const SLAB = 512;
const CELLS = SPARSE_COLUMNS / 4;

export function countSparseGroups(rows: number, columns: number): number {
  return rows * Math.ceil(columns / SLAB);
}

/**
 * weight [outputs, depth] -> transposed [depth, outputs], in bytes. An item is one word. In each block of 16 outputs,
 * output 4b + j is byte b of word j, so that shifting all four words alike gives four neighbouring outputs.
 */
export const transposeBytesKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'transposeBytes',
      buffers: { weight: 'read u32', transposed: 'write u32' },
      uniforms: { depth: 'u32', outputs: 'u32' },
      body: `
  let term = index % params.depth;
  let word = index / params.depth;
  var bytes = 0u;
  for (var byte = 0u; byte < 4u; byte++) {
    let at = (word / 4u * 16u + 4u * byte + word % 4u) * params.depth + term;
    bytes |= ((weight[at / 4u] >> (8u * (at % 4u))) & 0xffu) << (8u * byte);
  }
  transposed[term * (params.outputs / 4u) + word] = bytes;`,
    },
  ),
);

/** input [rows, depth] x the transposed weight, in a plain count of workgroups. */
export const sparseProductKernel = template(() => {
  const { buffers, uniforms, functions } = packedEpilogue('aligned', 'int8', undefined);
  const eachCell = (code: (cell: number) => string) => unroll(CELLS, code);
  const levels = (cell: number) =>
    `vec4f(bitcast<vec4i>(blocks[${cell >> 2}] << vec4u(${24 - 8 * (cell % 4)}u)) >> vec4u(24u))`;
  return {
    name: 'sparseProduct',
    buffers: { ...buffers, input: 'read f32', weight: `read array<vec4u,${CELLS / 4}>` },
    uniforms: { ...uniforms, depth: 'u32' },
    code: `${cellAlias('aligned')}${functions}
const SLAB = ${SLAB}u;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let row = flatGroup(group, groups) % params.rows;
  let firstColumn = flatGroup(group, groups) / params.rows * SLAB;
  if (firstColumn >= params.columns) { return; }
  let cells = min(SLAB, params.columns - firstColumn) / 4u;
  let start = row * params.depth;
  var sums: array<vec4f, SLAB / 4u>;
  var terms: array<u32, SLAB>;
  for (var first = 0u; first < params.depth; first += SLAB) {
    // A branch for each value would often be mispredicted.
    var count = 0u;
    for (var term = first; term < min(first + SLAB, params.depth); term++) {
      terms[count] = term;
      count += u32(bitcast<u32>(input[start + term]) != 0u);
    }
    for (var cell = 0u; cell < cells; cell += ${CELLS}u) {
      ${eachCell((cell) => `var sum${cell} = sums[cell + ${cell}u];`)}
      for (var at = 0u; at < count; at++) {
        let x = vec4f(input[start + terms[at]]);
        let blocks = weight[terms[at] * (params.columns / ${SPARSE_COLUMNS}u) + (firstColumn + 4u * cell) / ${SPARSE_COLUMNS}u];
        ${eachCell((cell) => `sum${cell} = fma(x, ${levels(cell)}, sum${cell});`)}
      }
      ${eachCell((cell) => `sums[cell + ${cell}u] = sum${cell};`)}
    }
  }
  for (var cell = 0u; cell < cells; cell++) {
    let column = firstColumn + 4u * cell;
    finish(row, column, fma(sums[cell], scaleOf(column), biasOf(column)));
  }
}`,
  } satisfies Kernel;
});
