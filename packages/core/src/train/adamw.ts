// The AdamW optimiser, with gradients clipped by their global norm. A step only records dispatches.

import { adamwKernel, partialSumsKernel } from '@foreword/kernels';
import type { Parameters } from '../layers/parameters.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { rowRanges, type Tensor } from '../runtime/tensor.ts';
import type { TrainingSettings } from './settings.ts';

export type AdamWSettings = Pick<TrainingSettings, 'beta1' | 'beta2' | 'weightDecay' | 'clipNorm'>;

/** One sum [1] of all the tensors' values or squares, added in a fixed order. */
function total(gpu: Gpu, tensors: readonly Tensor[], squared: boolean): Tensor {
  const { kernel, valuesPerSum, valuesPerGroup } = partialSumsKernel(gpu.variant, squared);
  const pieces = tensors.flatMap((tensor) =>
    rowRanges(tensor).map(({ start, count }) => ({ values: tensor.from(start), size: count * tensor.columns })),
  );
  const sums = gpu.empty([pieces.reduce((count, { size }) => count + Math.ceil(size / valuesPerSum), 0)]);
  let offset = 0;
  for (const { values, size } of pieces) {
    gpu.run(kernel, { values, sums }, { size, offset }, Math.ceil(size / valuesPerGroup));
    offset += Math.ceil(size / valuesPerSum);
  }
  return sums.size > 1 ? total(gpu, [sums], false) : sums;
}

export class AdamW {
  readonly #gpu: Gpu;
  readonly #settings: AdamWSettings;
  readonly #slots: { name: string; weights: Tensor; mean: Tensor; variance: Tensor }[];

  constructor({ gpu, named }: Parameters, settings: AdamWSettings) {
    this.#gpu = gpu;
    this.#settings = settings;
    this.#slots = [...named].map(([name, weights]) => ({
      name,
      weights,
      mean: gpu.zeros(weights.shape).keep(),
      variance: gpu.zeros(weights.shape).keep(),
    }));
  }

  /** The running averages, which are all the state that there is. */
  get moments(): Map<string, Tensor> {
    return new Map(
      this.#slots.flatMap(({ name, mean, variance }) => [
        [`mean/${name}`, mean],
        [`variance/${name}`, variance],
      ]),
    );
  }

  /**
   * Applies update number `step`, counting from 1, with one gradient for each parameter in order.
   * Call it in a scope. Returns the squared norm [1] of the gradients before clipping.
   */
  update(gradients: readonly Tensor[], step: number, learningRate: number): Tensor {
    const { beta1, beta2, weightDecay, clipNorm } = this.#settings;
    const { kernel, valuesPerGroup } = adamwKernel(this.#gpu.variant);
    const squaredNorm = total(this.#gpu, gradients, true);
    const rates = {
      clipNorm,
      meanRate: 1 - beta1,
      varianceRate: 1 - beta2,
      stepSize: learningRate / (1 - beta1 ** step),
      varianceScale: 1 / (1 - beta2 ** step),
    };
    for (const [index, { name, weights, mean, variance }] of this.#slots.entries()) {
      const gradient = gradients[index];
      if (gradient?.shape.join() !== weights.shape.join()) {
        throw new RangeError(`"${name}" has shape [${weights.shape}], but its gradient has [${gradient?.shape ?? ''}]`);
      }
      // Biases and gains are not pulled towards zero.
      const shrink = weights.shape.length > 1 ? 1 - learningRate * weightDecay : 1;
      for (const { start, count } of rowRanges(weights)) {
        const size = count * weights.columns;
        const buffers = {
          gradient: gradient.from(start),
          squaredNorm,
          weights: weights.from(start),
          mean: mean.from(start),
          variance: variance.from(start),
        };
        this.#gpu.run(kernel, buffers, { ...rates, size, shrink }, Math.ceil(size / valuesPerGroup));
      }
      weights.changed();
    }
    return squaredNorm;
  }

  dispose(): void {
    for (const tensor of this.moments.values()) tensor.dispose();
  }
}
