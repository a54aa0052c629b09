// A GRU layer over a packed ragged batch, in one or two directions, with its gradients.

import {
  type GruStep,
  gruStepBackwardKernel,
  gruStepKernel,
  type ProductKernel,
  panelWidth,
  planGru,
  productGrid,
} from '@foreword/kernels';
import type { Binding } from '../runtime/backend.ts';
import type { Packing } from '../runtime/packing.ts';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { embed } from './embed.ts';
import { linear } from './matmul.ts';
import { matrix, someColumns, someRows, transpose, weightPanels } from './matrix.ts';
import { columnSums, productInto } from './product.ts';
import { requireMatrix, requireShape } from './spread.ts';

/** PyTorch's `weight_ih`, `bias_ih`, `weight_hh` and `bias_hh`, with those of the reverse direction below, if any. */
export interface GruWeights {
  /** [directions * 3 * hidden, in] */
  readonly inputWeight: Tensor;
  readonly inputBias: Tensor;
  /** [directions * 3 * hidden, hidden]. It must fit one binding, which any size up to 2,352 does. */
  readonly hiddenWeight: Tensor;
  readonly hiddenBias: Tensor;
}

export interface GruOptions {
  /** The state before the first step, [batch, hidden] in the caller's order. Only for one direction. Default: zeros. */
  initial?: Tensor;
}

interface Layer {
  readonly packing: Packing;
  readonly directions: number;
  readonly hidden: number;
  readonly weight: Tensor;
}

/** x [packing.rows, in] -> the state at each row, [packing.rows, directions * hidden], left-to-right first. */
export function gru(x: Tensor, packing: Packing, weights: GruWeights, { initial }: GruOptions = {}): Tensor {
  const { inputWeight, inputBias, hiddenWeight, hiddenBias } = weights;
  requireMatrix('gru: the hidden weight', hiddenWeight);
  const hidden = hiddenWeight.columns;
  const directions = hiddenWeight.rows === 6 * hidden ? 2 : 1;
  requireShape('gru: the hidden weight', hiddenWeight, [directions * 3 * hidden, hidden]);
  requireShape('gru: the hidden bias', hiddenBias, [hiddenWeight.rows]);
  requireShape('gru: the input', x, [packing.rows, x.columns]);
  requireShape('gru: the input weight', inputWeight, [hiddenWeight.rows, x.columns]);
  requireShape('gru: the input bias', inputBias, [hiddenWeight.rows]);
  if (hiddenWeight.pieces.length > 1) throw new RangeError(`gru: ${hidden} hidden units are too many for this adapter`);
  if (initial && directions === 2) throw new RangeError('gru: only a left-to-right layer takes an initial state');
  if (initial) requireShape('gru: the initial state', initial, [packing.batch, hidden]);

  const layer = { packing, directions, hidden, weight: hiddenWeight };
  const gates = linear(x, inputWeight, { bias: inputBias });
  const start = initial && embed(initial, packing.order);
  const inputs = [gates, hiddenWeight, hiddenBias, start];
  const save = needsGradient(...inputs);
  const { output, saved } = forward(layer, { gates, bias: hiddenBias, start }, save);
  if (!save) for (const spent of [gates, saved]) spent.dispose();

  return withBackward(output, inputs, (outputGradient, needed) => {
    const { sumGradient, direct } = backward(layer, { gates, saved, outputGradient });
    // The first step's rows are the first of all, in the order of the ranks.
    if (needed[3]) {
      const firstStep = someRows(matrix(sumGradient), 0, packing.batch);
      productInto(matrix(direct), firstStep, matrix(hiddenWeight), { accumulate: true });
    }
    const byWeight = needed[1] ? weightGradient(layer, sumGradient, saved) : undefined;
    const byBias = needed[2] ? columnSums(sumGradient) : undefined;
    for (const spent of [sumGradient, saved]) spent.dispose();
    return [gates, byWeight, byBias, direct];
  });
}

function forward(
  layer: Layer,
  { gates, bias, start }: { gates: Tensor; bias: Tensor; start: Tensor | undefined },
  save: boolean,
): { output: Tensor; saved: Tensor } {
  const { packing, directions, hidden } = layer;
  const { gpu } = gates;
  const width = directions * hidden;
  const output = gpu.empty([packing.rows, width]);
  const saved = gpu.empty([save ? packing.rows : 0, 2 * width]);
  const byRow: Record<string, Tensor> = save ? { gates, output, saved } : { gates, output };
  const others = { right: weightPanels(transpose(matrix(layer.weight)), hidden), bias, saved };
  const state = start ?? gpu.zeros([packing.batch, width]);
  // Two states take turns. In reverse a sequence joins at its own last step, and finds zeros in either.
  const nextState = gpu.zeros([packing.batch, width]);
  const kernel = gruStepKernel(planGru(gpu.capabilities, packing.batch).forward, hidden % 4 === 0, save);
  const steppers = [
    stepper(layer, { kernel, byRow, byRank: { left: state, nextState }, others }),
    stepper(layer, { kernel, byRow, byRank: { left: nextState, nextState: state }, others }),
  ];
  for (let turn = 0; turn < packing.steps; turn++) steppers[turn % 2]!(turn);
  for (const spent of [state, nextState]) spent.dispose();
  return { output, saved };
}

/** Leaves the gradient of the input projections in `gates`. See `gruStepBackwardKernel` for the two results. */
function backward(
  layer: Layer,
  tensors: Record<'gates' | 'saved' | 'outputGradient', Tensor>,
): { sumGradient: Tensor; direct: Tensor } {
  const { packing, directions, hidden, weight } = layer;
  const { gpu } = weight;
  const sumGradient = gpu.empty([packing.rows, weight.rows]);
  const direct = gpu.zeros([packing.batch, directions * hidden]);
  const byRow = { ...tensors, sumGradient };
  const others = { right: weightPanels(matrix(weight)) };
  const [left, nextLeft] = [gpu.zeros([packing.batch, weight.rows]), gpu.zeros([packing.batch, weight.rows])];
  const kernel = gruStepBackwardKernel(planGru(gpu.capabilities, packing.batch).backward, hidden % 4 === 0);
  const steppers = [
    stepper(layer, { kernel, byRow, byRank: { left, nextLeft, direct }, others }),
    stepper(layer, { kernel, byRow, byRank: { left: nextLeft, nextLeft: left, direct }, others }),
  ];
  for (let done = 0; done < packing.steps; done++) steppers[done % 2]!(packing.steps - 1 - done);
  for (const spent of [left, nextLeft]) spent.dispose();
  return { sumGradient, direct };
}

function weightGradient({ packing, directions, hidden, weight }: Layer, sumGradient: Tensor, saved: Tensor): Tensor {
  if (packing.rows === 0) return weight.gpu.zeros(weight.shape);
  const gradient = weight.gpu.empty(weight.shape);
  for (let direction = 0; direction < directions; direction++) {
    const bySum = someColumns(matrix(sumGradient), direction * 3 * hidden, 3 * hidden);
    const previous = someColumns(matrix(saved), direction * 2 * hidden, hidden);
    productInto(someRows(matrix(gradient), direction * 3 * hidden, 3 * hidden), transpose(bySum), previous);
  }
  return gradient;
}

interface StepWork {
  kernel: ProductKernel;
  /** Tensors with a row for each packed row, those with one for each sequence, and the rest. */
  byRow: Record<string, Tensor>;
  byRank: Record<string, Tensor> & { left: Tensor };
  others: Record<string, Tensor>;
}

/**
 * Gives the function that takes step `turn` from the left and, in reverse, from the right: one dispatch, unless some
 * tensor is in pieces. All that steps share is made once, since for one short sequence it costs more than the kernel.
 */
function stepper({ packing, directions, hidden, weight }: Layer, work: StepWork): (turn: number) => void {
  const { kernel, byRow, byRank, others } = work;
  const { offsets, counts } = packing;
  const [leftRowStride, rightDepthStride] = [byRank.left.columns, panelWidth(weight.gpu.capabilities)];
  const uniforms = {
    leftRowStride,
    leftBlockStride: leftRowStride,
    leftDepthStride: 1,
    rightDepthStride,
    directions,
    columns: hidden,
    firstDirection: 0,
    rank: 0,
    row0: 0,
    row1: 0,
    count0: 0,
    count1: 0,
  } satisfies GruStep & Record<string, number>;
  const dispatch = (buffers: Record<string, Tensor | Binding>, products: number) => {
    const grid = productGrid(kernel.tile, Math.max(uniforms.count0, uniforms.count1), hidden, products);
    weight.gpu.run(kernel, buffers, uniforms, grid, (uniforms.count0 + uniforms.count1) * 3 * hidden * hidden);
  };

  const whole = Object.assign({}, others, byRow, byRank);
  if (Object.values(whole).every((tensor) => tensor.pieces.length === 1)) {
    return (turn) => {
      uniforms.row0 = offsets[turn]!;
      uniforms.count0 = counts[turn]!;
      uniforms.row1 = directions === 2 ? offsets[packing.steps - 1 - turn]! : 0;
      uniforms.count1 = directions === 2 ? counts[packing.steps - 1 - turn]! : 0;
      dispatch(whole, directions);
    };
  }
  return (turn) => {
    for (const [firstDirection, step] of [turn, packing.steps - 1 - turn].slice(0, directions).entries()) {
      for (let done = 0; done < counts[step]!; done += uniforms.count0) {
        const rows = bindNear(byRow, offsets[step]! + done);
        const ranks = bindNear(byRank, done);
        const count0 = Math.min(counts[step]! - done, rows.room, ranks.room);
        Object.assign(uniforms, { firstDirection, rank: ranks.index, row0: rows.index, count0 });
        dispatch({ ...others, ...rows.bindings, ...ranks.bindings }, 1);
      }
    }
  };
}

/** Binds the tensors from one row at or before `row`, which is then at `index` with `room` rows from it on. */
function bindNear(tensors: Record<string, Tensor>, row: number) {
  const pieceRows = Math.min(...Object.values(tensors).map((tensor) => tensor.pieceRows));
  const index = row % pieceRows;
  const bindings = Object.entries(tensors).map(([name, tensor]) => [name, tensor.from(row - index)] as const);
  return { bindings: Object.fromEntries(bindings), index, room: pieceRows - index };
}
