// The k largest values of each row, best first, with their columns.

import { template, unroll, type Variant } from './kernel.ts';
import { byItem, byRow, EACH_CELL, teamReduction } from './spread.ts';

/** How many picks one reading of the row yields. Each member keeps that many of its best in registers. */
const KEPT = 8;

/** input [rows, columns] -> values and indices [rows, k]. Floats are handled as bits, so infinities are safe. */
export const topKKernel = template((variant: Variant) =>
  byRow(
    { variant, cellSize: 1 },
    {
      name: 'topK',
      buffers: { input: 'read u32', values: 'write u32', indices: 'write u32' },
      uniforms: { k: 'u32' },
      declarations: `
// An entry is (key, column). Keys sort as their floats do, with the two zeros equal and NaN above all else.
const SIGN = 0x80000000u;
const NO_ENTRY = vec2u(0u, 0xffffffffu);
fn sortKey(bits: u32) -> u32 {
  let magnitude = bits & ~SIGN;
  return select(select(SIGN + magnitude, SIGN - magnitude, bits >= SIGN), 0xfffffffeu, magnitude > 0x7f800000u);
}
fn beats(a: vec2u, b: vec2u) -> bool { return (a.x > b.x) | ((a.x == b.x) & (a.y < b.y)); }
${teamReduction(variant, 'teamBest', 'vec2u', 'select(b, a, beats(a, b))')}`,
      body: `
  var picked = vec2u(0xffffffffu, 0u);
  for (var done = 0u; done < params.k; done += ${KEPT}u) {
    ${unroll(KEPT, (slot) => `var best${slot} = NO_ENTRY;`)}
    ${EACH_CELL} {
      var entry = vec2u(sortKey(input[first + cell]), cell);
      if (beats(entry, best${KEPT - 1}) & beats(picked, entry)) {
        ${unroll(KEPT, (slot) => `if (beats(entry, best${slot})) { let out = best${slot}; best${slot} = entry; entry = out; }`)}
      }
    }
    for (var place = done; place < min(done + ${KEPT}u, params.k); place++) {
      picked = teamBest(best0);
      if (picked.y == best0.y) {
        values[row * params.k + place] = input[first + picked.y];
        indices[row * params.k + place] = picked.y;
        ${unroll(KEPT - 1, (slot) => `best${slot} = best${slot + 1};`)}
        best${KEPT - 1} = NO_ENTRY;
      }
    }
  }`,
    },
  ),
);

/** Puts each pick's gradient in its column of a zeroed tensor. An item is one pick. */
export const topKBackwardKernel = template((variant: Variant) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: 'topKBackward',
      buffers: { gradient: 'read f32', indices: 'read u32', inputGradient: 'write f32' },
      uniforms: { k: 'u32', columns: 'u32' },
      body: 'inputGradient[index / params.k * params.columns + indices[index]] = gradient[index];',
    },
  ),
);
