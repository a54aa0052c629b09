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
  /** The vectors that a step of the loop takes from each row. Two are added to two sums, which V8 pairs. */
  readonly sides: 1 | 2;
}

/** In vectors. */
const RUN = 32;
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
  // V8 cannot pair the unpacking of halves.
  const form: BandForm = { format, rounded, height, sides: pairedVectors && format !== 'f16' ? 2 : 1 };
  const bands = Math.ceil(rows / form.height);
  /** Those of a row of the input, not counting scales. */
  const steps = depth / (rounded ? 8 : 4) / form.sides;
  const runs = Math.ceil((steps * form.sides) / RUN);
  const groupBands = Math.ceil(bands / Math.ceil(((rounded ? 2 : 4) * rows * depth) / GROUP_BYTES));
  return {
    form,
    steps,
    groupBands,
    groups: (columns: number) => Math.ceil(bands / groupBands) * Math.ceil(columns / STRIP_COLUMNS),
    rounding: { items: bands * form.height * runs, words: 4 * form.sides * bands * form.height * (steps + runs) },
  };
}

/** Rounded input is stored band by band and run by run: each row's scales in the room of one step, then the steps. */
const runsOf = (sides: number) => `
const RUN = ${RUN / sides}u;
fn runsPerRow() -> u32 { return (params.steps + RUN - 1u) / RUN; }
fn runStart(band: u32, run: u32) -> u32 { return band * (params.steps + runsPerRow()) + run * (RUN + 1u); }`;

/** input [rows, depth] -> rounded. An item is one run of one row. */
export const roundInputKernel = template((capabilities: Capabilities, form: BandForm) => {
  const { height, sides } = form;
  const eachStep = (code: string) => `
  for (var at = 0u; at < ${sides}u * steps; at++) {
    let x = input[${sides}u * first + at];
    let even = vec4f(x[0].xz, x[1].xz);
    let odd = vec4f(x[0].yw, x[1].yw);
    ${code}
  }`;
  return byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'roundInput',
      buffers: { input: 'read array<vec4f,2>', rounded: `write array<vec4u,${sides * height}>` },
      uniforms: { rows: 'u32', steps: 'u32' },
      declarations: `${runsOf(sides)}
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
  let place = ${sides}u * (row % ${height}u);
  rounded[start][place] = bitcast<vec4u>(most / 32767.0);
  let scale = 32767.0 / most;${eachStep(`rounded[start + 1u + at / ${sides}u][place + at % ${sides}u] = (level(even * scale) & vec4u(0xffffu)) | (level(odd * scale) << vec4u(16u));`)}`,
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
  int8Pairs: {
    element: 'vec2u',
    code: unroll(
      2,
      (side) =>
        `fn valuesOf${side}(words: vec2u) -> vec4f { return ${signedBytes(`words.${'xy'[side]!.repeat(4)}`)}; }`,
    ),
  },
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
  const { format, height, rounded, sides } = form;
  const paired = sides === 2;
  /** The columns whose sums are in registers together. */
  const width = height === 1 ? 4 : 2;
  const span = STRIP_COLUMNS / width;
  const kind = rounded ? 'rounded' : paired && format === 'int8' ? 'int8Pairs' : format;
  const { element, code } = STEPS[kind];
  const { buffers, uniforms, functions } = packedEpilogue(aligned ? 'aligned' : 'unaligned', format, activation);
  const eachColumn = (code: (column: number) => string) => unroll(width, code, ' ');
  const eachSum = (code: (sum: string, row: number, column: number) => string) =>
    unroll(height, (row) => eachColumn((column) => code(`sum${row}_${column}`, row, column)));
  const eachSide = (code: (side: number) => string) => unroll(sides, code, ' ');
  const partsOf = (row: number, column: number) => `parts[${row}][part + ${column * span}u]`;
  const loadColumn = (c: number, step: string) =>
    kind === 'int8Pairs'
      ? `let words${c} = weight[line${c} + ${step}]; ${eachSide((side) => `let w${c}_${side} = valuesOf${side}(words${c});`)}`
      : eachSide((side) => `let w${c}_${side} = valuesOf(weight[${sides}u * (line${c} + ${step}) + ${side}u]);`);
  const addStep = (
    step: string,
    inputOf: (row: number, side: number) => string,
    add: (sum: string, factors: string) => string,
  ) =>
    eachColumn((c) => loadColumn(c, step)) +
    unroll(height, (row) => {
      const addTo = (c: number, side: number) =>
        `sum${row}_${c}_${side} = ${add(`sum${row}_${c}_${side}`, `w${c}_${side}, x${row}_${side}`)};`;
      return (
        eachSide((side) => `let x${row}_${side} = ${inputOf(row, side)};`) +
        eachColumn((c) => eachSide((side) => addTo(c, side)))
      );
    });
  const scaled = (sum: string, row: number, part: string) =>
    `${part} = fma(vec4f(${unroll(sides, (side) => `${sum}_${side}`, ' + ')}), bitcast<vec4f>(input[start][${sides * row}]), ${part});`;
  const roundedSums = `
        ${eachSum((_, row, c) => `${partsOf(row, c)}[0] = vec4f();`)}
        for (var run = 0u; run < runsPerRow(); run++) {
          let start = runStart(band, run);
          ${eachSum((sum) => eachSide((side) => `var ${sum}_${side} = vec4i();`))}
          for (var at = 0u; at < min(RUN, params.steps - run * RUN); at++) {
            ${addStep(
              'run * RUN + at',
              (row, side) => `input[start + 1u + at][${sides * row + side}]`,
              (sum, factors) => `addTerms(${sum}, ${factors})`,
            )}
          }
          ${eachSum((sum, row, c) => scaled(sum, row, `${partsOf(row, c)}[0]`))}
        }`;
  // V8 pairs sums of floats only if they are stored side by side.
  const exactSums = `
        ${eachSum((sum) => eachSide((side) => `var ${sum}_${side} = vec4f();`))}
        ${unroll(height, (row) => `let start${row} = min(band * ${height}u + ${row}u, params.rows - 1u) * params.steps;`)}
        for (var at = 0u; at < params.steps; at++) {
          ${addStep(
            'at',
            (row, side) => `input[${sides}u * (start${row} + at) + ${side}u]`,
            (sum, factors) => `fma(${factors}, ${sum})`,
          )}
        }
        ${eachSum((sum, row, c) => `${partsOf(row, c)} = array(${unroll(sides, (side) => `${sum}_${side}`, ', ')});`)}`;
  return {
    name: 'bandProduct',
    paired,
    buffers: {
      ...buffers,
      input: rounded ? `read array<vec4u,${sides * height}>` : 'read vec4f',
      weight: `read ${element}`,
    },
    uniforms: { ...uniforms, steps: 'u32', groupBands: 'u32' },
    code: `${cellAlias('aligned')}${functions}${rounded ? runsOf(sides) : ''}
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
  var parts: array<array<array<vec4f, ${rounded ? 1 : sides}>, ${STRIP_COLUMNS}>, ${height}>;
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
        let sums = totals(${unroll(4, (column) => unroll(rounded ? 1 : sides, (side) => `parts[row][at + ${column}u][${side}]`, ' + '), ', ')});
        finish(band * ${height}u + row, column, fma(sums, columnScales, columnBiases));
      }
    }
  }
}`,
  } satisfies Kernel;
});
