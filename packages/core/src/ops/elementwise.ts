// Ops that treat each element on its own.

import { binaryKernel, dropoutKernel } from '@foreword/kernels';
import { withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireShape, runSpread } from './spread.ts';

function combine(a: Tensor, operator: '+' | '*', b: Tensor): Tensor {
  const { gpu } = a;
  const output = gpu.empty(a.shape);
  eachRange({ a, b, output }, (buffers, { count }) =>
    runSpread(gpu, binaryKernel(gpu.capabilities, operator), buffers, { count: Math.ceil((count * a.columns) / 4) }),
  );
  return output;
}

/** The sum of two tensors of one shape. */
export function add(a: Tensor, b: Tensor): Tensor {
  requireShape('add: the second tensor', b, a.shape);
  return withBackward(combine(a, '+', b), [a, b], (gradient) => [gradient, gradient]);
}

/** The product, element by element, of two tensors of one shape. */
export function multiply(a: Tensor, b: Tensor): Tensor {
  requireShape('multiply: the second tensor', b, a.shape);
  return withBackward(combine(a, '*', b), [a, b], (gradient, needed) =>
    [b, a].map((other, at) => (needed[at] ? combine(gradient, '*', other) : undefined)),
  );
}

/**
 * Zeroes each element with probability `rate` and scales the rest by 1 / (1 - rate).
 * A seed drops the same places on every adapter, so give each call its own. At rate 0 the input itself is returned.
 */
export function dropout(input: Tensor, rate: number, seed: number): Tensor {
  if (!(rate >= 0 && rate < 1)) throw new RangeError(`dropout: the rate must be at least 0 and below 1, not ${rate}`);
  if (!Number.isSafeInteger(seed)) throw new RangeError(`dropout: the seed must be an integer, not ${seed}`);
  if (rate === 0) return input;
  const { gpu, columns } = input;
  const output = gpu.empty(input.shape);
  eachRange({ input, output }, (buffers, { start, count }) =>
    runSpread(gpu, dropoutKernel(gpu.capabilities), buffers, {
      count: Math.ceil((count * columns) / 4),
      start: start * columns,
      seedLow: seed >>> 0,
      seedHigh: Math.floor(seed / 2 ** 32),
      threshold: Math.floor(rate * 2 ** 32),
      scale: 1 / (1 - rate),
    }),
  );
  return withBackward(output, [input], (gradient) => [dropout(gradient, rate, seed)]);
}
