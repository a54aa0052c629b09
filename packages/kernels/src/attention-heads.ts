// Attention on a GPU for rows that share no keys, as in decoding. A workgroup has one head of one row. A cluster of
// lanes reads a key or a value as neighbouring cells, and keeps its own online softmax; the clusters merge at the end.
// attention.ts describes the buffers.

import { ATTENTION_PLACES, ATTENTION_SIZES, type AttentionForm, memoryAccess } from './attention.ts';
import { optional, template, unroll } from './kernel.ts';
import { laneReduction } from './lanes.ts';
import { type Norm, normedInput } from './normed-input.ts';
import { type Format, unpackFunction } from './packed.ts';
import { clusterProduct } from './packed-hardware.ts';
import { byGroup } from './spread.ts';

/** Eight cells are a cache line. */
const CLUSTER = 8;

/** WGSL for `attend`, which writes the head to `output` and returns its `logSumExp`. It needs `queryCell` and `positionBias`. */
function attendFunction({ capabilities, headSize, biased }: AttentionForm, cached: boolean): string {
  const eachCell = (code: (own: number) => string, separator = ' ') =>
    unroll(Math.ceil(headSize / 4 / CLUSTER), code, separator);
  const eachKey = (code: (key: number) => string, separator = ' ') => unroll(4, code, separator);
  const product = (key: number) =>
    eachCell((own) => `dot(q${own}, memoryAt(keyAt(row${key}, head) * CELLS + cell${own}))`, ' + ');
  const biases = eachKey((key) => `positionBias(biasAt(span.z, positions[${key}], head))`, ', ');
  return `${ATTENTION_PLACES}${laneReduction(capabilities, 'clusterSum', 'vec4f', 'a + b', CLUSTER)}
const CELLS = ${headSize / 4}u;
const CLUSTER = ${CLUSTER}u;
const CLUSTERS = LANES / CLUSTER;
var<workgroup> shares: array<vec4f, LANES>;

fn attend(row: u32, head: u32, span: vec4u) -> f32 {
  // Past the head's end the last cell is repeated, and meets a query of zeros.
  ${eachCell(
    (own) => `
  let wanted${own} = lane % CLUSTER + ${own * CLUSTER}u;
  let cell${own} = min(wanted${own}, CELLS - 1u);
  let q${own} = select(vec4f(), queryCell(row, head, cell${own}), wanted${own} < CELLS);
  var sum${own} = vec4f();`,
  )}
  var runningMax = -1e38;
  var denominator = 0.0;
  for (var first = 0u; first < span.y; first += 4u * CLUSTERS) {
    // Past the end the last key is repeated, and gets no weight.
    let wanted = first + lane / CLUSTER + vec4u(0u, 1u, 2u, 3u) * CLUSTERS;
    let positions = min(wanted, vec4u(span.y - 1u));
    ${eachKey((key) => `let row${key} = ${cached ? `paths[span.x + positions[${key}]]` : `span.x + positions[${key}]`};`)}
    let scores = clusterSum(vec4f(${eachKey(product, ', ')})) * params.scale${biased ? ` + vec4f(${biases})` : ''};
    let raised = max(runningMax, largest(scores));
    let rescale = exp(max(runningMax - raised, -100.0));
    let weights = select(vec4f(), exp(max(scores - raised, vec4f(-100.0))), wanted == positions);
    runningMax = raised;
    denominator = denominator * rescale + total(weights);
    ${eachCell(
      (own) => `
    sum${own} *= rescale;
    ${eachKey((key) => `sum${own} = fma(vec4f(weights[${key}]), memoryAt(valueAt(row${key}, head) * CELLS + cell${own}), sum${own});`)}`,
    )}
  }

  let highest = laneMax(runningMax);
  let rescale = exp(max(runningMax - highest, -100.0));
  let whole = laneSum(denominator * rescale) / f32(CLUSTER);
  ${eachCell(
    (own) => `
  ${own > 0 ? 'workgroupBarrier();' : ''}
  shares[lane] = sum${own} * rescale;
  workgroupBarrier();
  if (lane < CLUSTER && wanted${own} < CELLS) {
    var sum = vec4f();
    for (var other = lane; other < LANES; other += CLUSTER) { sum += shares[other]; }
    output[(row * params.heads + head) * CELLS + cell${own}] = sum / whole;
  }`,
  )}
  return highest + log(whole);
}`;
}

/** An item is one head of one row, from `firstRow` on. */
export const headAttentionKernel = template((form: AttentionForm, cached: boolean) => {
  const memory = memoryAccess(form.capabilities, cached);
  return byGroup(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'headAttention',
      buffers: {
        query: 'read vec4f',
        memory: `read ${memory.element}`,
        spans: 'read vec4u',
        ...optional(form.biased, { bias: 'read f32' }),
        ...optional(cached, { paths: 'read u32' }),
        output: 'write vec4f',
        logSumExp: 'write f32',
      },
      uniforms: { ...ATTENTION_SIZES, firstRow: 'u32' },
      declarations: `${memory.load}${attendFunction(form, cached)}
fn queryCell(row: u32, head: u32, cell: u32) -> vec4f { return query[queryAt(row, head) * CELLS + cell]; }
${form.biased ? 'fn positionBias(at: u32) -> f32 { return bias[at]; }' : ''}`,
      body: `
  let row = params.firstRow + item / params.heads;
  let head = item % params.heads;
  let result = attend(row, head, spans[row]);
  if (lane == 0u) { logSumExp[row * params.heads + head] = result; }`,
    },
  );
});

/**
 * `self` adds the row's key and value to `memory`, at the end of its path. `cross` has only a query, and `keptCross`
 * also puts that in `queries`, at the slot that ends the row's span.
 */
export type ProjectedKind = 'self' | 'cross' | 'keptCross';

/**
 * A norm, the projection of one head, the store to the cache and attention, in one dispatch. An item is one head of
 * one row. `vectors` has the norm's gain and bias, the weight's scales and bias, and then the bias by position.
 */
export const projectedAttentionKernel = template(
  (form: AttentionForm, kind: ProjectedKind, format: Format, norm?: Norm) => {
    const { capabilities } = form;
    const cached = kind === 'self';
    const memory = memoryAccess(capabilities, cached);
    const input = normedInput(capabilities, 1, norm);
    const store = {
      self: `if (at >= CELLS) {
        memory[paths[span.x + span.y - 1u] * 2u * inner + column - inner] = ${memory.stored('value')};
      }`,
      cross: '',
      keptCross: 'queries[span.w * inner + column] = value;',
    }[kind];
    return byGroup(
      { capabilities, cellSize: 4 },
      {
        name: 'projectedAttention',
        buffers: {
          ...input.buffers,
          vectors: 'read vec4f',
          weight: 'read vec4u',
          memory: `${cached ? 'write' : 'read'} ${memory.element}`,
          spans: 'read vec4u',
          ...optional(cached, { paths: 'read u32' }),
          ...optional(kind === 'keptCross', { queries: 'write vec4f' }),
          output: 'write vec4f',
        },
        uniforms: { ...ATTENTION_SIZES, ...input.uniforms },
        declarations: `${memory.load}${attendFunction(form, cached)}${input.functions}
${unpackFunction(format)}
const PARTS = ${cached ? 3 : 1}u;
var<workgroup> projected: array<vec4f, CELLS>;
fn queryCell(row: u32, head: u32, cell: u32) -> vec4f { return projected[cell]; }
fn positionBias(at: u32) -> f32 { return vectors[2u * (params.cells + PARTS * params.heads * CELLS) + at / 4u][at % 4u]; }`,
        body: `
  let row = item / params.heads;
  let head = item % params.heads;
  let span = spans[row];
  let inner = params.heads * CELLS;
  openRows(row, 1u);
  if (head == 0u) { saveRows(row, 1u); }
  // A cluster makes one cell of the head's query, key or value.
  for (var first = 0u; first < PARTS * CELLS; first += CLUSTERS) {
    let at = first + lane / CLUSTER;
    let column = min(at / CELLS, PARTS - 1u) * inner + head * CELLS + at % CELLS;
    ${clusterProduct({ rows: 1, width: 4, lanes: CLUSTER }, format, (within) => `4u * column + ${within}u`)}
    if (lane % CLUSTER == 0u && at < PARTS * CELLS) {
      let scaleAt = 2u * params.cells + column;
      let value = sums0${format === 'int8' ? ' * vectors[scaleAt]' : ''} + vectors[scaleAt + PARTS * inner];
      if (at < CELLS) { projected[at] = value; }
      ${store}
    }
  }
  ${cached ? 'storageBarrier();' : ''}
  workgroupBarrier();
  _ = attend(row, head, span);`,
      },
    );
  },
);
