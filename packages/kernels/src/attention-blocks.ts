// Attention on a CPU for many queries that see the same keys, as the frames of a recording do. A vector's lanes are
// queries, so the scores and the sums are both products in registers, and the softmax needs no step across lanes.
// attention.ts describes `query` and `memory`.

import type { Capabilities } from './capabilities.ts';
import { template, unroll } from './kernel.ts';
import { byItem } from './spread.ts';

/** The queries in a block, and those whose sums are in registers together. */
export const BLOCK_QUERIES = 64;
const BAND = 8;
/** Keys are copied this many at a time, since the rows of `memory` are so far apart that they share cache sets. */
const RUN = 32;

/** An item is one head of one of `blocks`: (first query, queries, first key, keys). */
export const blockAttentionKernel = template((capabilities: Capabilities, headSize: number) => {
  const eachHalf = (code: (half: number) => string) => unroll(2, code, ' ');
  const eachSum = (code: (sum: string, part: number, half: number) => string) =>
    unroll(4, (part) => eachHalf((half) => code(`sum${part}_${half}`, part, half)));
  return byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'blockAttention',
      heavy: true,
      buffers: {
        query: 'read vec4f',
        memory: 'read vec4f',
        blocks: 'read vec4u',
        output: 'write vec4f',
        logSumExp: 'write f32',
      },
      uniforms: { heads: 'u32', queryStride: 'u32', memoryStride: 'u32', scale: 'f32' },
      declarations: `
const SIZE = ${headSize}u;
const CELLS = ${headSize / 4}u;
const RUN = ${RUN}u;
const BANDS = ${BLOCK_QUERIES / BAND}u;
alias Band = array<vec4f, 2>;`,
      body: `
  let block = blocks[index / params.heads];
  let head = index % params.heads;
  var queries: array<Band, BANDS * SIZE>;
  var sums: array<Band, BANDS * SIZE>;
  var runningMax: array<Band, BANDS>;
  var denominator: array<Band, BANDS>;
  var keys: array<vec4f, RUN * CELLS>;
  var values: array<vec4f, RUN * CELLS>;
  var weights: array<Band, RUN>;
  for (var row = 0u; row < block.y; row++) {
    for (var cell = 0u; cell < CELLS; cell++) {
      let q = query[((block.x + row) * params.queryStride + head) * CELLS + cell] * params.scale;
      ${unroll(4, (part) => `queries[row / 8u * SIZE + 4u * cell + ${part}u][row / 4u % 2u][row % 4u] = q[${part}];`)}
    }
  }
  for (var band = 0u; band < BANDS; band++) { runningMax[band] = Band(vec4f(-1e38), vec4f(-1e38)); }

  for (var first = 0u; first < block.w; first += RUN) {
    let count = min(RUN, block.w - first);
    for (var key = 0u; key < count; key++) {
      let valueStart = ((block.z + first + key + 1u) * params.memoryStride - params.heads + head) * CELLS;
      let keyStart = valueStart - params.heads * CELLS;
      for (var cell = 0u; cell < CELLS; cell++) {
        keys[key * CELLS + cell] = memory[keyStart + cell];
        values[key * CELLS + cell] = memory[valueStart + cell];
      }
    }
    for (var band = 0u; 8u * band < block.y; band++) {
      for (var key = 0u; key < count; key += 4u) {
        ${eachSum((sum) => `var ${sum} = vec4f();`)}
        for (var cell = 0u; cell < CELLS; cell++) {
          ${unroll(
            4,
            (lane) => `{
          ${eachHalf((half) => `let q${half} = queries[band * SIZE + 4u * cell + ${lane}u][${half}];`)}
          ${unroll(4, (part) => `let k${part} = vec4f(keys[(key + ${part}u) * CELLS + cell][${lane}]); ${eachHalf((half) => `sum${part}_${half} = fma(k${part}, q${half}, sum${part}_${half});`)}`)} }`,
          )}
        }
        ${eachSum((sum, part, half) => `weights[key + ${part}u][${half}] = ${sum};`)}
      }
      ${eachHalf((half) => `var raised${half} = runningMax[band][${half}]; var added${half} = vec4f();`)}
      for (var key = 0u; key < count; key++) { ${eachHalf((half) => `raised${half} = max(raised${half}, weights[key][${half}]);`)} }
      for (var key = 0u; key < count; key++) {
        ${eachHalf((half) => `let weight${half} = exp(max(weights[key][${half}] - raised${half}, vec4f(-60.0))); weights[key][${half}] = weight${half}; added${half} += weight${half};`)}
      }
      ${eachHalf(
        (half) => `
      let rescale${half} = exp(max(runningMax[band][${half}] - raised${half}, vec4f(-60.0)));
      runningMax[band][${half}] = raised${half};
      denominator[band][${half}] = fma(denominator[band][${half}], rescale${half}, added${half});`,
      )}
      for (var cell = 0u; cell < CELLS; cell++) {
        ${eachSum((sum, part, half) => `var ${sum} = sums[band * SIZE + 4u * cell + ${part}u][${half}] * rescale${half};`)}
        for (var key = 0u; key < count; key++) {
          ${eachHalf((half) => `let w${half} = weights[key][${half}];`)}
          ${unroll(4, (part) => `let v${part} = vec4f(values[key * CELLS + cell][${part}]); ${eachHalf((half) => `sum${part}_${half} = fma(v${part}, w${half}, sum${part}_${half});`)}`)}
        }
        ${eachSum((sum, part, half) => `sums[band * SIZE + 4u * cell + ${part}u][${half}] = ${sum};`)}
      }
    }
  }

  for (var row = 0u; row < block.y; row++) {
    let item = (block.x + row) * params.heads + head;
    let sum = denominator[row / 8u][row / 4u % 2u][row % 4u];
    for (var cell = 0u; cell < CELLS; cell++) {
      output[item * CELLS + cell] = vec4f(${unroll(4, (part) => `sums[row / 8u * SIZE + 4u * cell + ${part}u][row / 4u % 2u][row % 4u]`, ', ')}) / sum;
    }
    logSumExp[item] = runningMax[row / 8u][row / 4u % 2u][row % 4u] + log(sum);
  }`,
    },
  );
});

/** Joins the results of attending to two sets of keys, as if they had been one. An item is one cell of a head. */
export const joinAttentionKernel = template((capabilities: Capabilities) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: 'joinAttention',
      buffers: {
        other: 'read vec4f',
        otherLogSumExp: 'read f32',
        logSumExp: 'read f32',
        otherCounts: 'read u32',
        output: 'write vec4f',
      },
      uniforms: { cells: 'u32', heads: 'u32', otherBias: 'f32' },
      body: `
  let item = index / params.cells;
  // What attention gives for no keys is undefined.
  if (otherCounts[item / params.heads] == 0u) { return; }
  let share = 1.0 / (1.0 + exp(clamp(logSumExp[item] - otherLogSumExp[item] - params.otherBias, -60.0, 60.0)));
  output[index] = mix(output[index], other[index], share);`,
    },
  ),
);
