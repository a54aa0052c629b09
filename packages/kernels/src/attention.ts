// Scaled dot-product attention: what its kernels share, the stores to a decoder's cache, and a CPU's backward pass.
// No kernel stores a matrix of scores or pads a row.
//
// A row of `query` begins with its heads. A row of `memory` ends with its heads' keys and then their values.
// `spans` holds (first, count, position) for each row: the rows that it meets, and its own place in its sequence.
// A forward pass gives `output` [rows, heads * headSize], and in `logSumExp` [rows, heads] the logarithm of each
// softmax's denominator. With `cached`, a span counts entries of `paths`, which are rows of `memory`.

import type { Capabilities } from './capabilities.ts';
import { optional, template, unroll } from './kernel.ts';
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

/** How `memory` holds a cell, WGSL for `memoryAt`, and WGSL that makes an element of a cell. */
export function memoryAccess({ halfCache }: Capabilities, cached: boolean) {
  const half = halfCache && cached;
  const pair = (two: string) => `pack2x16float(clamp(${two}, vec2f(-65504.0), vec2f(65504.0)))`;
  return {
    element: half ? ('vec2u' as const) : ('vec4f' as const),
    load: `
fn memoryAt(at: u32) -> vec4f {
  let held = memory[at];
  return ${half ? 'vec4f(unpack2x16float(held.x), unpack2x16float(held.y))' : 'held'};
}`,
    stored: (cell: string) => (half ? `vec2u(${pair(`${cell}.xy`)}, ${pair(`${cell}.zw`)})` : cell),
  };
}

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

/** The queries' gradient. An item is one head of one row. Each row also adds its share of the bias's to its own zeroed row of `biasParts`. */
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
export const cacheStoreKernel = template((capabilities: Capabilities, keysAndValues: boolean) => {
  const { element, stored } = memoryAccess(capabilities, keysAndValues);
  return byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'cacheStore',
      buffers: { input: 'read vec4f', slots: 'read u32', cache: `write ${element}` },
      uniforms: { cells: 'u32', inputCells: 'u32' },
      body: `
  let row = index / params.cells;
  let cell = index - row * params.cells;
  let value = input[(row + 1u) * params.inputCells - params.cells + cell];
  cache[slots[row] * params.cells + cell] = ${stored('value')};`,
    },
  );
});

/**
 * What a decoder's layers need to know of a search's rows, `turn` steps after `plan` was made. That has four words for
 * each row, (source's first row, its length, position, 1 + row of `prefixes` or 0), and then each turn's slots.
 *
 * A row's path is the cache slots of its tokens. Each new path is its parent's, with the row's own slot at the row's
 * position, so reordering a beam moves no keys or values. At a search's first such step, the parent is its prefix.
 * An item is one entry of `paths` [rows, stride].
 */
export const stepRowsKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 1 },
    {
      name: 'stepRows',
      buffers: {
        plan: 'read u32',
        prefixes: 'read u32',
        earlier: 'read u32',
        parents: 'read u32',
        paths: 'write u32',
        slots: 'write u32',
        spans: 'write vec4u',
        sourceSpans: 'write vec4u',
      },
      uniforms: { rows: 'u32', stride: 'u32', turn: 'u32' },
      body: `
  let row = index / params.stride;
  let entry = index - row * params.stride;
  let position = plan[4u * row + 2u] + params.turn;
  let prefix = plan[4u * row + 3u];
  if (entry == position) {
    let slot = plan[(4u + params.turn) * params.rows + row];
    paths[index] = slot;
    slots[row] = slot;
    spans[row] = vec4u(row * params.stride, position + 1u, position, slot);
    sourceSpans[row] = vec4u(plan[4u * row], plan[4u * row + 1u], 0u, slot);
  } else if (prefix != 0u && params.turn == 0u) {
    paths[index] = prefixes[(prefix - 1u) * params.stride + entry];
  } else {
    paths[index] = earlier[parents[row] * params.stride + entry];
  }`,
    },
  ),
);
