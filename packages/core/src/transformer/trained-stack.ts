// A stack for training: whole sequences at once, on ragged batches, with gradients.

import { type Initialiser, initialisers, type Parameters } from '../layers/parameters.ts';
import type { Random } from '../layers/random.ts';
import { add, dropout } from '../ops/elementwise.ts';
import { embed } from '../ops/embed.ts';
import { settled } from '../ops/layer-norm.ts';
import { linear } from '../ops/matmul.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Memory, type Operations, runSequences } from './layers.ts';
import { sinusoids } from './positions.ts';
import { type StackSettings, stackShapes } from './stack.ts';

export interface DropoutOptions {
  /** The rate for the embeddings and for what each block adds to its input. It needs `random`. */
  dropout?: number;
  random?: Random;
}

function stackInitialiser(name: string, shape: readonly number[], depth: number): Initialiser {
  if (shape.length === 1) return initialisers.constant(name.endsWith('.gain') ? 1 : 0);
  // Blocks start by adding little, so that deep stacks train without a long warm-up.
  return initialisers.uniform((shape[1]! * (name.endsWith('.output.weight') ? depth / 2 : 1)) ** -0.5);
}

export class TransformerStack {
  readonly settings: StackSettings;
  readonly #weights = new Map<string, Tensor>();
  #sinusoids: Float32Array | undefined;

  /**
   * Adds the weights of `stackShapes` to `parameters`, which owns them. Its `add` may rename them or freeze some.
   * `depth` counts the layers of the whole network.
   */
  constructor(parameters: Pick<Parameters, 'add'>, settings: StackSettings, depth = settings.layers) {
    this.settings = settings;
    for (const [name, shape] of stackShapes(settings)) {
      this.#weights.set(name, parameters.add(name, shape, stackInitialiser(name, shape, depth)));
    }
  }

  /** From embedded rows [rows, width], sequence after sequence, to the last states. */
  run(embedded: Tensor, lengths: readonly number[], options: DropoutOptions & { memory?: Memory } = {}): Tensor {
    const { dropout: rate = 0, random, memory } = options;
    if (rate !== 0 && !random) throw new RangeError('Dropout needs `random`');
    const weights = this.#weights;
    const drop = (x: Tensor) => dropout(x, rate, random?.uint32() ?? 0);
    const operations: Operations = {
      vectors: weights,
      drop,
      project(name, x, { activation, residual } = {}) {
        const output = linear(settled(x), weights.get(`${name}.weight`)!, {
          bias: weights.get(`${name}.bias`),
          activation,
        });
        return residual ? add(residual, drop(output)) : output;
      },
      positionRows: ({ name }, positions) =>
        embed(weights.get(`${name}.positions.weight`) ?? this.#waves(embedded, lengths), positions),
      layer: (work) => work(),
    };
    return runSequences(operations, this.settings, embedded, lengths, memory);
  }

  #waves({ gpu }: Tensor, lengths: readonly number[]): Tensor {
    const { width } = this.settings;
    const longest = lengths.reduce((most, length) => Math.max(most, length));
    this.#sinusoids ??= sinusoids(this.settings);
    return gpu.upload(this.#sinusoids.subarray(0, longest * width), [longest, width]);
  }
}
