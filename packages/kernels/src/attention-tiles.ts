// Attention on a GPU for rows that share their keys, forward and backward. A workgroup has one head of a tile of rows.
// It stages the other side's rows a few at a time, so each is read once a tile and no matrix of scores is stored.
// A tile may hold several sequences. attention.ts describes the buffers.

import { ATTENTION_PLACES, ATTENTION_SIZES, type AttentionForm, memoryAccess } from './attention.ts';
import { type Kernel, optional, template, unroll } from './kernel.ts';
import { byGroup } from './spread.ts';

/** The least workgroup memory that WebGPU promises. */
const STAGED_BYTES = 16_384;
/** A tile's own rows, and the others that it stages at once, best first. */
const SHAPES = [16, 8, 4, 2, 1].flatMap((rows) => [rows, Math.ceil(rows / 2)].map((others) => ({ rows, others })));

interface Pass<Buffer extends string> {
  name: string;
  buffers: Kernel<Buffer>['buffers'];
  declarations: string;
  /** WGSL for a `cell` of each vector that is staged for an own `row`, and for the row at `index` of a span. */
  own: string[];
  other: [string, string];
  /** How many vectors of sums an own row has. */
  sums: number;
  before?: string;
  /** A `vec2f` for `row` and `index`, from `product0` and so on: each own vector times the other of that number. */
  pair: string;
  /** Adds the staged rows from `low` to `high` to the sums. */
  absorb(eachCell: EachCell): string;
  /** Writes the sums of one `cell`. */
  finish(own: number): string;
  after?: string;
}
type EachCell = (code: (own: number) => string) => string;

function tiled<Buffer extends string>({ capabilities, headSize, biased }: AttentionForm, pass: Pass<Buffer>) {
  const cells = headSize / 4;
  // An odd pitch puts the same cell of neighbouring rows in different banks.
  const pitch = cells | 1;
  const bytes = ({ rows, others }: (typeof SHAPES)[number]) =>
    16 * pitch * (pass.own.length * rows + 2 * others) + 8 * rows * (others + 1) + 64;
  const { rows, others } = SHAPES.find((shape) => bytes(shape) <= STAGED_BYTES) ?? SHAPES.at(-1)!;
  const rowLanes = capabilities.groupSize / rows;
  const eachCell: EachCell = (code) => unroll(Math.ceil(cells / rowLanes), code);
  const eachOwn = (code: (vector: number) => string) => unroll(pass.own.length, code, ' ');
  const eachPair = (code: (pair: number) => string) => unroll(Math.ceil(others / rowLanes), code);
  const kernel = byGroup(
    { capabilities, cellSize: 4 },
    {
      name: pass.name,
      buffers: { spans: 'read vec4u', ...optional(biased, { bias: 'read f32' }), ...pass.buffers },
      uniforms: { ...ATTENTION_SIZES, firstRow: 'u32', rows: 'u32' },
      declarations: `${ATTENTION_PLACES}${pass.declarations}
const CELLS = ${cells}u;
const PITCH = ${pitch}u;
const ROWS = ${rows}u;
const OTHERS = ${others}u;
const ROW_LANES = ${rowLanes}u;
const NONE = 0xffffffffu;
${eachOwn((vector) => `var<workgroup> own${vector}: array<vec4f, ROWS * PITCH>;`)}
var<workgroup> other0: array<vec4f, OTHERS * PITCH>;
var<workgroup> other1: array<vec4f, OTHERS * PITCH>;
var<workgroup> pairs: array<array<vec2f, OTHERS + 1u>, ROWS>;
fn scoreOf(product: f32, at: u32) -> f32 { return product * params.scale${biased ? ' + bias[at]' : ''}; }

// The next stretch of the other side, from \`done\` on, that any of the rows meets.
fn nextStretch(firstRow: u32, rows: u32, done: u32) -> vec2u {
  var stretch = vec2u(NONE, 0u);
  for (var row = firstRow; row < firstRow + rows; row++) {
    let start = max(spans[row].x, done);
    let end = spans[row].x + spans[row].y;
    if (start >= end) { continue; }
    if (end < stretch.x) {
      stretch = vec2u(start, end);
    } else if (start <= stretch.y) {
      stretch = vec2u(min(start, stretch.x), max(end, stretch.y));
    }
  }
  return stretch;
}`,
      body: `
  let head = item % params.heads;
  let firstRow = params.firstRow + item / params.heads * ROWS;
  let rows = min(ROWS, params.rows - firstRow);
  for (var at = lane; at < rows * CELLS; at += LANES) {
    let row = firstRow + at / CELLS;
    let cell = at % CELLS;
    ${eachOwn((vector) => `own${vector}[at / CELLS * PITCH + cell] = ${pass.own[vector]};`)}
  }
  let mine = lane / ROW_LANES;
  let within = lane % ROW_LANES;
  let row = firstRow + min(mine, rows - 1u);
  // Lanes past the last row meet nothing.
  let span = select(vec4u(), spans[row], mine < rows);
  ${eachCell((own) => `let cell${own} = min(within + ${own * rowLanes}u, CELLS - 1u); ${unroll(pass.sums, (sum) => `var sum${sum}_${own} = vec4f();`)}`)}
  ${pass.before ?? ''}

  for (var stretch = nextStretch(firstRow, rows, 0u); stretch.x != NONE; stretch = nextStretch(firstRow, rows, stretch.y)) {
    for (var start = stretch.x; start < stretch.y; start += OTHERS) {
      let end = min(start + OTHERS, stretch.y);
      workgroupBarrier();
      for (var at = lane; at < (end - start) * CELLS; at += LANES) {
        let index = start + at / CELLS;
        let cell = at % CELLS;
        ${unroll(2, (vector) => `other${vector}[at / CELLS * PITCH + cell] = ${pass.other[vector]};`)}
      }
      workgroupBarrier();
      let low = clamp(span.x, start, end) - start;
      let high = clamp(span.x + span.y, start, end) - start;
      if (low < high) {
        ${eachPair((pair) => `let met${pair} = min(within + ${pair * rowLanes}u, OTHERS - 1u); ${eachOwn((vector) => `var terms${vector}_${pair} = vec4f();`)}`)}
        for (var cell = 0u; cell < CELLS; cell++) {
          ${eachOwn((vector) => `let x${vector} = own${vector}[mine * PITCH + cell];`)}
          ${eachPair((pair) => eachOwn((vector) => `terms${vector}_${pair} = fma(x${vector}, other${vector}[met${pair} * PITCH + cell], terms${vector}_${pair});`))}
        }
        ${eachPair(
          (pair) => `
        if (within + ${pair * rowLanes}u >= low && within + ${pair * rowLanes}u < high) {
          let index = start + met${pair};
          ${eachOwn((vector) => `let product${vector} = total(terms${vector}_${pair});`)}
          ${pass.pair}
          pairs[mine][met${pair}] = pair;
        }`,
        )}
      }
      workgroupBarrier();
      ${pass.absorb(eachCell)}
    }
  }
  if (mine >= rows) { return; }
  ${eachCell((own) => `if (within + ${own * rowLanes}u < CELLS) { let cell = cell${own}; ${pass.finish(own)} }`)}
  ${pass.after ?? ''}`,
    },
  );
  /** An item is one head of `tileRows` rows, from `firstRow` on. */
  return { ...kernel, tileRows: rows };
}

const EACH_MET = 'for (var met = low; met < high; met++)';
const addStaged = (sum: number, own: number, factor: string, vector: number) =>
  `sum${sum}_${own} = fma(vec4f(${factor}), other${vector}[met * PITCH + cell${own}], sum${sum}_${own});`;

export const tiledAttentionKernel = template((form: AttentionForm, cached: boolean) => {
  const memory = memoryAccess(form.capabilities, cached);
  const met = cached ? 'paths[index]' : 'index';
  return tiled(form, {
    name: 'tiledAttention',
    buffers: {
      query: 'read vec4f',
      memory: `read ${memory.element}`,
      ...optional(cached, { paths: 'read u32' }),
      output: 'write vec4f',
      logSumExp: 'write f32',
    },
    declarations: memory.load,
    own: ['query[queryAt(row, head) * CELLS + cell]'],
    other: [`memoryAt(keyAt(${met}, head) * CELLS + cell)`, `memoryAt(valueAt(${met}, head) * CELLS + cell)`],
    sums: 1,
    before: 'var runningMax = -1e38; var denominator = 0.0;',
    pair: 'let pair = vec2f(scoreOf(product0, biasAt(span.z, index - span.x, head)), 0.0);',
    absorb: (eachCell) => `
      var raised = runningMax;
      ${EACH_MET} { raised = max(raised, pairs[mine][met].x); }
      let rescale = exp(max(runningMax - raised, -100.0));
      runningMax = raised;
      denominator *= rescale;
      ${eachCell((own) => `sum0_${own} *= rescale;`)}
      ${EACH_MET} {
        let weight = exp(max(pairs[mine][met].x - raised, -100.0));
        denominator += weight;
        ${eachCell((own) => addStaged(0, own, 'weight', 1))}
      }`,
    finish: (own) => `output[(row * params.heads + head) * CELLS + cell] = sum0_${own} / denominator;`,
    after: 'if (within == 0u) { logSumExp[row * params.heads + head] = runningMax + log(denominator); }',
  });
});

const BACKWARD = { query: 'read vec4f', memory: 'read vec4f', statistics: 'read f32', gradient: 'read vec4f' } as const;
const ofQuery = (row: string): [string, string] => [
  `query[queryAt(${row}, head) * CELLS + cell]`,
  `gradient[(${row} * params.heads + head) * CELLS + cell]`,
];
const ofMemory = (row: string): [string, string] => [
  `memory[keyAt(${row}, head) * CELLS + cell]`,
  `memory[valueAt(${row}, head) * CELLS + cell]`,
];
const SLOPE_AND_WEIGHT = `
// The gradient of a pair's score, and its weight. \`at\` is the query's place in \`statistics\`.
fn slopeAndWeight(score: f32, byWeight: f32, at: u32) -> vec2f {
  let weight = exp(max(score - statistics[2u * at], -100.0));
  return vec2f(weight * (byWeight - statistics[2u * at + 1u]), weight);
}`;

/** As `attentionQueryBackwardKernel`. */
export const tiledQueryBackwardKernel = template((form: AttentionForm) =>
  tiled(form, {
    name: 'tiledQueryBackward',
    buffers: { ...BACKWARD, ...optional(form.biased, { biasParts: 'write f32' }), queryGradient: 'write vec4f' },
    declarations: SLOPE_AND_WEIGHT,
    own: ofQuery('row'),
    other: ofMemory('index'),
    sums: 1,
    pair: `let score = scoreOf(product0, biasAt(span.z, index - span.x, head));
          let pair = slopeAndWeight(score, product1, row * params.heads + head);`,
    absorb: (eachCell) => `
      ${EACH_MET} {
        let slope = pairs[mine][met].x;
        ${eachCell((own) => addStaged(0, own, 'slope', 0))}
        ${form.biased ? 'if (within == 0u) { biasParts[row * u32(2 * params.reach + 1) * params.heads + biasAt(span.z, start + met - span.x, head)] += slope; }' : ''}
      }`,
    finish: (own) => `queryGradient[queryAt(row, head) * CELLS + cell] = sum0_${own} * params.scale;`,
  }),
);

/** As `attentionMemoryBackwardKernel`. */
export const tiledMemoryBackwardKernel = template((form: AttentionForm) =>
  tiled(form, {
    name: 'tiledMemoryBackward',
    buffers: { ...BACKWARD, memoryGradient: 'write vec4f' },
    declarations: SLOPE_AND_WEIGHT,
    own: ofMemory('row'),
    other: ofQuery('index'),
    sums: 2,
    pair: `let score = scoreOf(product0, biasAt(span.w + index - span.x, span.z, head));
          let pair = slopeAndWeight(score, product1, index * params.heads + head);`,
    absorb: (eachCell) => `
      ${EACH_MET} {
        let pair = pairs[mine][met];
        ${eachCell((own) => addStaged(0, own, 'pair.x', 0) + addStaged(1, own, 'pair.y', 1))}
      }`,
    finish: (own) => `
    memoryGradient[keyAt(row, head) * CELLS + cell] = sum0_${own} * params.scale;
    memoryGradient[valueAt(row, head) * CELLS + cell] = sum1_${own};`,
  }),
);
