// Reverse-mode differentiation of a function built from ops.

import { add } from '../ops/elementwise.ts';
import type { Tape } from './tape.ts';
import type { Tensor } from './tensor.ts';

/**
 * Runs `forward`, and gives the gradient of the sum of its result's elements for each parameter, in order.
 * Call it inside `gpu.scope`, which owns all that it makes. Two parameters may share one gradient tensor.
 */
export function differentiate(
  parameters: readonly Tensor[],
  forward: () => Tensor,
): { value: Tensor; gradients: Tensor[] } {
  const gpu = parameters[0]?.gpu;
  if (!gpu) throw new RangeError('There are no parameters to differentiate by');
  if (gpu.tape) throw new Error('Calls of differentiate cannot be nested');
  const tape: Tape = { tracked: new Set(parameters), steps: [] };
  let value: Tensor;
  gpu.tape = tape;
  try {
    value = forward();
  } finally {
    gpu.tape = undefined;
  }

  const gradients = new Map([[value, gpu.upload(new Float32Array(value.size).fill(1), value.shape)]]);
  for (const { output, inputs, backward } of tape.steps.toReversed()) {
    const gradient = gradients.get(output);
    if (!gradient) continue;
    const needed = inputs.map((input) => input !== undefined && tape.tracked.has(input));
    for (const [index, part] of backward(gradient, needed).entries()) {
      const input = inputs[index];
      if (!input || !part || !needed[index]) continue;
      const earlier = gradients.get(input);
      gradients.set(input, earlier ? add(earlier, part) : part);
    }
  }
  return { value, gradients: parameters.map((parameter) => gradients.get(parameter) ?? gpu.zeros(parameter.shape)) };
}
