// The order of operations in a Transformer, for training and inference alike. Each supplies its own operations.

import type { HeadOptions } from '../ops/attention.ts';
import { defineKernel } from '../ops/define-kernel.ts';
import { embed } from '../ops/embed.ts';
import { layerNorm, rmsNorm } from '../ops/layer-norm.ts';
import type { Activation } from '../ops/matmul.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { biasPlaces } from './positions.ts';
import type { Stack, TransformerSettings } from './settings.ts';

export type Ids = ArrayLike<number>;

export interface Operations {
  readonly settings: TransformerSettings;
  /** The weights of one dimension, by name. */
  readonly vectors: ReadonlyMap<string, Tensor>;
  /** residual + activation(x weightᵀ + bias), with `name.weight` and `name.bias`. */
  project(name: string, x: Tensor, options?: { activation?: Activation; residual?: Tensor }): Tensor;
  /** Runs one layer. This is where inference frees the layer's tensors. */
  layer(x: Tensor, work: () => Tensor): Tensor;
}

export interface Attentions {
  /** From queries, keys and values [rows, 3 * inner]. */
  self(joined: Tensor, layer: number): Tensor;
  /** From queries [rows, inner]. The encoder has none. */
  cross?(query: Tensor, layer: number): Tensor;
}

const product = defineKernel({
  name: 'elementwiseProduct',
  inputs: ['a', 'b'],
  rowwise: true,
  forward: 'output[index] = a[index] * b[index];',
  backward: {
    a: 'aGradient[index] = outputGradient[index] * b[index];',
    b: 'bGradient[index] = outputGradient[index] * a[index];',
  },
});

const scale = defineKernel({
  name: 'scale',
  inputs: ['x'],
  uniforms: { factor: 'f32' },
  rowwise: true,
  forward: 'output[index] = x[index] * params.factor;',
  backward: { x: 'xGradient[index] = outputGradient[index] * params.factor;' },
});

export function scaleEmbeddings({ scaleEmbeddings, width }: TransformerSettings, x: Tensor): Tensor {
  return scaleEmbeddings ? scale({ x }, { factor: Math.sqrt(width) }) : x;
}

/** For a stack's self-attention over at most `longest` tokens, or with no stack for cross-attention. */
export function headOptions({ settings, vectors }: Operations, stack?: Stack, longest = 0): HeadOptions {
  const table = stack && vectors.get(`${stack}.positionBias`);
  return {
    heads: settings.heads,
    headSize: settings.headSize,
    scale: settings.scaleAttention ? undefined : 1,
    bias: table && embed(table, biasPlaces(settings, stack, longest)),
  };
}

/** From embedded tokens [rows, width] to the stack's last states. The decoder's are ready for the output layer. */
export function runStack(operations: Operations, stack: Stack, embedded: Tensor, attentions: Attentions): Tensor {
  const { settings, vectors, project } = operations;
  const { activation, epsilon } = settings;
  const pre = settings.normPlacement === 'pre';
  const norm = (name: string, x: Tensor) => {
    const [gain, bias] = [vectors.get(`${name}.norm.gain`)!, vectors.get(`${name}.norm.bias`)];
    return bias ? layerNorm(x, gain, bias, { epsilon }) : rmsNorm(x, gain, { epsilon });
  };
  const block = (name: string, x: Tensor, inner: (input: Tensor) => Tensor) => {
    const sum = project(`${name}.output`, inner(pre ? norm(name, x) : x), { residual: x });
    return pre ? sum : norm(name, sum);
  };
  const widen = (name: string, x: Tensor) =>
    settings.gated
      ? product({ a: project(`${name}.gate`, x, { activation }), b: project(`${name}.input`, x) })
      : project(`${name}.input`, x, { activation });
  const runLayer = (layer: number, input: Tensor) => {
    const name = `${stack}.${layer}`;
    const { self, cross } = attentions;
    let states = block(`${name}.self`, input, (x) => self(project(`${name}.self.input`, x), layer));
    if (cross) states = block(`${name}.cross`, states, (x) => cross(project(`${name}.cross.query`, x), layer));
    return block(`${name}.feedForward`, states, (x) => widen(`${name}.feedForward`, x));
  };

  let states = embedded;
  for (let layer = 0; layer < settings[`${stack}Layers`]; layer++) {
    const input = states;
    states = operations.layer(input, () => runLayer(layer, input));
  }
  if (pre) states = norm(stack, states);
  return stack === 'decoder' && settings.scaleOutput
    ? scale({ x: states }, { factor: settings.width ** -0.5 })
    : states;
}

const SIDES = { encoder: 'source', decoder: 'target' } as const;

export function requireTokens(settings: TransformerSettings, stack: Stack, ids: readonly number[]): void {
  const vocabulary = settings[`${SIDES[stack]}Vocabulary`];
  const wrong = ids.findIndex((id) => !(Number.isInteger(id) && id >= 0 && id < vocabulary));
  if (wrong >= 0) throw new RangeError(`${ids[wrong]} is not one of the model's ${vocabulary} ${SIDES[stack]} tokens`);
}

/** Joins sequences end to end, and refuses those that the stack cannot take. */
export function joinSequences(settings: TransformerSettings, stack: Stack, sequences: readonly Ids[]) {
  const side = SIDES[stack];
  const lengths = sequences.map(({ length }) => length);
  if (lengths.length === 0) throw new RangeError(`A batch needs at least one ${side}`);
  const wrongLength = lengths.find((length) => length < 1 || length > settings.maxPositions);
  if (wrongLength !== undefined) {
    throw new RangeError(`A ${side} has ${wrongLength} tokens, and this model takes 1 to ${settings.maxPositions}`);
  }
  const ids = sequences.flatMap((sequence) => Array.from(sequence));
  requireTokens(settings, stack, ids);
  return {
    ids: Uint32Array.from(ids),
    positions: Uint32Array.from(lengths.flatMap((length) => Array.from({ length }, (_, position) => position))),
    lengths,
    longest: lengths.reduce((longest, length) => Math.max(longest, length)),
  };
}
