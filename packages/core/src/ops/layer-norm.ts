// Layer normalisation and RMS normalisation.

import {
  LAYER_NORM_PART_ROWS,
  layerNormBackwardKernel,
  layerNormKernel,
  layerNormPartsKernel,
  sumPartsKernel,
} from '@foreword/kernels';
import { needsGradient, withBackward } from '../runtime/tape.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { eachRange, requireMatrix, requireShape, rowLayout, runSpread } from './spread.ts';

/** Gives each row of input [rows, columns] mean 0 and variance 1, then applies gain and bias [columns]. */
export function layerNorm(input: Tensor, gain: Tensor, bias: Tensor, { epsilon = 1e-5 } = {}): Tensor {
  return normalise(input, gain, bias, epsilon);
}

/** Divides each row of input [rows, columns] by its root mean square, then applies gain [columns]. */
export function rmsNorm(input: Tensor, gain: Tensor, { epsilon = 1e-6 } = {}): Tensor {
  return normalise(input, gain, undefined, epsilon);
}

/** Rows that have yet to go through a norm. The first kernel to read them may apply it, and save a dispatch. */
export class PendingNorm {
  readonly input: Tensor;
  readonly gain: Tensor;
  /** Without one it is an RMS norm. */
  readonly bias: Tensor | undefined;
  readonly epsilon: number;
  /** Once the norm has been applied. */
  output: Tensor | undefined;

  constructor(input: Tensor, gain: Tensor, bias: Tensor | undefined, epsilon: number) {
    this.input = input;
    this.gain = gain;
    this.bias = bias;
    this.epsilon = epsilon;
  }
}

export type Rows = Tensor | PendingNorm;

/** The rows, after any norm that is pending. */
export function settled(rows: Rows): Tensor {
  if (!(rows instanceof PendingNorm)) return rows;
  rows.output ??= normalise(rows.input, rows.gain, rows.bias, rows.epsilon);
  return rows.output;
}

/** What a kernel with `normedInput` takes. It must then be run, since the norm counts as applied. */
export function takeOverNorm(rows: Rows) {
  if (!(rows instanceof PendingNorm) || rows.output) {
    const input = settled(rows);
    return { norm: undefined, pending: undefined, input, normed: input, epsilon: 0 };
  }
  const { input, bias, epsilon } = rows;
  rows.output = input.gpu.empty(input.shape);
  return { norm: bias ? ('layer' as const) : ('rms' as const), pending: rows, input, normed: rows.output, epsilon };
}

function normalise(input: Tensor, gain: Tensor, bias: Tensor | undefined, epsilon: number): Tensor {
  const centred = bias !== undefined;
  requireMatrix('layerNorm: the input', input);
  requireShape('layerNorm: the gain', gain, [input.columns]);
  if (bias) requireShape('layerNorm: the bias', bias, [input.columns]);
  if (!(epsilon > 0)) throw new RangeError(`layerNorm: epsilon must be above 0, not ${epsilon}`);
  const { gpu } = input;
  const { layout, cells } = rowLayout(input);
  const output = gpu.empty(input.shape);
  const moments = gpu.empty([input.rows, 2]);
  eachRange({ input, output, moments }, (buffers, { count }) =>
    runSpread(
      gpu,
      layerNormKernel(layout, centred),
      { gain, bias: bias ?? gain, ...buffers },
      { count, cells, epsilon },
    ),
  );
  if (!needsGradient(input, gain, bias)) moments.dispose();
  return withBackward(output, [input, gain, bias], (gradient) => {
    const inputGradient = gpu.empty(input.shape);
    eachRange({ input, moments, gradient, inputGradient }, (buffers, { count }) =>
      runSpread(gpu, layerNormBackwardKernel(layout, centred), { ...buffers, gain }, { count, cells }),
    );
    return [inputGradient, ...gainAndBiasGradients(input, moments, gradient)];
  });
}

function gainAndBiasGradients(input: Tensor, moments: Tensor, gradient: Tensor): Tensor[] {
  const { gpu, columns } = input;
  const { layout, cells } = rowLayout(input);
  const [gainGradient, biasGradient] = [gpu.zeros([columns]), gpu.zeros([columns])];
  eachRange({ input, moments, gradient }, (buffers, { count: rows }) =>
    gpu.scope(() => {
      const terms = Math.ceil(rows / LAYER_NORM_PART_ROWS);
      const [gainParts, biasParts] = [gpu.empty([terms, columns]), gpu.empty([terms, columns])];
      const sizes = { count: terms * cells, rows, cells };
      runSpread(gpu, layerNormPartsKernel(layout), { ...buffers, gainParts, biasParts }, sizes);
      const uniforms = { count: columns, terms, inner: columns, accumulate: 1 };
      runSpread(gpu, sumPartsKernel(gpu.capabilities), { parts: gainParts, sums: gainGradient }, uniforms);
      runSpread(gpu, sumPartsKernel(gpu.capabilities), { parts: biasParts, sums: biasGradient }, uniforms);
    }),
  );
  return [gainGradient, biasGradient];
}
