// Scaled dot-product attention. An item is one head of one row; it keeps the head in registers and meets the other
// side's rows one by one, so no matrix of scores is stored and no row is padded.
//
// A row of `query` begins with its heads. A row of `memory` ends with its heads' keys and then their values.
// `spans` holds (first, count, position) for each row: the rows that it meets, and its own place in its sequence.

import { type Capabilities, optional, template, unroll } from './kernel.ts';
import { byItem } from './spread.ts';

export interface AttentionForm {
  readonly capabilities: Capabilities;
  /** A multiple of 4. */
  readonly headSize: number;
  /** Adds bias[key's position - query's position + reach, head], with the distance cut off at `reach`. */
  readonly biased: boolean;
}

/** The two strides count heads. */
export const ATTENTION_SIZES = {
  heads: 'u32',
  queryStride: 'u32',
  memoryStride: 'u32',
  reach: 'i32',
  scale: 'f32',
} as const;

/** Where a head starts, counted in heads, and where its bias is. */
export const ATTENTION_PLACES = `
fn queryAt(row: u32, head: u32) -> u32 { return row * params.queryStride + head; }
fn valueAt(row: u32, head: u32) -> u32 { return (row + 1u) * params.memoryStride - params.heads + head; }
fn keyAt(row: u32, head: u32) -> u32 { return valueAt(row, head) - params.heads; }
fn biasAt(queryPosition: u32, keyPosition: u32, head: u32) -> u32 {
  let distance = clamp(i32(keyPosition) - i32(queryPosition), -params.reach, params.reach);
  return u32(distance + params.reach) * params.heads + head;
}`;

/** WGSL for a head that is held in the variables `name0`, `name1` and so on. A buffer's elements are whole heads. */
function headCode({ headSize, biased }: AttentionForm) {
  const cells = headSize / 4;
  const each = (line: (cell: number) => string) => unroll(cells, line, ' ');
  const [read, write] = [`read array<vec4f,${cells}>`, `write array<vec4f,${cells}>`] as const;
  /** Every fourth cell from `first` on, so that four chains of additions overlap. */
  const chain = (a: string, b: string, first: number): string =>
    first + 4 < cells ? `fma(${a}${first}, ${b}${first}, ${chain(a, b, first + 4)})` : `${a}${first} * ${b}${first}`;
  return {
    each,
    read,
    write,
    inputs: { query: read, memory: read, spans: 'read vec4u' } as const,
    load: (name: string, buffer: string, at: string) =>
      `let ${name}At = ${at}; let ${name} = &${buffer}[${name}At]; ${each((c) => `let ${name}${c} = (*${name})[${c}];`)}`,
    zero: (name: string) => each((c) => `var ${name}${c} = vec4f();`),
    dot: (a: string, b: string) => `total(${unroll(Math.min(4, cells), (first) => chain(a, b, first), ' + ')})`,
    declarations: `${ATTENTION_PLACES}
fn scoreOf(product: f32, at: u32) -> f32 { return product * params.scale${biased ? ' + bias[at]' : ''}; }`,
    opening: `
  let row = index / params.heads;
  let head = index - row * params.heads;
  let span = spans[row];`,
  };
}

/**
 * -> output [rows, heads * headSize], and in `logSumExp` [rows, heads] the logarithm of each softmax's denominator.
 * With `cached`, a span counts entries of `paths`, which are rows of `memory`.
 */
export const attentionKernel = template((form: AttentionForm, cached: boolean) => {
  const { each, write, inputs, load, zero, dot, declarations, opening } = headCode(form);
  return byItem(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'attention',
      buffers: {
        ...inputs,
        ...optional(form.biased, { bias: 'read f32' }),
        ...optional(cached, { paths: 'read u32' }),
        output: write,
        logSumExp: 'write f32',
      },
      uniforms: ATTENTION_SIZES,
      declarations,
      body: `${opening}
  ${load('q', 'query', 'queryAt(row, head)')}
  ${zero('sum')}
  var runningMax = -3e38;
  var denominator = 0.0;
  for (var position = 0u; position < span.y; position++) {
    let other = ${cached ? 'paths[span.x + position]' : 'span.x + position'};
    ${load('k', 'memory', 'keyAt(other, head)')}
    let score = scoreOf(${dot('q', 'k')}, biasAt(span.z, position, head));
    if (score > runningMax) {
      let rescale = exp(max(runningMax - score, -100.0));
      runningMax = score;
      denominator *= rescale;
      ${each((c) => `sum${c} *= rescale;`)}
    }
    let weight = exp(vec4f(score - runningMax));
    denominator += weight.x;
    ${load('v', 'memory', 'valueAt(other, head)')}
    ${each((c) => `sum${c} = fma(weight, v${c}, sum${c});`)}
  }
  ${each((c) => `output[index][${c}] = sum${c} * (1.0 / denominator);`)}
  logSumExp[index] = runningMax + log(denominator);`,
    },
  );
});

/** statistics [rows, heads] gets each head's `logSumExp`, and `delta`: the product of its output and that output's gradient. */
export const attentionDeltaKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'attentionDelta',
      buffers: { output: 'read vec4f', gradient: 'read vec4f', logSumExp: 'read f32', statistics: 'write f32' },
      uniforms: { cells: 'u32' },
      body: `
  var sum = vec4f();
  for (var at = index * params.cells; at < (index + 1u) * params.cells; at++) { sum += output[at] * gradient[at]; }
  statistics[2u * index] = logSumExp[index];
  statistics[2u * index + 1u] = total(sum);`,
    },
  ),
);

/** The queries' gradient. Each row also adds its share of the bias's to its own zeroed row of `biasParts`. */
export const attentionQueryBackwardKernel = template((form: AttentionForm) => {
  const { each, read, write, inputs, load, zero, dot, declarations, opening } = headCode(form);
  return byItem(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'attentionQueryBackward',
      buffers: {
        ...inputs,
        ...optional(form.biased, { bias: 'read f32', biasParts: 'write f32' }),
        statistics: 'read f32',
        gradient: read,
        queryGradient: write,
      },
      uniforms: ATTENTION_SIZES,
      declarations,
      body: `${opening}
  ${load('q', 'query', 'queryAt(row, head)')}
  ${load('g', 'gradient', 'index')}
  ${zero('sum')}
  let logSumExp = statistics[2u * index];
  let delta = statistics[2u * index + 1u];
  for (var position = 0u; position < span.y; position++) {
    ${load('v', 'memory', 'valueAt(span.x + position, head)')}
    let surplus = ${dot('g', 'v')} - delta;
    ${load('k', 'memory', 'keyAt(span.x + position, head)')}
    let at = biasAt(span.z, position, head);
    let slope = exp(scoreOf(${dot('q', 'k')}, at) - logSumExp) * surplus;
    ${each((c) => `sum${c} = fma(vec4f(slope), k${c}, sum${c});`)}
    ${form.biased ? 'biasParts[row * u32(2 * params.reach + 1) * params.heads + at] += slope;' : ''}
  }
  ${each((c) => `queryGradient[qAt][${c}] = sum${c} * params.scale;`)}`,
    },
  );
});

/** The keys' and values' gradient. Here `spans` are the memory's, and end with the position of their first query. */
export const attentionMemoryBackwardKernel = template((form: AttentionForm) => {
  const { each, read, write, inputs, load, zero, dot, declarations, opening } = headCode(form);
  return byItem(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'attentionMemoryBackward',
      buffers: {
        ...inputs,
        ...optional(form.biased, { bias: 'read f32' }),
        statistics: 'read f32',
        gradient: read,
        memoryGradient: write,
      },
      uniforms: ATTENTION_SIZES,
      declarations,
      body: `${opening}
  ${load('k', 'memory', 'keyAt(row, head)')}
  ${load('v', 'memory', 'valueAt(row, head)')}
  ${zero('keySum')}
  ${zero('valueSum')}
  for (var met = 0u; met < span.y; met++) {
    let item = (span.x + met) * params.heads + head;
    ${load('q', 'query', 'queryAt(span.x + met, head)')}
    let weight = exp(scoreOf(${dot('q', 'k')}, biasAt(span.w + met, span.z, head)) - statistics[2u * item]);
    ${load('g', 'gradient', 'item')}
    let slope = weight * (${dot('g', 'v')} - statistics[2u * item + 1u]);
    ${each((c) => `keySum${c} = fma(vec4f(slope), q${c}, keySum${c}); valueSum${c} = fma(vec4f(weight), g${c}, valueSum${c});`)}
  }
  ${each((c) => `memoryGradient[kAt][${c}] = keySum${c} * params.scale;`)}
  ${each((c) => `memoryGradient[vAt][${c}] = valueSum${c};`)}`,
    },
  );
});

/** Sets cache[slots[row]] to the last `cells` cells of input[row]. An item is one cell. */
export const cacheStoreKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'cacheStore',
      buffers: { input: 'read vec4f', slots: 'read u32', cache: 'write vec4f' },
      uniforms: { cells: 'u32', inputCells: 'u32' },
      body: `
  let row = index / params.cells;
  let cell = index - row * params.cells;
  cache[slots[row] * params.cells + cell] = input[(row + 1u) * params.inputCells - params.cells + cell];`,
    },
  ),
);

/**
 * A row's path is the cache slots of its tokens. Each new path is its parent's, with the row's own slot at the row's
 * position, so reordering a beam moves no keys or values. An item is one entry of `paths` [rows, stride].
 */
export const extendPathsKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'extendPaths',
      buffers: { earlier: 'read u32', parents: 'read u32', slots: 'read u32', spans: 'read vec4u', paths: 'write u32' },
      uniforms: { stride: 'u32' },
      body: `
  let row = index / params.stride;
  let position = index - row * params.stride;
  paths[index] = select(earlier[parents[row] * params.stride + position], slots[row], position == spans[row].z);`,
    },
  ),
);
