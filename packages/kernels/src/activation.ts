// Activation functions and their slopes, for fusing into other kernels and as kernels of their own.

import { template, type Variant } from './kernel.ts';
import { byItem } from './spread.ts';

export const ACTIVATION_FUNCTIONS = `
fn sigmoid(x: f32) -> f32 { return 1.0 / (1.0 + exp(-max(x, -80.0))); }
// Some drivers' tanh is NaN for large arguments. At 10 it is already 1 in single precision.
fn safeTanh(x: f32) -> f32 { return tanh(clamp(x, -10.0, 10.0)); }
fn bell(x: f32) -> f32 { let near = min(abs(x), 13.0); return exp(-0.5 * near * near); }
// GELU's approximation by tanh is x * sigmoid(cubic(x)).
fn cubic(x: f32) -> f32 { return 1.59576912 * x * (1.0 + 0.044715 * min(x * x, 100.0)); }
// The normal distribution function, to 1e-7: Abramowitz and Stegun, 26.2.17.
fn normalBelow(x: f32) -> f32 {
  let t = 1.0 / (1.0 + 0.2316419 * abs(x));
  let series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  let tail = 0.39894228 * bell(x) * series;
  return select(tail, 1.0 - tail, x > 0.0);
}`;

/** Expressions in `x`. */
const FORMULAS = {
  tanh: { value: 'safeTanh(x)', slope: '1.0 - safeTanh(x) * safeTanh(x)' },
  relu: { value: 'max(x, 0.0)', slope: 'f32(x > 0.0)' },
  sigmoid: { value: 'sigmoid(x)', slope: 'sigmoid(x) * sigmoid(-x)' },
  gelu: { value: 'x * normalBelow(x)', slope: 'normalBelow(x) + x * 0.39894228 * bell(x)' },
  geluTanh: {
    value: 'x * sigmoid(cubic(x))',
    slope: 'sigmoid(cubic(x)) * (1.0 + x * sigmoid(-cubic(x)) * 1.59576912 * (1.0 + 0.134145 * min(x * x, 100.0)))',
  },
  swish: { value: 'x * sigmoid(x)', slope: 'sigmoid(x) * (1.0 + x * sigmoid(-x))' },
};

export type Activation = keyof typeof FORMULAS;
export const ACTIVATIONS = Object.keys(FORMULAS) as readonly Activation[];

/** WGSL for `activate(x)`, which without an activation returns `x`. */
export function activateFunction(activation: Activation | undefined): string {
  return `${ACTIVATION_FUNCTIONS}
fn activate(x: f32) -> f32 { return ${activation ? FORMULAS[activation].value : 'x'}; }`;
}

/** An item is one element. */
export const activationKernel = template((variant: Variant, activation: Activation) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: activation,
      buffers: { input: 'read f32', output: 'write f32' },
      uniforms: {},
      declarations: activateFunction(activation),
      body: 'output[index] = activate(input[index]);',
    },
  ),
);

export const activationBackwardKernel = template((variant: Variant, activation: Activation) =>
  byItem(
    { variant, cellSize: 1 },
    {
      name: `${activation}Backward`,
      buffers: { input: 'read f32', outputGradient: 'read f32', inputGradient: 'write f32' },
      uniforms: {},
      declarations: ACTIVATION_FUNCTIONS,
      body: `
  let x = input[index];
  inputGradient[index] = outputGradient[index] * (${FORMULAS[activation].slope});`,
    },
  ),
);
