// Cuts tensors apart and joins them, along any axis. Each is the other's backward pass.

import { copyRunsKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { requireShape, runSpread } from './spread.ts';

export interface AxisOption {
  /** 0, the rows, if left out. A negative one counts from the last. */
  axis?: number;
}

/** A tensor, and a place along the axis. */
type Place = readonly [Tensor, number];

function axisOf(what: string, { shape }: Tensor, { axis = 0 }: AxisOption): number {
  if (shape[axis] === undefined && shape[shape.length + axis] === undefined) {
    throw new RangeError(`${what}: a tensor of shape [${shape}] has no axis ${axis}`);
  }
  return axis < 0 ? shape.length + axis : axis;
}

/** Copies `size` steps along an axis. The tensors agree on all other axes, and may be in pieces. */
function copyAlong(axis: number, size: number, from: Place, to: Place): void {
  const { gpu, shape, rows } = from[0];
  const product = (sizes: readonly number[]) => sizes.reduce((all, each) => all * each, 1);
  const [runs, inner] = [product(shape.slice(1, axis)), product(shape.slice(axis + 1))];
  const length = axis === 0 ? inner : size * inner;
  const locate = ([tensor, place]: Place, done: number) => {
    const row = axis === 0 ? place + done : done;
    const { buffer, offset } = tensor.from(row);
    const start = offset / 4 + (axis === 0 ? 0 : place * inner);
    return {
      binding: { buffer, offset: 0 },
      start,
      stride: tensor.columns / runs,
      room: tensor.pieceRows - (row % tensor.pieceRows),
    };
  };
  for (let done = 0, left = axis === 0 ? size : rows; left > 0 && runs * length > 0; ) {
    const [source, copy] = [locate(from, done), locate(to, done)];
    const count = Math.min(left, source.room, copy.room);
    const starts = {
      sourceStart: source.start,
      sourceStride: source.stride,
      copyStart: copy.start,
      copyStride: copy.stride,
    };
    const buffers = { source: source.binding, copy: copy.binding };
    runSpread(gpu, copyRunsKernel(gpu.capabilities), buffers, { ...starts, length, count: count * runs * length });
    done += count;
    left -= count;
  }
}

/** A copy of the part from `start` up to `end` along an axis. */
export function slice(input: Tensor, start: number, end: number, options: AxisOption = {}): Tensor {
  const { gpu, shape } = input;
  const axis = axisOf('slice', input, options);
  if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start <= end && end <= shape[axis]!)) {
    throw new RangeError(`slice: ${start} to ${end} is not within axis ${axis} of shape [${shape}]`);
  }
  const output = gpu.empty(shape.with(axis, end - start));
  copyAlong(axis, end - start, [input, start], [output, 0]);
  return withBackward(output, [input], (gradient) => {
    const inputGradient = gpu.zeros(shape);
    copyAlong(axis, end - start, [gradient, 0], [inputGradient, start]);
    return [inputGradient];
  });
}

/** Joins tensors along an axis. Their shapes must agree on all others. */
export function concatenate(tensors: readonly Tensor[], options: AxisOption = {}): Tensor {
  const [first] = tensors;
  if (!first) throw new RangeError('concatenate: there are no tensors');
  const axis = axisOf('concatenate', first, options);
  const starts = [0];
  for (const [at, tensor] of tensors.entries()) {
    requireShape(`concatenate: tensor ${at}`, tensor, first.shape.with(axis, tensor.shape[axis] ?? 0));
    starts.push(starts[at]! + tensor.shape[axis]!);
  }
  const output = first.gpu.empty(first.shape.with(axis, starts.at(-1)!));
  for (const [at, tensor] of tensors.entries())
    copyAlong(axis, tensor.shape[axis]!, [tensor, 0], [output, starts[at]!]);
  return withBackward(output, [...tensors], (gradient, needed) =>
    needed.map((isNeeded, at) => (isNeeded ? slice(gradient, starts[at]!, starts[at + 1]!, { axis }) : undefined)),
  );
}
