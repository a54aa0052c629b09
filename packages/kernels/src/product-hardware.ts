// The product's loops for hardware GPUs. A workgroup stages a slab of each operand in workgroup memory, fetching the
// next slab while it multiplies this one, and each invocation keeps a block of sums in registers.
//
// A staged cell is a `vec4f` of four rows or columns that lie a quarter of the tile apart. Neighbouring invocations
// then load and store neighbouring floats, whatever the operands' sizes and alignment.

import { unroll } from './kernel.ts';

/** The sums that one workgroup makes. Rows and columns are multiples of `4 * cells`. */
export interface HardwareTile {
  readonly kind: 'staged';
  readonly rows: number;
  readonly columns: number;
  /** The depth of a slab. */
  readonly depth: number;
  /** Cells down and across for each invocation: 1 gives it 4x4 sums, and 2 gives it 8x8. */
  readonly cells: 1 | 2;
  /** Invocations that share the terms of each sum. More than one keeps a GPU busy when there are few sums. */
  readonly slices: number;
}

/** One operand as it is staged. Its lines are the rows of `left` or the columns of `right`. */
interface Side {
  readonly buffer: 'left' | 'right';
  /** Cells at each depth, for one part. */
  readonly cells: number;
  readonly parts: number;
  /** Where its slab starts in `staged`. */
  readonly start: number;
  /** WGSL for the tile's first line, the number of lines in a part, and the index of a line's first term. */
  readonly firstLine: string;
  readonly lines: string;
  readonly lineStart: (part: string, line: string) => string;
}

/** Cells from one depth to the next. It is odd, so that stores along the depth fall in different banks. */
const pitch = (side: Side) => (side.cells * side.parts) | 1;

/** WGSL that moves an invocation's share of a slab: `fetch` into registers, and `store` from them to `staged`. */
function staging(side: Side, depth: number, invocations: number) {
  const { buffer, cells, parts } = side;
  const width = cells * parts;
  const each = (line: (name: string, index: number) => string) =>
    unroll(Math.ceil((width * depth) / invocations), (index) => line(`${buffer}${index}`, index));
  return {
    // Invocations are numbered along whichever axis is contiguous. Past an edge, the last line is repeated.
    declare: each(
      (name, index) => `
  let ${name}Slot = lane + ${index * invocations}u;
  let ${name}Cell = select(${name}Slot % ${width}u, ${name}Slot / ${depth}u, params.${buffer}DepthStride == 1u);
  let ${name}Term = select(${name}Slot / ${width}u, ${name}Slot % ${depth}u, params.${buffer}DepthStride == 1u);
  let ${name}InPart = ${side.firstLine} + ${name}Cell % ${cells}u + vec4u(0u, 1u, 2u, 3u) * ${cells}u;
  let ${name}Lines = min(${name}InPart, vec4u(${side.lines} - 1u));
  let ${name}Starts = vec4u(${unroll(4, (line) => side.lineStart(`${name}Cell / ${cells}u`, `${name}Lines[${line}]`), ', ')});
  var ${name} = vec4f();`,
    ),
    fetch: (first: string) =>
      each(
        (name) => `
    ${name} = vec4f();
    if (${name}Slot < ${width * depth}u && ${first} + ${name}Term < block.depth) {
      let at = ${name}Starts + (${first} + ${name}Term) * params.${buffer}DepthStride;
      ${name} = vec4f(${buffer}[at.x], ${buffer}[at.y], ${buffer}[at.z], ${buffer}[at.w]);
    }`,
      ),
    store: each(
      (name) => `
    if (${name}Slot < ${width * depth}u) {
      staged[${side.start}u + ${name}Term * ${pitch(side)}u + ${name}Cell] = ${name};
    }`,
    ),
  };
}

/**
 * `staging` for operands whose terms lie side by side. An invocation loads a run of four terms from each of four lines,
 * through the kernel's `leftRun` or `rightRun`, and stores them transposed. The two sides start from opposite lanes.
 */
function stagingRuns(side: Side, depth: number, invocations: number, stagedCell: (cell: string) => string) {
  const { buffer, cells } = side;
  const [runs, slots] = [depth / 4, (cells * depth) / 4];
  const each = (line: (name: string, index: number) => string) =>
    unroll(Math.ceil(slots / invocations), (index) => line(`${buffer}${index}`, index));
  return {
    declare: each(
      (name, index) => `
  let ${name}Slot = ${buffer === 'left' ? 'lane' : `${invocations - 1}u - lane`} + ${index * invocations}u;
  let ${name}Cell = ${name}Slot / ${runs}u;
  let ${name}Run = ${name}Slot % ${runs}u;
  let ${name}Lines = min(${side.firstLine} + ${name}Cell + vec4u(0u, 1u, 2u, 3u) * ${cells}u, vec4u(${side.lines} - 1u));
  let ${name}Starts = vec4u(${unroll(4, (line) => `${buffer}Start(${name}Lines[${line}])`, ', ')}) + ${name}Run;
  var ${name} = mat4x4f();`,
    ),
    fetch: (first: string) =>
      each(
        (name) => `
    ${name} = mat4x4f();
    if (${name}Slot < ${slots}u && ${first} + 4u * ${name}Run < block.depth) {
      let at = ${name}Starts + ${first} / 4u;
      ${name} = transpose(mat4x4f(${unroll(4, (line) => `${buffer}Run(at[${line}])`, ', ')}));
    }`,
      ),
    store: each(
      (name) => `
    if (${name}Slot < ${slots}u) {
      ${unroll(4, (term) => `staged[${side.start}u + (4u * ${name}Run + ${term}u) * ${pitch(side)}u + ${name}Cell] = ${stagedCell(`${name}[${term}]`)};`)}
    }`,
    ),
  };
}

/**
 * With `packed`, operands are read in runs, the grid is a plain count, and sums go to `finishSum`. With `half` they are
 * staged as f16, unless the tile is sliced and so needs `staged` for its sums too.
 */
export function hardwareProduct(tile: HardwareTile, parts: number, packed?: { half: boolean }): string {
  const { cells, depth, slices } = tile;
  const half = packed?.half === true && slices === 1;
  const stagedCell = (cell: string) => (half ? `vec4h(clamp(${cell}, vec4f(-65504.0), vec4f(65504.0)))` : cell);
  const left: Side = {
    buffer: 'left',
    cells: tile.rows / 4,
    parts: 1,
    start: 0,
    firstLine: 'firstRow',
    lines: 'block.rows',
    lineStart: (_, row) => `block.leftStart + ${row} * params.leftRowStride`,
  };
  const right: Side = {
    buffer: 'right',
    cells: tile.columns / 4,
    parts,
    start: pitch(left) * depth,
    firstLine: 'firstColumn',
    lines: 'params.columns',
    lineStart: (part, column) => `rightStart(group.z, ${part}, ${column})`,
  };
  const [down, across] = [left.cells / cells, right.cells / cells];
  const invocations = down * across * slices;
  const stage = (side: Side) => (packed ? stagingRuns : staging)(side, depth, invocations, stagedCell);
  const [lefts, rights] = [stage(left), stage(right)];
  const tilesDown = `((block.rows + ${tile.rows - 1}u) / ${tile.rows}u)`;
  const place = packed
    ? `vec2u(flatGroup(group, groups) % ${tilesDown}, flatGroup(group, groups) / ${tilesDown})`
    : 'group.xy';

  // An invocation has a `vec4f` of sums for each of its rows, its cells across and the parts.
  const eachCell = (code: (row: number, cell: number) => string) =>
    unroll(4 * cells, (row) => unroll(cells, (cell) => code(row, cell)));
  const eachSum = (code: (row: number, cell: number, part: number) => string) =>
    eachCell((row, cell) => unroll(parts, (part) => code(row, cell, part)));
  const tileRow = (row: number) => `(y + ${Math.floor(row / 4) * down + (row % 4) * left.cells}u)`;
  const rightCell = (cell: number, part: number) => `x + ${part * right.cells + cell * across}u`;
  const rowCells = right.cells * parts;
  const sliceCells = tile.rows * rowCells;
  const stagedCells = Math.max(right.start + pitch(right) * depth, slices > 1 ? slices * sliceCells : 0);

  const loadCell = (cell: number) => `
      let factors${cell} = vec4f(staged[leftAt + y + ${cell * down}u]);
      ${unroll(parts, (part) => `let cell${cell}_${part} = vec4f(staged[rightAt + ${rightCell(cell, part)}]);`)}`;
  const addTerm = eachSum((row, cell, part) => {
    const sum = `sum${row}_${cell}_${part}`;
    return `${sum} = fma(vec4f(factors${Math.floor(row / 4)}[${row % 4}]), cell${cell}_${part}, ${sum});`;
  });

  const finishOwn = eachCell((row, cell) =>
    unroll(4, (component) => {
      const column = `firstColumn + x + ${cell * across + component * right.cells}u`;
      const sum = unroll(parts, (part) => `sum${row}_${cell}_${part}[${component}]`, ', ');
      return `deliver(group.z, block, firstRow + ${tileRow(row)}, ${column}, Sum(${sum}));`;
    }),
  );
  const shareSums = eachSum((row, cell, part) => {
    const at = `slice * ${sliceCells}u + ${tileRow(row)} * ${rowCells}u + ${rightCell(cell, part)}`;
    return `staged[${at}] = sum${row}_${cell}_${part};`;
  });
  // Slices are added in order, so the result is the same on every run.
  const finishShared = `${shareSums}
  workgroupBarrier();
  for (var index = lane; index < ${tile.rows * tile.columns}u; index += ${invocations}u) {
    let row = index / ${tile.columns}u;
    let column = index % ${tile.columns}u;
    var sum = Sum();
    for (var other = 0u; other < ${slices}u; other++) {
      let at = other * ${sliceCells}u + row * ${rowCells}u + column % ${right.cells}u;
      sum += Sum(${unroll(parts, (part) => `staged[at + ${part * right.cells}u][column / ${right.cells}u]`, ', ')});
    }
    deliver(group.z, block, firstRow + row, firstColumn + column, sum);
  }`;

  return `
${half ? 'enable f16;' : ''}
var<workgroup> staged: array<${half ? 'vec4h' : 'vec4f'}, ${stagedCells}>;

fn deliver(z: u32, block: Block, row: u32, column: u32, sum: Sum) {
  if (row < block.rows && column < params.columns) { ${packed ? 'finishSum' : 'finish'}(z, row, column, sum); }
}

@compute @workgroup_size(${invocations})
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let block = blockOf(group.z);
  let place = ${place};
  let firstRow = place.x * ${tile.rows}u;
  let firstColumn = place.y * ${tile.columns}u;
  if (firstRow >= block.rows) { return; }
  let x = lane % ${across}u;
  let y = lane / ${across}u % ${down}u;
  let slice = lane / ${across * down}u;
  ${lefts.declare}${rights.declare}
  ${eachSum((row, cell, part) => `var sum${row}_${cell}_${part} = vec4f();`)}

  ${lefts.fetch('0u')}${rights.fetch('0u')}
  for (var first = 0u; first < block.depth; first += ${depth}u) {
    ${lefts.store}
    ${rights.store}
    workgroupBarrier();
    let next = first + ${depth}u;
    ${lefts.fetch('next')}${rights.fetch('next')}
    for (var turn = 0u; turn < ${depth / slices}u; turn++) {
      let term = turn * ${slices}u + slice;
      let leftAt = term * ${pitch(left)}u;
      let rightAt = ${right.start}u + term * ${pitch(right)}u;${unroll(cells, loadCell)}
      ${addTerm}
    }
    workgroupBarrier();
  }
  ${slices > 1 ? finishShared : finishOwn}
}`;
}
