// Steers a decoder by nearest neighbours: a token's logit rises if the decoder was in a like state when it came before.
//
// `spans` holds (statistics, firstGroup, groups) for each row: its sentence's first row of `table`, which is the mean of
// that sentence's keys and then one over their deviation, and its groups. A group is (token, firstKey, keys), and its
// keys are rows of `table` too, standardised and of length 1.

import type { Capabilities } from './capabilities.ts';
import { template } from './kernel.ts';
import { byItem } from './spread.ts';

/** states [rows, width] -> queries [rows, width], standardised and of length 1. An item is a row. */
export const neighbourQueryKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'neighbourQuery',
      buffers: { states: 'read vec4f', table: 'read vec4f', spans: 'read vec4u', queries: 'write vec4f' },
      uniforms: { cells: 'u32' },
      body: `
  let row = index * params.cells;
  let mean = spans[index].x * params.cells;
  var squares = vec4f();
  for (var cell = 0u; cell < params.cells; cell++) {
    let standard = (states[row + cell] - table[mean + cell]) * table[mean + params.cells + cell];
    queries[row + cell] = standard;
    squares += standard * standard;
  }
  let factor = inverseSqrt(total(squares) + 1e-12);
  for (var cell = 0u; cell < params.cells; cell++) { queries[row + cell] *= factor; }`,
    },
  ),
);

/**
 * Adds to logits [rows, vocabulary] in place. An item is one group of one row, so no two write the same logit.
 * A group's likeness is a soft maximum of its keys' cosines, and the bonus grows with the cube of what passes `floor`.
 */
export const neighbourBonusKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'neighbourBonus',
      buffers: {
        queries: 'read vec4f',
        table: 'read vec4f',
        spans: 'read vec4u',
        keyGroups: 'read vec4u',
        logits: 'write f32',
      },
      uniforms: { cells: 'u32', stride: 'u32', vocabulary: 'u32', temperature: 'f32', floor: 'f32', strength: 'f32' },
      body: `
  let row = index / params.stride;
  let place = index - row * params.stride;
  let span = spans[row];
  if (place < span.z) {
    let own = keyGroups[span.y + place];
    var sum = 0.0;
    for (var key = own.y; key < own.y + own.z; key++) {
      var product = vec4f();
      for (var cell = 0u; cell < params.cells; cell++) {
        product += queries[row * params.cells + cell] * table[key * params.cells + cell];
      }
      sum += exp(total(product) / params.temperature);
    }
    let excess = max(0.0, (params.temperature * log(sum) - params.floor) / (1.0 - params.floor));
    logits[row * params.vocabulary + own.x] += params.strength * excess * excess * excess;
  }`,
    },
  ),
);
