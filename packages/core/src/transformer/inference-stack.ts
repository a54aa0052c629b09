// A stack for inference on whole sequences. Its weights stay packed on the GPU.

import type { WeightStorage, Weights } from '../model/model.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Memory, runSequences } from './layers.ts';
import { ResidentWeights } from './resident.ts';
import { type StackSettings, stackShapes } from './stack.ts';

export class InferenceStack {
  readonly settings: StackSettings;
  readonly #weights: ResidentWeights;

  /** `width`, `feedForward` and `heads * headSize` must be multiples of 16. */
  constructor(
    gpu: Gpu,
    settings: StackSettings,
    weights: Weights,
    { storage = 'f32' }: { storage?: WeightStorage } = {},
  ) {
    this.settings = settings;
    this.#weights = ResidentWeights.upload(gpu, weights, [settings], { shapes: stackShapes(settings), storage });
  }

  /** From embedded rows [rows, width], sequence after sequence, to the last states. Call it inside a scope. */
  run(embedded: Tensor, lengths: readonly number[], { memory }: { memory?: Memory } = {}): Tensor {
    return runSequences(this.#weights, this.settings, embedded, lengths, memory);
  }

  dispose(): void {
    this.#weights.dispose();
  }
}
