// The product with a packed weight on a CPU. A vector's lanes run along the depth, so the weight is read as it is
// stored, and a few of its rows meet a band of a few rows of the input in registers.
//
// For an int8 weight the input may first be rounded to 16 bits, which doubles the terms that one instruction adds. Each
// lane of each run of 32 vectors, 64 values in all, then has a scale of its own, so that an outlier coarsens few others.

import type { Activation } from './activation.ts';
import type { Capabilities } from './capabilities.ts';
import { cellAlias } from './cells.ts';
import { type Kernel, template, unroll } from './kernel.ts';
import { type Format, packedEpilogue, signedBytes } from './packed.ts';
import { byItem, TOTALS } from './spread.ts';

export interface BandForm {
  readonly format: Format;
  readonly rounded: boolean;
  /** The rows of the input in a band. */
  readonly height: number;
  readonly paired: boolean;
}

/** In steps. A step of rounded input is two vectors. */
const RUN = 16;
/** A workgroup takes this many columns, and as many bands as stay in a second-level cache. */
const STRIP_COLUMNS = 32;
const GROUP_BYTES = 2 ** 18;

export function planBands(
  { pairedVectors }: Capabilities,
  { format, rounded }: Pick<BandForm, 'format' | 'rounded'>,
  rows: number,
  depth: number,
) {
  const height = rows === 1 ? 1 : rows % 3 === 0 && rows < 12 ? 3 : 4;
  // Only sums of integers are the same when they are split in two.
  const form: BandForm = { format, rounded, height, paired: pairedVectors && rounded };
  const bands = Math.ceil(rows / form.height);
  /** Those of a row of the input, not counting scales. */
  const steps = depth / (rounded ? 16 : 4);
  const runs = Math.ceil(steps / RUN);
  const groupBands = Math.ceil(bands / Math.ceil(((rounded ? 2 : 4) * rows * depth) / GROUP_BYTES));
  return {
    form,
    steps,
    groupBands,
    groups: (columns: number) => Math.ceil(bands / groupBands) * Math.ceil(columns / STRIP_COLUMNS),
    rounding: { items: bands * form.height * runs, words: 8 * bands * form.height * (steps + runs) },
  };
}

/** Rounded input is stored band by band and run by run: each row's scales in the room of one step, then the steps. */
const RUNS = `
const RUN = ${RUN}u;
fn runsPerRow() -> u32 { return (params.steps + RUN - 1u) / RUN; }
fn runStart(band: u32, run: u32) -> u32 { return band * (params.steps + runsPerRow()) + run * (RUN + 1u); }`;

/** input [rows, depth] -> rounded. An item is one run of one row. */
export const roundInputKernel = template((capabilities: Capabilities, height: number) => {
  const eachStep = (code: string) => `
  for (var at = 0u; at < 2u * steps; at++) {
    let x = input[2u * first + at];
    let even = vec4f(x[0].xz, x[1].xz);
    let odd = vec4f(x[0].yw, x[1].yw);
    ${code}
  }`;
  return byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'roundInput',
      buffers: { input: 'read array<vec4f,2>', rounded: `write array<vec4u,${2 * height}>` },
      uniforms: { rows: 'u32', steps: 'u32' },
      declarations: `${RUNS}
// Adding this rounds a float to a whole number, which its low bits then hold.
fn level(x: vec4f) -> vec4u { return bitcast<vec4u>(x + 12582912.0); }`,
      body: `
  let row = index / runsPerRow();
  let run = index % runsPerRow();
  // The last row fills up its band.
  let first = min(row, params.rows - 1u) * params.steps + run * RUN;
  let steps = min(RUN, params.steps - run * RUN);
  let start = runStart(row / ${height}u, run);
  var most = vec4f(1e-30);${eachStep('most = max(most, max(abs(even), abs(odd)));')}
  let place = 2u * (row % ${height}u);
  rounded[start][place] = bitcast<vec4u>(most / 32767.0);
  let scale = 32767.0 / most;${eachStep(`rounded[start + 1u + at / 2u][place + at % 2u] = (level(even * scale) & vec4u(0xffffu)) | (level(odd * scale) << vec4u(16u));`)}`,
    },
  );
});

/** The weight's values for one step, and `addTerms`. The CPU back end knows the two spellings for int8. */
const STEPS = {
  rounded: {
    element: 'vec2u',
    code: `
fn field(words: vec4u, above: vec4u, bits: u32) -> vec4i { return bitcast<vec4i>(words << above) >> vec4u(32u - bits); }
fn valuesOf(bytes: vec2u) -> vec4u { return bytes.xxyy; }
fn addTerms(sum: vec4i, words: vec4u, x: vec4u) -> vec4i {
  let even = field(words, vec4u(24u, 8u, 24u, 8u), 8u) * field(x, vec4u(16u), 16u);
  let odd = field(words, vec4u(16u, 0u, 16u, 0u), 8u) * field(x, vec4u(0u), 16u);
  return sum + (even + odd);
}`,
  },
  int8: { element: 'u32', code: `fn valuesOf(word: u32) -> vec4f { return ${signedBytes('word')}; }` },
  f32: { element: 'vec4f', code: 'fn valuesOf(values: vec4f) -> vec4f { return values; }' },
  f16: {
    element: 'vec2u',
    code: `
fn valuesOf(halves: vec2u) -> vec4f {
  let high = halves.xxyy << vec4u(16u, 0u, 16u, 0u);
  let size = bitcast<vec4f>(((high >> vec4u(3u)) & vec4u(0x0fffe000u)) + 0x38000000u);
  // A half with the lowest exponent has no leading 1, which the second operand takes off again.
  let exact = min(size, fma(size, vec4f(2.0), vec4f(${-(2 ** -14)})));
  return bitcast<vec4f>(bitcast<vec4u>(exact) | (high & vec4u(0x80000000u)));
}`,
  },
} as const;

/** input x weightᵀ, in a plain count of workgroups. `aligned` is as for `cellFormOf`, and rules out picks. */
export const bandProductKernel = template((form: BandForm, aligned: boolean, activation: Activation | undefined) => {
  const { format, height, rounded, paired } = form;
  /** The columns whose sums are in registers together. */
  const width = height === 1 ? 4 : 2;
  const span = STRIP_COLUMNS / width;
  const { element, code } = STEPS[rounded ? 'rounded' : format];
  const { buffers, uniforms, functions } = packedEpilogue(aligned ? 'aligned' : 'unaligned', format, activation);
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const eachSum = (code: (sum: string, row: number, column: number) => string) =>
    unroll(height, (row) => eachColumn((column) => code(`sum${row}_${column}`, row, column)));
  const partOf = (row: number, column: number) => `parts[${row}][part + ${column * span}u]`;
  // Paired, a step's two vectors are added to two sums at once. Otherwise they follow each other, to spare registers.
  const [turns, sides] = paired ? [1, 2] : [2, 1];
  const eachSide = (code: (side: number) => string) => unroll(sides, code, ' ');
  const addStep = (turn: number) => `{
            ${eachColumn((c) => eachSide((side) => `let w${c}_${side} = valuesOf(weight[2u * (line${c} + run * RUN + at) + ${turn + side}u]);`))}
            ${unroll(
              height,
              (row) => `
            ${eachSide((side) => `let x${row}_${side} = input[start + 1u + at][${2 * row + turn + side}];`)}
            ${eachColumn((c) => eachSide((side) => `sum${row}_${c}_${side} = addTerms(sum${row}_${c}_${side}, w${c}_${side}, x${row}_${side});`))}`,
            )}
          }`;
  const total = (sum: string) => `vec4f(${unroll(sides, (side) => `${sum}_${side}`, ' + ')})`;
  const roundedSums = `
        ${eachSum((_, row, c) => `${partOf(row, c)} = vec4f();`)}
        for (var run = 0u; run < runsPerRow(); run++) {
          let start = runStart(band, run);
          ${eachSum((sum) => eachSide((side) => `var ${sum}_${side} = vec4i();`))}
          for (var at = 0u; at < min(RUN, params.steps - run * RUN); at++) {
            ${unroll(turns, addStep)}
          }
          ${eachSum((sum, row, c) => `${partOf(row, c)} = fma(${total(sum)}, bitcast<vec4f>(input[start][${2 * row}]), ${partOf(row, c)});`)}
        }`;
  const exactSums = `
        ${eachSum((sum) => `var ${sum} = vec4f();`)}
        ${unroll(height, (row) => `let start${row} = min(band * ${height}u + ${row}u, params.rows - 1u) * params.steps;`)}
        for (var at = 0u; at < params.steps; at++) {
          ${eachColumn((c) => `let w${c} = valuesOf(weight[line${c} + at]);`)}
          ${unroll(height, (row) => `let x${row} = input[start${row} + at];`)}
          ${eachSum((sum, row, c) => `${sum} = fma(w${c}, x${row}, ${sum});`)}
        }
        ${eachSum((sum, row, c) => `${partOf(row, c)} = ${sum};`)}`;
  return {
    name: 'bandProduct',
    paired,
    buffers: {
      ...buffers,
      input: rounded ? `read array<vec4u,${2 * height}>` : 'read vec4f',
      weight: `read ${element}`,
    },
    uniforms: { ...uniforms, steps: 'u32', groupBands: 'u32' },
    code: `${cellAlias('aligned')}${functions}${rounded ? RUNS : ''}
${code}${TOTALS}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let strips = (params.columns + ${STRIP_COLUMNS - 1}u) / ${STRIP_COLUMNS}u;
  let firstBand = flatGroup(group, groups) / strips * params.groupBands;
  // The columns are cut into ${width} stretches, and a strip is a span of each. So the weight is read in a few unbroken
  // runs, strip after strip, which a CPU fetches ahead.
  let stretch = strips * ${span}u;
  let firstColumn = flatGroup(group, groups) % strips * ${span}u;
  let endBand = min(firstBand + params.groupBands, (params.rows + ${height - 1}u) / ${height}u);
  var parts: array<array<vec4f, ${STRIP_COLUMNS}>, ${height}>;
  for (var band = firstBand; band < endBand; band++) {
    for (var part = 0u; part < ${span}u; part++) {
      ${eachColumn((c) => `let line${c} = weightRow(firstColumn + part + ${c}u * stretch) * params.steps;`)}${rounded ? roundedSums : exactSums}
    }
    for (var at = 0u; at < ${STRIP_COLUMNS}u; at += 4u) {
      let column = firstColumn + at / ${span}u * stretch + at % ${span}u;
      if (column >= params.columns) { break; }
      let columnScales = scaleOf(column);
      let columnBiases = biasOf(column);
      for (var row = 0u; row < min(${height}u, params.rows - band * ${height}u); row++) {
        let sums = totals(${unroll(4, (column) => `parts[row][at + ${column}u]`, ', ')});
        finish(band * ${height}u + row, column, fma(sums, columnScales, columnBiases));
      }
    }
  }
}`,
  } satisfies Kernel;
});
