// Ops note here how to send a gradient back to their inputs. `differentiate` plays the notes in reverse.

import type { Tensor } from './tensor.ts';

/**
 * From the output's gradient, which it must not change, to one gradient for each input.
 * An input that is not `needed` may get `undefined`.
 */
export type Backward = (gradient: Tensor, needed: readonly boolean[]) => readonly (Tensor | undefined)[];

export interface Tape {
  /** The parameters, and everything computed from them. */
  readonly tracked: Set<Tensor>;
  readonly steps: { output: Tensor; inputs: readonly (Tensor | undefined)[]; backward: Backward }[];
}

/** Whether a backward pass may follow, so that an op can skip saving for one. */
export function needsGradient(...inputs: readonly (Tensor | undefined)[]): boolean {
  return inputs.some((input) => input?.gpu.tape?.tracked.has(input));
}

/** Returns `output`, having noted its backward pass if any input needs a gradient. */
export function withBackward(output: Tensor, inputs: readonly (Tensor | undefined)[], backward: Backward): Tensor {
  const { tape } = output.gpu;
  if (tape && needsGradient(...inputs)) {
    tape.tracked.add(output);
    tape.steps.push({ output, inputs, backward });
  }
  return output;
}
