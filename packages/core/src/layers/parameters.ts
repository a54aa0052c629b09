// A network's named weights on the GPU. One definition of a network serves both a new model and a stored one.

import { ModelError } from '../errors.ts';
import type { Weight, Weights } from '../model/model.ts';
import { countValues } from '../model/safetensors.ts';
import { floatsOf, heldForm } from '../model/weights.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { Random } from './random.ts';

/** Gives one starting value. */
export type Initialiser = (random: Random) => number;

export const initialisers = {
  constant(value: number): Initialiser {
    return () => value;
  },
  uniform(bound: number): Initialiser {
    return (random) => (2 * random.float() - 1) * bound;
  },
  normal(deviation: number): Initialiser {
    return (random) => random.normal() * deviation;
  },
};

export function requireWeight(weight: Weight | undefined, name: string, shape: readonly number[]): Weight {
  if (!weight) throw new ModelError(`The model has no weight "${name}".`);
  if (weight.shape.join() !== shape.join()) {
    throw new ModelError(`The model's weight "${name}" has shape [${weight.shape}], but its settings need [${shape}].`);
  }
  return weight;
}

/** For reading only. The weight itself stays in its stored type. */
function storedValues(weights: Weights, name: string, shape: readonly number[]): Float32Array {
  return floatsOf(heldForm(requireWeight(weights.get(name), name, shape)));
}

/** Reads tensors back as they are now, whatever is recorded afterwards. */
export async function readWeights(tensors: ReadonlyMap<string, Tensor>): Promise<Weights> {
  const entries = [...tensors].map(async ([name, tensor]): Promise<[string, Weight]> => {
    return [name, { shape: [...tensor.shape], data: await tensor.read() }];
  });
  return new Map(await Promise.all(entries));
}

export function writeWeights(tensors: ReadonlyMap<string, Tensor>, weights: Weights): void {
  for (const [name, tensor] of tensors) tensor.write(storedValues(weights, name, tensor.shape));
}

export class Parameters {
  readonly gpu: Gpu;
  readonly #source: Random | Weights;
  readonly #named = new Map<string, Tensor>();

  constructor(gpu: Gpu, source: Random | Weights) {
    this.gpu = gpu;
    this.#source = source;
  }

  get named(): ReadonlyMap<string, Tensor> {
    return this.#named;
  }

  /** In the order in which they were added. */
  get tensors(): Tensor[] {
    return [...this.#named.values()];
  }

  /** The number of values in all. */
  get size(): number {
    return this.tensors.reduce((sum, tensor) => sum + tensor.size, 0);
  }

  /** Makes a parameter, outside any scope. If that fails all are freed, since a half-built network has no owner. */
  add(name: string, shape: readonly number[], initialiser: Initialiser): Tensor {
    try {
      if (this.#named.has(name)) throw new Error(`Two parameters are called "${name}"`);
      const source = this.#source;
      const size = countValues(shape);
      const values =
        source instanceof Random
          ? new Float32Array(size).map(() => initialiser(source))
          : storedValues(source, name, shape);
      const tensor = this.gpu.upload(values, shape).keep();
      this.#named.set(name, tensor);
      return tensor;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  read(): Promise<Weights> {
    return readWeights(this.#named);
  }

  write(weights: Weights): void {
    writeWeights(this.#named, weights);
  }

  /** For fine-tuning with vocabularies that have grown at their ends. Parameters that `weights` lacks stay as they are. */
  async writeLeadingRows(weights: Weights): Promise<void> {
    const own = await this.read();
    for (const [name, { data }] of weights) own.get(name)?.data.set(data);
    this.write(own);
  }

  dispose(): void {
    for (const tensor of this.#named.values()) tensor.dispose();
  }
}
