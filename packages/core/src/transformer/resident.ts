// Weights as inference keeps them on the GPU, packed, and the operations on them.

import { requireWeight } from '../layers/parameters.ts';
import type { Model, Weight, WeightStorage, Weights } from '../model/model.ts';
import { countValues } from '../model/safetensors.ts';
import { eachWeight } from '../model/shards.ts';
import { floatsOf, heldForm } from '../model/weights.ts';
import type { HeadOptions } from '../ops/attention.ts';
import { gatherRows } from '../ops/embed.ts';
import type { Rows } from '../ops/layer-norm.ts';
import { type PackedLinearOptions, PackedMatrix } from '../ops/packed.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { crossOptions, type Operations, selfOptions } from './layers.ts';
import { sinusoids } from './positions.ts';
import type { StackSettings } from './stack.ts';

export interface Residence {
  shapes: ReadonlyMap<string, readonly number[]>;
  storage: WeightStorage;
  /** Outputs whose `output.bias` rules them out. */
  absent?: readonly number[];
}

/** WGSL does not promise infinities. */
const MASKED = -1e30;
/** A driver keeps its own copy of what is uploaded until the device has caught up. */
const VALUES_BETWEEN_WAITS = 2 ** 23;

export class ResidentWeights implements Operations {
  readonly gpu: Gpu;
  readonly vectors = new Map<string, Tensor>();
  readonly #residence: Residence;
  readonly #matrices = new Map<string, PackedMatrix>();
  readonly #waves = new Map<string, Tensor>();
  #users = 1;

  private constructor(gpu: Gpu, residence: Residence) {
    this.gpu = gpu;
    this.#residence = residence;
  }

  static upload(gpu: Gpu, weights: Weights, stacks: readonly StackSettings[], residence: Residence): ResidentWeights {
    const resident = new ResidentWeights(gpu, residence);
    try {
      for (const [name, weight] of weights) resident.#add(name, weight);
      return resident.#complete(stacks);
    } catch (error) {
      resident.dispose();
      throw error;
    }
  }

  /** Reads and uploads one weight at a time. */
  static async stream(
    gpu: Gpu,
    model: Pick<Model, 'weights' | 'weightStream'>,
    stacks: readonly StackSettings[],
    residence: Residence,
  ): Promise<ResidentWeights> {
    const resident = new ResidentWeights(gpu, residence);
    try {
      let waiting = 0;
      for await (const [name, weight] of eachWeight(model, residence)) {
        resident.#add(name, weight);
        waiting += countValues(weight.shape);
        if (waiting < VALUES_BETWEEN_WAITS) continue;
        await gpu.finish();
        waiting = 0;
      }
      return resident.#complete(stacks);
    } catch (error) {
      resident.dispose();
      throw error;
    }
  }

  readonly project = (name: string, x: Rows, options?: PackedLinearOptions) =>
    this.matrix(`${name}.weight`).linear(x, { bias: this.vectors.get(`${name}.bias`), ...options });

  /**
   * For the steps of a search, which are most of the work. Rounding moves the score of a likely token very little.
   * That of a forced token may move several times as much, so the encoder and the prefix are not rounded.
   */
  readonly rounding: Operations = {
    vectors: this.vectors,
    project: (name, x, options) => this.project(name, x, { rounded: true, ...options }),
    positionRows: (stack, positions) => this.positionRows(stack, positions),
    layer: (work, spent) => this.layer(work, spent),
  };

  matrix(name: string): PackedMatrix {
    return this.#matrices.get(name)!;
  }

  positionRows(stack: StackSettings, positions: Uint32Array): Tensor {
    const [waves, places] = [this.#waves.get(stack.name), this.gpu.upload(positions)];
    return waves ? gatherRows(waves, places) : this.matrix(`${stack.name}.positions.weight`).rows(places);
  }

  /** All of the stack's waves or learned positions, [maxPositions, width], if it adds any. */
  positionTable(stack: StackSettings): Tensor | undefined {
    if (stack.positions === 'learned' && !this.#waves.has(stack.name)) {
      const all = Uint32Array.from({ length: stack.maxPositions }, (_, position) => position);
      this.#waves.set(stack.name, this.positionRows(stack, all).keep());
    }
    return this.#waves.get(stack.name);
  }

  /** `selfOptions` for any length, with a bias that is gathered only once. */
  selfOptions(stack: StackSettings): HeadOptions {
    const gather = () => selfOptions(this, stack, stack.maxPositions).bias!;
    return {
      bias: this.vectors.get(`${stack.name}.positionBias`)?.derived('by distance', gather),
      ...crossOptions(stack),
    };
  }

  /** The next layer then reuses the same buffers, and with them the same bind groups. */
  layer(work: () => Tensor, spent?: Tensor): Tensor {
    const output = this.gpu.scope(() => work().keep());
    spent?.dispose();
    return this.gpu.adopt(output);
  }

  /** For one more user, who disposes of them too. `undefined` if they have been freed. */
  share(): this | undefined {
    if (this.#users === 0) return undefined;
    this.#users++;
    return this;
  }

  dispose(): void {
    if (--this.#users > 0) return;
    for (const held of [this.vectors, this.#matrices, this.#waves]) for (const own of held.values()) own.dispose();
  }

  #add(name: string, weight: Weight): void {
    const { shapes, storage, absent = [] } = this.#residence;
    const shape = shapes.get(name);
    if (!shape) return;
    requireWeight(weight, name, shape);
    (this.vectors.get(name) ?? this.#matrices.get(name))?.dispose();
    if (shape.length > 1) {
      this.#matrices.set(name, new PackedMatrix(this.gpu, weight, storage));
      return;
    }
    const values = floatsOf(heldForm(weight)).slice();
    if (name === 'output.bias') for (const id of absent) values[id] = MASKED;
    this.vectors.set(name, this.gpu.upload(values).keep());
  }

  #complete(stacks: readonly StackSettings[]): this {
    for (const [name, shape] of this.#residence.shapes) {
      if (!this.vectors.has(name) && !this.#matrices.has(name)) requireWeight(undefined, name, shape);
    }
    for (const stack of stacks.filter(({ positions }) => positions === 'sinusoidal' || positions === 'fairseq')) {
      this.#waves.set(stack.name, this.gpu.upload(sinusoids(stack), [stack.maxPositions, stack.width]).keep());
    }
    return this;
  }
}
