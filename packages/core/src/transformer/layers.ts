// The order of operations in a stack, for training and inference alike. Each supplies its own operations.

import { attention, type HeadOptions } from '../ops/attention.ts';
import { defineKernel } from '../ops/define-kernel.ts';
import { add, multiply } from '../ops/elementwise.ts';
import { embed } from '../ops/embed.ts';
import { PendingNorm, type Rows, settled } from '../ops/layer-norm.ts';
import type { Activation } from '../ops/matmul.ts';
import { requireShape } from '../ops/spread.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { biasPlaces } from './positions.ts';
import { positionsOf, type StackSettings } from './stack.ts';

export interface Operations {
  /** The weights of one dimension, by name. */
  readonly vectors: ReadonlyMap<string, Tensor>;
  /** residual + activation(x weightᵀ + bias), with `name.weight` and `name.bias`. A `sparse` x is mostly zeros. */
  project(name: string, x: Rows, options?: { activation?: Activation; residual?: Tensor; sparse?: boolean }): Tensor;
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
  /** Either of those together with the projection before it, if one kernel can do both. */
  fused?(kind: 'self' | 'cross', projection: string, x: Rows, layer: number): Tensor | undefined;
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
export function selfOptions(
  { vectors }: Pick<Operations, 'vectors'>,
  stack: StackSettings,
  longest: number,
): HeadOptions {
  const table = vectors.get(`${stack.name}.positionBias`);
  return { bias: table && embed(table, biasPlaces(stack, longest)), ...crossOptions(stack) };
}

export const inputFactor = ({ scaleInput, width }: StackSettings) => (scaleInput ? Math.sqrt(width) : 1);

/** From embedded rows [rows, width], at the given positions, to the stack's last states. */
export function runStack(
  operations: Operations,
  stack: StackSettings,
  embedded: Tensor,
  positions: Uint32Array,
  attentions: Attentions,
): Tensor {
  let placed = stack.scaleInput ? scale({ x: embedded }, { factor: inputFactor(stack) }) : embedded;
  if (stack.positions !== 'relative' && stack.positions !== 'none') {
    placed = add(placed, operations.positionRows(stack, positions));
  }
  return runLayers(operations, stack, placed, attentions, embedded);
}

/** `runStack` from rows that have been scaled and given their positions. It may free them, unless they are `borrowed`. */
export function runLayers(
  operations: Operations,
  stack: StackSettings,
  placed: Tensor,
  { self, cross, fused }: Attentions,
  borrowed?: Tensor,
): Tensor {
  const { vectors, project } = operations;
  const { activation, epsilon } = stack;
  const pre = stack.normPlacement === 'pre';
  const norm = (name: string, x: Tensor) =>
    new PendingNorm(x, vectors.get(`${name}.norm.gain`)!, vectors.get(`${name}.norm.bias`), epsilon);
  // A norm that follows a block is left to the next one, whose first kernel may take it over.
  let lastBlock: string | undefined;
  const block = (name: string, x: Tensor, inner: (input: Rows) => Tensor, sparse = false) => {
    const owner = pre ? name : lastBlock;
    const input = owner === undefined ? x : norm(owner, x);
    lastBlock = name;
    const made = inner(input);
    return project(`${name}.output`, made, { residual: pre ? x : settled(input), sparse });
  };
  const widen = (name: string, x: Rows) =>
    stack.gated
      ? multiply(project(`${name}.gate`, x, { activation }), project(`${name}.input`, x))
      : project(`${name}.input`, x, { activation });
  const runLayer = (layer: number, input: Tensor) => {
    const name = `${stack.name}.${layer}`;
    const attend = (kind: 'self' | 'cross', projection: string, plain: Attentions['self']) => (x: Rows) =>
      fused?.(kind, projection, x, layer) ?? plain(project(projection, x), layer);
    let states = block(`${name}.self`, input, attend('self', `${name}.self.input`, self));
    if (cross) states = block(`${name}.cross`, states, attend('cross', `${name}.cross.query`, cross));
    return block(`${name}.feedForward`, states, (x) => widen(`${name}.feedForward`, x), activation === 'relu');
  };

  let states = stack.inputNorm ? settled(norm(`${stack.name}.input`, placed)) : placed;
  states = operations.drop?.(states) ?? states;
  for (let layer = 0; layer < stack.layers; layer++) {
    const input = states;
    states = operations.layer(() => runLayer(layer, input), input === borrowed ? undefined : input);
  }
  states = settled(norm(pre ? stack.name : lastBlock!, states));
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
