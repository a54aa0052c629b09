// The one specification of a stack of Transformer layers, and the names and shapes of its weights.
// A stack takes embedded rows, so it serves text and speech alike. An importer only maps names onto it.

import { ACTIVATIONS } from '@foreword/kernels';
import { z } from 'zod';

const positive = z.int().min(1);

export const stackSettings = z.strictObject({
  /** What the names of its weights start with. */
  name: z.string(),
  /** The limits keep damaged settings from exhausting memory before the weights contradict them. */
  layers: positive.max(256),
  width: positive.max(2 ** 17),
  heads: positive,
  /** Usually `width / heads`. */
  headSize: positive.multipleOf(4).max(256),
  feedForward: positive.max(2 ** 17),
  activation: z.enum(ACTIVATIONS).default('relu'),
  /** The feed-forward layer is `output(activation(gate(x)) * input(x))`. */
  gated: z.boolean().default(false),
  /** Whether the projections have biases. */
  bias: z.boolean().default(true),

  /**
   * Added to the input: Marian's waves (all sines, then all cosines), fairseq's (a little longer, and counted from 2),
   * or a learned table. Or else T5's bias on attention, by bucketed distance. Or none, for layers that go on from
   * another stack's.
   */
  positions: z.enum(['sinusoidal', 'fairseq', 'learned', 'relative', 'none']).default('sinusoidal'),
  /** The most rows in a sequence. */
  maxPositions: positive.max(65_536).default(512),
  relativeBuckets: z.int().min(4).default(32),
  relativeDistance: positive.default(128),

  /** With `pre`, the stack also ends in a norm. */
  normPlacement: z.enum(['pre', 'post']).default('pre'),
  /** `rms` subtracts no mean and has no bias. */
  norm: z.enum(['layer', 'rms']).default('layer'),
  epsilon: z.number().positive().default(1e-5),
  /** The input goes through a norm once it has its positions, as in BERT. */
  inputNorm: z.boolean().default(false),

  /** Multiply the input by √width, attention scores by 1/√headSize, and the last states by 1/√width. */
  scaleInput: z.boolean().default(false),
  scaleAttention: z.boolean().default(true),
  scaleOutput: z.boolean().default(false),

  /** A row attends only to itself and to earlier rows. */
  causal: z.boolean().default(false),
  /** Each layer also attends to another stack's states. */
  crossAttention: z.boolean().default(false),
});
export type StackSettings = z.output<typeof stackSettings>;

/** Every weight's shape, by name. Projections are [out, in], as in PyTorch. */
export function stackShapes(stack: StackSettings): Map<string, number[]> {
  const { name, width, feedForward, heads } = stack;
  const inner = heads * stack.headSize;
  const shapes = new Map<string, number[]>();
  const projection = (own: string, output: number, input: number) => {
    shapes.set(`${own}.weight`, [output, input]);
    if (stack.bias) shapes.set(`${own}.bias`, [output]);
  };
  const norm = (own: string) => {
    shapes.set(`${own}.norm.gain`, [width]);
    if (stack.norm === 'layer') shapes.set(`${own}.norm.bias`, [width]);
  };

  // [buckets, heads], flat so that it is never quantised.
  if (stack.positions === 'relative') shapes.set(`${name}.positionBias`, [stack.relativeBuckets * heads]);
  if (stack.positions === 'learned') shapes.set(`${name}.positions.weight`, [stack.maxPositions, width]);
  if (stack.inputNorm) norm(`${name}.input`);
  for (let index = 0; index < stack.layers; index++) {
    const layer = `${name}.${index}`;
    // Queries, keys and values, stacked in that order.
    projection(`${layer}.self.input`, 3 * inner, width);
    projection(`${layer}.self.output`, width, inner);
    norm(`${layer}.self`);
    if (stack.crossAttention) {
      projection(`${layer}.cross.query`, inner, width);
      // Keys, then values.
      projection(`${layer}.cross.memory`, 2 * inner, width);
      projection(`${layer}.cross.output`, width, inner);
      norm(`${layer}.cross`);
    }
    if (stack.gated) projection(`${layer}.feedForward.gate`, feedForward, width);
    projection(`${layer}.feedForward.input`, feedForward, width);
    projection(`${layer}.feedForward.output`, width, feedForward);
    norm(`${layer}.feedForward`);
  }
  if (stack.normPlacement === 'pre') norm(name);
  return shapes;
}

/** Each row's place in its sequence, for sequences that lie end to end. Refuses those that the stack cannot take. */
export function positionsOf({ maxPositions }: StackSettings, lengths: readonly number[]): Uint32Array {
  requireLengths(maxPositions, lengths, 'sequence');
  return Uint32Array.from(lengths.flatMap((length) => Array.from({ length }, (_, position) => position)));
}

export function requireLengths(most: number, lengths: readonly number[], what: string): void {
  if (lengths.length === 0) throw new RangeError(`A batch needs at least one ${what}`);
  const wrong = lengths.find((length) => length < 1 || length > most);
  if (wrong !== undefined) throw new RangeError(`A ${what} has ${wrong} tokens, and this model takes 1 to ${most}`);
}
