// The AdamW optimiser, with gradients clipped by their global norm, which can leave chosen matrices to Muon.
// A step only records dispatches.

import { adamwKernel } from '@foreword/kernels';
import type { Parameters } from '../layers/parameters.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { rowRanges, type Tensor } from '../runtime/tensor.ts';
import { muonUpdate } from './muon.ts';
import type { TrainingSettings } from './settings.ts';
import { total } from './total.ts';

export type AdamWSettings = Pick<TrainingSettings, 'beta1' | 'beta2' | 'weightDecay' | 'clipNorm'>;

export class AdamW {
  readonly #gpu: Gpu;
  readonly #settings: AdamWSettings;
  /** A matrix that Muon updates has no variance. */
  readonly #slots: { name: string; weights: Tensor; mean: Tensor; variance?: Tensor }[];

  constructor({ gpu, named }: Parameters, settings: AdamWSettings, byMuon?: (name: string) => boolean) {
    this.#gpu = gpu;
    this.#settings = settings;
    this.#slots = [...named].map(([name, weights]) => {
      const zeros = () => gpu.zeros(weights.shape).keep();
      const muon = weights.shape.length === 2 && weights.pieces.length === 1 && byMuon?.(name);
      return { name, weights, mean: zeros(), variance: muon ? undefined : zeros() };
    });
  }

  /** The running averages, which are all the state that there is. */
  get moments(): Map<string, Tensor> {
    const moments = new Map<string, Tensor>();
    for (const { name, mean, variance } of this.#slots) {
      moments.set(`mean/${name}`, mean);
      if (variance) moments.set(`variance/${name}`, variance);
    }
    return moments;
  }

  /**
   * Applies update number `step`, counting from 1, with one gradient for each parameter in order.
   * Call it in a scope. Returns the squared norm [1] of the gradients before clipping.
   */
  update(gradients: readonly Tensor[], step: number, rate: number, rateFactor?: (name: string) => number): Tensor {
    const { beta1, beta2, weightDecay, clipNorm } = this.#settings;
    const { kernel, valuesPerGroup } = adamwKernel();
    const squaredNorm = total(this.#gpu, gradients, true);
    const rates = {
      clipNorm,
      meanRate: 1 - beta1,
      varianceRate: 1 - beta2,
      varianceScale: 1 / (1 - beta2 ** step),
    };
    for (const [index, { name, weights, mean, variance }] of this.#slots.entries()) {
      const gradient = gradients[index];
      if (gradient?.shape.join() !== weights.shape.join()) {
        throw new RangeError(`"${name}" has shape [${weights.shape}], but its gradient has [${gradient?.shape ?? ''}]`);
      }
      const learningRate = rate * (rateFactor?.(name) ?? 1);
      const stepSize = learningRate / (1 - beta1 ** step);
      // Biases and gains are not pulled towards zero.
      const shrink = weights.shape.length > 1 ? 1 - learningRate * weightDecay : 1;
      weights.changed();
      if (!variance) {
        muonUpdate({ weights, mean, gradient, squaredNorm }, { learningRate, shrink, clipNorm });
        continue;
      }
      for (const { start, count } of rowRanges(weights)) {
        const size = count * weights.columns;
        const buffers = {
          gradient: gradient.from(start),
          squaredNorm,
          weights: weights.from(start),
          mean: mean.from(start),
          variance: variance.from(start),
        };
        this.#gpu.run(kernel, buffers, { ...rates, stepSize, size, shrink }, Math.ceil(size / valuesPerGroup));
      }
    }
    return squaredNorm;
  }

  dispose(): void {
    for (const tensor of this.moments.values()) tensor.dispose();
  }
}
