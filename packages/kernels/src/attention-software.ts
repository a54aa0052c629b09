// Attention's forward pass for a CPU. An item is a row with all its heads, and meets the keys four at a time, so that
// it reads whole rows of the memory in order and makes four exponentials at once. attention.ts describes the buffers.

import { ATTENTION_PLACES, ATTENTION_SIZES, type AttentionForm } from './attention.ts';
import { optional, template, unroll } from './kernel.ts';
import { byItem, TOTALS } from './spread.ts';

export const rowAttentionKernel = template((form: AttentionForm, heads: number, cached: boolean) => {
  const eachKey = (code: (key: number) => string, separator?: string) => unroll(4, code, separator);
  const biases = eachKey((key) => `bias[biasAt(span.z, positions[${key}], head)]`, ', ');
  return byItem(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'rowAttention',
      heavy: true,
      buffers: {
        query: 'read vec4f',
        memory: 'read vec4f',
        spans: 'read vec4u',
        ...optional(form.biased, { bias: 'read f32' }),
        ...optional(cached, { paths: 'read u32' }),
        output: 'write vec4f',
        logSumExp: 'write f32',
      },
      uniforms: ATTENTION_SIZES,
      declarations: `${ATTENTION_PLACES}${TOTALS}
const HEADS = ${heads}u;
const CELLS = ${form.headSize / 4}u;`,
      body: `
  let span = spans[index];
  let start = index * HEADS * CELLS;
  var runningMax: array<f32, HEADS>;
  var rescales: array<f32, HEADS>;
  var weights: array<vec4f, HEADS>;
  var denominator: array<vec4f, HEADS>;
  for (var head = 0u; head < HEADS; head++) { runningMax[head] = -1e38; }
  for (var cell = 0u; cell < HEADS * CELLS; cell++) { output[start + cell] = vec4f(); }

  for (var first = 0u; first < span.y; first += 4u) {
    // Past the end the last key is repeated, and gets no weight.
    let wanted = first + vec4u(0u, 1u, 2u, 3u);
    let positions = min(wanted, vec4u(span.y - 1u));
    ${eachKey((key) => `let row${key} = ${cached ? `paths[span.x + positions[${key}]]` : `span.x + positions[${key}]`};`)}
    for (var head = 0u; head < HEADS; head++) {
      ${eachKey((key) => `var product${key} = vec4f();`, ' ')}
      for (var cell = 0u; cell < CELLS; cell++) {
        let q = query[queryAt(index, head) * CELLS + cell];
        ${eachKey((key) => `product${key} = fma(q, memory[keyAt(row${key}, head) * CELLS + cell], product${key});`)}
      }
      weights[head] = totals(${eachKey((key) => `product${key}`, ', ')}) * params.scale${form.biased ? ` + vec4f(${biases})` : ''};
    }
    for (var head = 0u; head < HEADS; head++) {
      let raised = max(runningMax[head], largest(weights[head]));
      let rescale = exp(max(vec4f(runningMax[head] - raised), vec4f(-100.0)));
      weights[head] = select(vec4f(), exp(weights[head] - raised), wanted == positions);
      denominator[head] = fma(denominator[head], rescale, weights[head]);
      rescales[head] = rescale.x;
      runningMax[head] = raised;
    }
    for (var head = 0u; head < HEADS; head++) {
      let rescale = rescales[head];
      let weight = weights[head];
      for (var cell = 0u; cell < CELLS; cell++) {
        var sum = output[start + head * CELLS + cell] * rescale;
        ${eachKey((key) => `sum = fma(vec4f(weight[${key}]), memory[valueAt(row${key}, head) * CELLS + cell], sum);`)}
        output[start + head * CELLS + cell] = sum;
      }
    }
  }

  for (var head = 0u; head < HEADS; head++) {
    let sum = total(denominator[head]);
    for (var cell = 0u; cell < CELLS; cell++) { output[start + head * CELLS + cell] *= 1.0 / sum; }
    logSumExp[index * HEADS + head] = runningMax[head] + log(sum);
  }`,
    },
  );
});
