// Layers: each adds its parameters under a name and returns the function that applies them.
// Layouts and starting values are PyTorch's.

import { embed } from '../ops/embed.ts';
import { type GruOptions, gru } from '../ops/gru.ts';
import { layerNorm } from '../ops/layer-norm.ts';
import { type Activation, linear } from '../ops/matmul.ts';
import type { Packing } from '../runtime/packing.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { initialisers, type Parameters } from './parameters.ts';

export interface LinearShape {
  input: number;
  output: number;
  /** True if left out. */
  bias?: boolean;
  activation?: Activation;
}

/** [rows, input] to [rows, output], with `name.weight` [output, input] and `name.bias` [output]. */
export function linearLayer(parameters: Parameters, name: string, shape: LinearShape) {
  const { input, output, activation } = shape;
  const initialiser = initialisers.uniform(input ** -0.5);
  const weight = parameters.add(`${name}.weight`, [output, input], initialiser);
  const bias = shape.bias === false ? undefined : parameters.add(`${name}.bias`, [output], initialiser);
  return (x: Tensor): Tensor => linear(x, weight, { bias, activation });
}

export interface EmbeddingShape {
  count: number;
  size: number;
  /** Of the starting values; 1 if left out. */
  deviation?: number;
}

/** Ids [rows] to [rows, size], with `name.weight` [count, size], which is also its `table`, for tying. */
export function embeddingLayer(parameters: Parameters, name: string, { count, size, deviation = 1 }: EmbeddingShape) {
  const table = parameters.add(`${name}.weight`, [count, size], initialisers.normal(deviation));
  return Object.assign((ids: Uint32Array): Tensor => embed(table, ids), { table });
}

export interface GruShape {
  input: number;
  hidden: number;
  /** 1 if left out. */
  directions?: 1 | 2;
}

/** Packed [rows, input] to [rows, directions * hidden]. */
export function gruLayer(parameters: Parameters, name: string, { input, hidden, directions = 1 }: GruShape) {
  const gates = directions * 3 * hidden;
  const initialiser = initialisers.uniform(hidden ** -0.5);
  const weights = {
    inputWeight: parameters.add(`${name}.inputWeight`, [gates, input], initialiser),
    inputBias: parameters.add(`${name}.inputBias`, [gates], initialiser),
    hiddenWeight: parameters.add(`${name}.hiddenWeight`, [gates, hidden], initialiser),
    hiddenBias: parameters.add(`${name}.hiddenBias`, [gates], initialiser),
  };
  return (x: Tensor, packing: Packing, options?: GruOptions): Tensor => gru(x, packing, weights, options);
}

/** Normalises each row of [rows, size], with `name.gain` and `name.bias` [size]. */
export function layerNormLayer(parameters: Parameters, name: string, { size }: { size: number }) {
  const gain = parameters.add(`${name}.gain`, [size], initialisers.constant(1));
  const bias = parameters.add(`${name}.bias`, [size], initialisers.constant(0));
  return (x: Tensor): Tensor => layerNorm(x, gain, bias);
}
