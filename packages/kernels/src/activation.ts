// Activation functions and their slopes, for fusing into other kernels and as kernels of their own.
// They work on a `Cell`, which may be `f32` or `vec4f`.

import type { Capabilities } from './capabilities.ts';
import { template } from './kernel.ts';
import { byItem } from './spread.ts';

const SIGMOID = 'fn sigmoid(x: Cell) -> Cell { return 1.0 / (1.0 + exp(-max(x, Cell(-80.0)))); }';
const TANH = `
// Some drivers' tanh is NaN for large arguments. At 10 it is already 1 in single precision.
fn safeTanh(x: Cell) -> Cell { return tanh(clamp(x, Cell(-10.0), Cell(10.0))); }`;
const NORMAL = `
fn bell(x: Cell) -> Cell { let near = min(abs(x), Cell(13.0)); return exp(-0.5 * near * near); }
// The normal distribution function, to 1e-7: Abramowitz and Stegun, 26.2.17.
fn normalBelow(x: Cell) -> Cell {
  let t = 1.0 / (1.0 + 0.2316419 * abs(x));
  let series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  let tail = 0.39894228 * bell(x) * series;
  return select(tail, 1.0 - tail, x > Cell());
}`;
const CUBIC = `${SIGMOID}
// GELU's approximation by tanh is x * sigmoid(cubic(x)).
fn square(x: Cell) -> Cell { return min(x * x, Cell(100.0)); }
fn cubic(x: Cell) -> Cell { return 1.59576912 * x * (1.0 + 0.044715 * square(x)); }`;

export const GATE_FUNCTIONS = SIGMOID + TANH;

/** Expressions in `x`, and the functions that they use. */
const FORMULAS = {
  tanh: { uses: TANH, value: 'safeTanh(x)', slope: '1.0 - safeTanh(x) * safeTanh(x)' },
  relu: { uses: '', value: 'max(x, Cell())', slope: 'Cell(x > Cell())' },
  sigmoid: { uses: SIGMOID, value: 'sigmoid(x)', slope: 'sigmoid(x) * sigmoid(-x)' },
  gelu: { uses: NORMAL, value: 'x * normalBelow(x)', slope: 'normalBelow(x) + x * 0.39894228 * bell(x)' },
  geluTanh: {
    uses: CUBIC,
    value: 'x * sigmoid(cubic(x))',
    slope: 'sigmoid(cubic(x)) * (1.0 + x * sigmoid(-cubic(x)) * 1.59576912 * (1.0 + 0.134145 * square(x)))',
  },
  swish: { uses: SIGMOID, value: 'x * sigmoid(x)', slope: 'sigmoid(x) * (1.0 + x * sigmoid(-x))' },
};

export type Activation = keyof typeof FORMULAS;
export const ACTIVATIONS = Object.keys(FORMULAS) as readonly Activation[];

/** WGSL for `activate(x)`, which without an activation returns `x`. */
export function activateFunction(activation: Activation | undefined): string {
  const { uses, value } = activation ? FORMULAS[activation] : { uses: '', value: 'x' };
  return `${uses}
fn activate(x: Cell) -> Cell { return ${value}; }`;
}

/** An item is four elements. */
export const activationKernel = template((capabilities: Capabilities, activation: Activation) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: activation,
      buffers: { input: 'read vec4f', output: 'write vec4f' },
      uniforms: {},
      declarations: activateFunction(activation),
      body: 'output[index] = activate(input[index]);',
    },
  ),
);

export const activationBackwardKernel = template((capabilities: Capabilities, activation: Activation) =>
  byItem(
    { capabilities, cellSize: 4 },
    {
      name: `${activation}Backward`,
      buffers: { input: 'read vec4f', outputGradient: 'read vec4f', inputGradient: 'write vec4f' },
      uniforms: {},
      declarations: FORMULAS[activation].uses,
      body: `
  let x = input[index];
  inputGradient[index] = outputGradient[index] * (${FORMULAS[activation].slope});`,
    },
  ),
);
