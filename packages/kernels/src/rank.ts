// From rows of scores to each row's k best allowed columns and their log-probabilities, in one reading of the scores.
// A row is dealt out among several items, since a search may have a single row of 60,000 columns.

import { template, type Variant } from './kernel.ts';
import { byItem, byRow, EACH_CELL, teamReduction } from './spread.ts';

/** Marks an empty place in a ranking. */
export const NO_TOKEN = 0xffffffff;
/** A score this low is never ranked. */
export const IMPOSSIBLE = -1e29;

/** A hand, in words: its highest score, its sum of exponentials, its next unused pick, then k of (score, column). */
export const HAND_HEADER = 3;
const HANDS = `
const NO_TOKEN = ${NO_TOKEN}u;
const IMPOSSIBLE = ${IMPOSSIBLE};
fn handAt(hand: u32) -> u32 { return hand * (${HAND_HEADER}u + 2u * params.k); }
fn pickAt(hand: u32, place: u32) -> u32 { return handAt(hand) + ${HAND_HEADER}u + 2u * place; }
fn handFloat(at: u32) -> f32 { return bitcast<f32>(hands[at]); }`;

/** An item is one hand: every `dealt`-th column of a row. `masks` has a bit a column, from the row's `maskStarts` on. */
export const rankHandsKernel = template((variant: Variant) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: 'rankHands',
      buffers: { scores: 'read f32', masks: 'read u32', maskStarts: 'read u32', hands: 'write u32' },
      uniforms: { columns: 'u32', dealt: 'u32', k: 'u32' },
      declarations: HANDS,
      body: `
  let row = index / params.dealt;
  let maskStart = maskStarts[row];
  for (var place = 0u; place < params.k; place++) {
    hands[pickAt(index, place)] = bitcast<u32>(f32(IMPOSSIBLE));
    hands[pickAt(index, place) + 1u] = NO_TOKEN;
  }
  var threshold = f32(IMPOSSIBLE);
  var peak = f32(IMPOSSIBLE);
  var sum = 0.0;
  for (var column = index - row * params.dealt; column < params.columns; column += params.dealt) {
    let score = scores[row * params.columns + column];
    let ratio = exp(max(-abs(score - peak), -100.0));
    sum = select(sum + ratio, sum * ratio + 1.0, score > peak);
    peak = max(peak, score);
    if (score > threshold) {
      if (((masks[maskStart + column / 32u] >> (column % 32u)) & 1u) == 0u) { continue; }
      var at = pickAt(index, params.k - 1u);
      for (; at > pickAt(index, 0u) && handFloat(at - 2u) < score; at -= 2u) {
        hands[at] = hands[at - 2u];
        hands[at + 1u] = hands[at - 1u];
      }
      hands[at] = bitcast<u32>(score);
      hands[at + 1u] = column;
      threshold = handFloat(pickAt(index, params.k - 1u));
    }
  }
  hands[handAt(index)] = bitcast<u32>(peak);
  hands[handAt(index) + 1u] = bitcast<u32>(sum);
  hands[handAt(index) + 2u] = 0u;`,
    },
  ),
);

/**
 * Merges a row's hands, which are its cells, into ranked [rows, k + 1] of (token, log-probability): the k best, ties
 * to the lower column, and last the row's `wanted` column. With `labelled`, a column's token is labels[column].
 */
export const rankRowsKernel = template((variant: Variant) =>
  byRow(
    { variant, cellSize: 1 },
    {
      name: 'rankRows',
      buffers: { scores: 'read f32', wanted: 'read u32', labels: 'read u32', hands: 'write u32', ranked: 'write u32' },
      uniforms: { columns: 'u32', k: 'u32', normalise: 'u32', labelled: 'u32' },
      declarations: `${HANDS}
struct Pick { score: f32, column: u32 }
fn better(a: Pick, b: Pick) -> Pick {
  if (a.score > b.score || (a.score == b.score && a.column < b.column)) { return a; }
  return b;
}
${teamReduction(variant, 'teamBest', 'Pick', 'better(a, b)')}
fn put(at: u32, column: u32, value: f32) {
  ranked[2u * at] = select(column, labels[column], params.labelled != 0u && column != NO_TOKEN);
  ranked[2u * at + 1u] = bitcast<u32>(value);
}`,
      body: `
  var highest = f32(IMPOSSIBLE);
  ${EACH_CELL} { highest = max(highest, handFloat(handAt(first + cell))); }
  let peak = select(0.0, teamMax(highest), params.normalise != 0u);
  var sum = 0.0;
  ${EACH_CELL} {
    let hand = handAt(first + cell);
    sum += handFloat(hand + 1u) * exp(clamp(handFloat(hand) - peak, -100.0, 0.0));
  }
  let logSum = select(0.0, log(teamSum(sum)), params.normalise != 0u);
  for (var place = 0u; place < params.k; place++) {
    var mine = Pick(IMPOSSIBLE, NO_TOKEN);
    ${EACH_CELL} {
      let at = pickAt(first + cell, hands[handAt(first + cell) + 2u]);
      mine = better(mine, Pick(handFloat(at), hands[at + 1u]));
    }
    let best = teamBest(mine);
    if (best.column != NO_TOKEN && best.column == mine.column) {
      hands[handAt(first + best.column % params.cells) + 2u] += 1u;
    }
    if (member == 0u) { put(row * (params.k + 1u) + place, best.column, best.score - peak - logSum); }
  }
  if (member == 0u) {
    put(row * (params.k + 1u) + params.k, wanted[row], scores[row * params.columns + wanted[row]] - peak - logSum);
  }`,
    },
  ),
);
