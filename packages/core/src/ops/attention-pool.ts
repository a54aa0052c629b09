// Structured self-attention (Lin et al., 2017): a softmax over time for each view, and the mean of the views.

import {
  type PoolLayout,
  poolBackwardKernel,
  poolKernel,
  poolLayout,
  poolSharesKernel,
  sumPartsKernel,
} from '@foreword/kernels';
import { Packing } from '../runtime/packing.ts';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { embed, gatherInto, NO_ROW } from './embed.ts';
import { requireMatrix, requireShape, rowLayout, runSpread } from './spread.ts';

/** Tensors of `attentionCarryShape`, with a row for each sequence in the caller's order. For inference only. */
export interface AttentionCarry {
  /** Where earlier steps left off. A row of zeros starts a sequence afresh. */
  initial?: Tensor;
  /** Filled with the state after each sequence's last step. It cannot be `initial`. */
  final?: Tensor;
}

export function attentionCarryShape(batch: number, width: number, views: number): [number, number] {
  return [batch, 4 * Math.ceil((views * (width + 2)) / 4)];
}

/** states [rows, width] and scores [rows, views] -> one pooled state for each sequence, in the caller's order. */
export function attentionPool(states: Tensor, scores: Tensor, packing: Packing): Tensor {
  const prefixes = causalAttentionPool(states, scores, packing);
  const pooled = embed(prefixes, packing.lastRows());
  if (!needsGradient(states, scores)) prefixes.dispose();
  return pooled;
}

/** states [rows, width] and scores [rows, views] -> [rows, width], where the row of step t pools steps 0 to t. */
export function causalAttentionPool(
  states: Tensor,
  scores: Tensor,
  packing: Packing,
  carry: AttentionCarry = {},
): Tensor {
  requireMatrix('attention: states', states);
  requireMatrix('attention: scores', scores);
  const [width, views] = [states.columns, scores.columns];
  requireShape('attention: states', states, [packing.rows, width]);
  requireShape('attention: scores', scores, [packing.rows, views]);
  const carryShape = attentionCarryShape(packing.batch, width, views);
  const carried = [carry.initial, carry.final].filter((tensor) => tensor !== undefined);
  for (const tensor of carried) requireShape('attention: the carried state', tensor, carryShape);
  if (carry.initial && carry.initial === carry.final)
    throw new Error('attention: initial and final must be two tensors');
  if (carry.initial && needsGradient(states, scores, carry.initial)) {
    throw new Error('attention: gradients cannot pass through a carried state');
  }

  const { layout, cells } = rowLayout(states);
  const tiling = poolLayout(layout, width, views);
  const strips = cells / tiling.stripCells;
  const floats = states.gpu.maxBindingBytes / 4;
  const groups = groupSequences(packing, {
    rows: Math.floor(floats / Math.max(width, strips * views)),
    sequences: Math.floor(floats / (carried.length > 0 ? carryShape[1] : 2)),
  });
  const pool: Pool = (...inputs) => poolInOneBinding({ tiling, strips }, ...inputs);
  return groups.length > 1
    ? poolInGroups(groups, pool, states, scores, packing, carry)
    : pool(states, scores, packing, carry);
}

type Pool = (states: Tensor, scores: Tensor, packing: Packing, carry: AttentionCarry) => Tensor;

function poolInOneBinding(
  { tiling, strips }: { tiling: PoolLayout; strips: number },
  ...[states, scores, packing, { initial, final }]: Parameters<Pool>
): Tensor {
  const { gpu, rows, columns: width } = states;
  const { views } = tiling;
  const lengthsAndPlaces = [...packing.order].flatMap((sequence) => [packing.lengths[sequence]!, sequence]);
  const saved = {
    sequences: gpu.upload(Uint32Array.from(lengthsAndPlaces)),
    offsets: gpu.upload(packing.offsets),
    shares: gpu.empty(scores.shape),
  };
  const output = gpu.empty(states.shape);
  gpu.scope(() => {
    // Every buffer has to be bound, whether or not it is used.
    const buffers = { initial: initial ?? states, carried: final ?? gpu.empty([1]), ...saved };
    const [, carriedRow] = attentionCarryShape(packing.batch, width, views);
    const flags = { resumes: initial ? 1 : 0, saves: final ? 1 : 0 };
    const forShares = { count: packing.batch * views, carriedRow, views, width, ...flags };
    runSpread(gpu, poolSharesKernel(gpu.capabilities), { scores, ...buffers }, forShares);
    const forMeans = { count: packing.batch * strips, carriedRow: carriedRow / tiling.cellSize, strips, ...flags };
    runSpread(gpu, poolKernel(tiling), { states, output, ...buffers }, forMeans);
  });
  final?.changed();
  if (!needsGradient(states, scores)) for (const tensor of Object.values(saved)) tensor.dispose();
  return withBackward(output, [states, scores], (gradient) => {
    const [statesGradient, sums] = [gpu.empty(states.shape), gpu.empty(scores.shape)];
    const parts = gpu.empty([rows, strips, views]);
    const buffers = { ...saved, states, gradient, statesGradient, scoreParts: parts };
    runSpread(gpu, poolBackwardKernel(tiling), buffers, { count: packing.batch * strips, strips });
    const uniforms = { count: rows * views, terms: strips, inner: views, accumulate: 0 };
    runSpread(gpu, sumPartsKernel(gpu.capabilities), { parts, sums }, uniforms);
    parts.dispose();
    return [statesGradient, sums];
  });
}

/** Divides the batch so that each group is within the limits. */
function groupSequences({ lengths }: Packing, limits: { rows: number; sequences: number }): number[][] {
  const groups: number[][] = [];
  let rows = 0;
  for (const [sequence, length] of lengths.entries()) {
    if (length > limits.rows) {
      throw new RangeError(`attention: a sequence has ${length} steps, and this adapter's buffers hold ${limits.rows}`);
    }
    const group = groups.at(-1);
    rows += length;
    if (group && rows <= limits.rows && group.length < limits.sequences) group.push(sequence);
    else {
      groups.push([sequence]);
      rows = length;
    }
  }
  return groups;
}

/** Sets target[places[row]] to source[row]. */
function scatterInto(target: Tensor, source: Tensor, places: Uint32Array): void {
  const ids = new Uint32Array(target.rows).fill(NO_ROW);
  for (const [row, place] of places.entries()) ids[place] = row;
  gatherInto(target, source, ids);
  target.changed();
}

/** A sequence's rows are spread over all the pieces of a packed tensor, so each group's are first copied together. */
function poolInGroups(
  groups: readonly number[][],
  pool: Pool,
  ...[states, scores, packing, { initial, final }]: Parameters<Pool>
): Tensor {
  const { gpu } = states;
  const output = gpu.empty(states.shape);
  const parts = groups.map((group) => {
    const sequences = Uint32Array.from(group);
    const part = new Packing(group.map((sequence) => packing.lengths[sequence]!));
    const rows = part.pack(new Uint32Array(part.rows), (member, step) => packing.row(group[member]!, step));
    const carry = {
      initial: initial && embed(initial, sequences),
      final: final && gpu.empty([part.batch, final.columns]),
    };
    const inputs = [embed(states, rows), embed(scores, rows)] as const;
    const pooled = pool(...inputs, part, carry);
    scatterInto(output, pooled, rows);
    if (final && carry.final) scatterInto(final, carry.final, sequences);
    if (!needsGradient(pooled)) for (const tensor of [...inputs, pooled, carry.initial, carry.final]) tensor?.dispose();
    return { pooled, rows };
  });
  const inputs = parts.map(({ pooled }) => pooled);
  return withBackward(output, inputs, (gradient) => parts.map(({ rows }) => embed(gradient, rows)));
}
