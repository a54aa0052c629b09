// The weights that attention gave to each key, averaged over the heads. Word alignment reads them.

import type { AttentionForm } from './attention.ts';
import { template } from './kernel.ts';
import { byItem } from './spread.ts';

/**
 * -> weights [rows, stride], with zeros after a row's last key. An item is one key of one row. The buffers are those
 * of the forward pass, which has left the logarithm of each softmax's denominator in `logSumExp`.
 * Bit i of `chosen` stands for head i, and for every 32nd after it.
 */
export const attentionWeightsKernel = template((form: AttentionForm) =>
  byItem(
    { capabilities: form.capabilities, cellSize: 4 },
    {
      name: 'attentionWeights',
      buffers: {
        query: 'read vec4f',
        memory: 'read vec4f',
        spans: 'read vec4u',
        logSumExp: 'read f32',
        weights: 'write f32',
      },
      uniforms: { heads: 'u32', chosen: 'u32', stride: 'u32', scale: 'f32' },
      declarations: `const HEAD_CELLS = ${form.headSize / 4}u;`,
      body: `
  let row = index / params.stride;
  let position = index - row * params.stride;
  let span = spans[row];
  let rowCells = params.heads * HEAD_CELLS;
  var sum = 0.0;
  var taken = 0.0;
  for (var head = 0u; position < span.y && head < params.heads; head++) {
    if (((params.chosen >> (head % 32u)) & 1u) == 0u) { continue; }
    taken += 1.0;
    var product = vec4f();
    for (var cell = head * HEAD_CELLS; cell < (head + 1u) * HEAD_CELLS; cell++) {
      product += query[row * rowCells + cell] * memory[2u * (span.x + position) * rowCells + cell];
    }
    sum += exp(total(product) * params.scale - logSumExp[row * params.heads + head]);
  }
  weights[index] = sum / max(taken, 1.0);`,
    },
  ),
);
