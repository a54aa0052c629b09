// The order of operations in a stack, for training and inference alike. Each supplies its own operations.

import { attention, type HeadOptions } from '../ops/attention.ts';
import { defineKernel } from '../ops/define-kernel.ts';
import { add, multiply } from '../ops/elementwise.ts';
import { embed } from '../ops/embed.ts';
import { layerNorm, rmsNorm } from '../ops/layer-norm.ts';
import type { Activation } from '../ops/matmul.ts';
import { requireShape } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { biasPlaces } from './positions.ts';
import { positionsOf, type StackSettings } from './stack.ts';

export interface Operations {
  /** The weights of one dimension, by name. */
  readonly vectors: ReadonlyMap<string, Tensor>;
  /** residual + activation(x weightᵀ + bias), with `name.weight` and `name.bias`. A `sparse` x is mostly zeros. */
  project(name: string, x: Tensor, options?: { activation?: Activation; residual?: Tensor; sparse?: boolean }): Tensor;
  /** [positions, width]: rows of the stack's waves, or of its learned table. */
  positionRows(stack: StackSettings, positions: Uint32Array): Tensor;
  /** Dropout, on the first layer's input. */
  drop?(x: Tensor): Tensor;
  /** Runs one layer. This is where inference frees the layer's tensors, and then its `spent` input. */
  layer(work: () => Tensor, spent?: Tensor): Tensor;
}

export interface Attentions {
  /** From queries, keys and values [rows, 3 * inner]. */
  self(joined: Tensor, layer: number): Tensor;
  /** From queries [rows, inner], for a stack with cross-attention. */
  cross?(query: Tensor, layer: number): Tensor;
}

/** The states that a stack with cross-attention attends to: a sequence of them for each of its own. */
export interface Memory {
  states: Tensor;
  lengths: readonly number[];
}

const scale = defineKernel({
  name: 'scale',
  inputs: ['x'],
  uniforms: { factor: 'f32' },
  rowwise: true,
  forward: 'output[index] = x[index] * params.factor;',
  backward: { x: 'xGradient[index] = outputGradient[index] * params.factor;' },
});

export function crossOptions({ heads, headSize, scaleAttention }: StackSettings): HeadOptions {
  return { heads, headSize, scale: scaleAttention ? undefined : 1 };
}

/** For self-attention over at most `longest` rows. */
export function selfOptions({ vectors }: Operations, stack: StackSettings, longest: number): HeadOptions {
  const table = vectors.get(`${stack.name}.positionBias`);
  return { bias: table && embed(table, biasPlaces(stack, longest)), ...crossOptions(stack) };
}

/** From embedded rows [rows, width], at the given positions, to the stack's last states. */
export function runStack(
  operations: Operations,
  stack: StackSettings,
  embedded: Tensor,
  positions: Uint32Array,
  attentions: Attentions,
): Tensor {
  const { vectors, project } = operations;
  const { activation, epsilon } = stack;
  const pre = stack.normPlacement === 'pre';
  const norm = (name: string, x: Tensor) => {
    const [gain, bias] = [vectors.get(`${name}.norm.gain`)!, vectors.get(`${name}.norm.bias`)];
    return bias ? layerNorm(x, gain, bias, { epsilon }) : rmsNorm(x, gain, { epsilon });
  };
  const block = (name: string, x: Tensor, inner: (input: Tensor) => Tensor, sparse = false) => {
    const sum = project(`${name}.output`, inner(pre ? norm(name, x) : x), { residual: x, sparse });
    return pre ? sum : norm(name, sum);
  };
  const widen = (name: string, x: Tensor) =>
    stack.gated
      ? multiply(project(`${name}.gate`, x, { activation }), project(`${name}.input`, x))
      : project(`${name}.input`, x, { activation });
  const runLayer = (layer: number, input: Tensor) => {
    const name = `${stack.name}.${layer}`;
    const { self, cross } = attentions;
    let states = block(`${name}.self`, input, (x) => self(project(`${name}.self.input`, x), layer));
    if (cross) states = block(`${name}.cross`, states, (x) => cross(project(`${name}.cross.query`, x), layer));
    return block(`${name}.feedForward`, states, (x) => widen(`${name}.feedForward`, x), activation === 'relu');
  };

  let states = stack.scaleInput ? scale({ x: embedded }, { factor: Math.sqrt(stack.width) }) : embedded;
  if (stack.positions !== 'relative') states = add(states, operations.positionRows(stack, positions));
  if (stack.inputNorm) states = norm(`${stack.name}.input`, states);
  states = operations.drop?.(states) ?? states;
  for (let layer = 0; layer < stack.layers; layer++) {
    const input = states;
    states = operations.layer(() => runLayer(layer, input), input === embedded ? undefined : input);
  }
  if (pre) states = norm(stack.name, states);
  return stack.scaleOutput ? scale({ x: states }, { factor: stack.width ** -0.5 }) : states;
}

/** `runStack` on whole sequences, which lie end to end. */
export function runSequences(
  operations: Operations,
  stack: StackSettings,
  embedded: Tensor,
  lengths: readonly number[],
  memory?: Memory,
): Tensor {
  const positions = positionsOf(stack, lengths);
  requireShape('The embedded rows', embedded, [positions.length, stack.width]);
  if (stack.crossAttention !== (memory !== undefined)) {
    throw new RangeError('A stack takes a memory if it has cross-attention, and only then');
  }
  const longest = lengths.reduce((most, length) => Math.max(most, length));
  const within = { ...selfOptions(operations, stack, longest), lengths, causal: stack.causal };
  const across = { ...crossOptions(stack), lengths, memoryLengths: memory?.lengths };
  return runStack(operations, stack, embedded, positions, {
    self: (joined) => attention(joined, joined, within),
    cross:
      memory &&
      ((query, layer) =>
        attention(query, operations.project(`${stack.name}.${layer}.cross.memory`, memory.states), across)),
  });
}
