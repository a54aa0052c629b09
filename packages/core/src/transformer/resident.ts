// A Transformer's weights as inference keeps them on the GPU, and the operations on them.

import { storedValues } from '../layers/parameters.ts';
import type { WeightStorage, Weights } from '../model/model.ts';
import { add } from '../ops/elementwise.ts';
import { gatherRows } from '../ops/embed.ts';
import { PackedMatrix } from '../ops/packed.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { type Ids, type Operations, scaleEmbeddings } from './layers.ts';
import { sinusoids } from './positions.ts';
import { embeddingName, outputName, type Stack, type TransformerSettings, transformerShapes } from './settings.ts';

/** WGSL does not promise infinities. */
const MASKED = -1e30;

function masked(bias: Float32Array, absent: Ids): Float32Array {
  const copy = bias.slice();
  for (const id of Array.from(absent)) copy[id] = MASKED;
  return copy;
}

export class ResidentWeights implements Operations {
  readonly gpu: Gpu;
  readonly settings: TransformerSettings;
  readonly vectors = new Map<string, Tensor>();
  readonly #matrices = new Map<string, PackedMatrix>();
  readonly #sinusoids: Tensor | undefined;

  constructor(gpu: Gpu, settings: TransformerSettings, weights: Weights, storage: WeightStorage, absent: Ids = []) {
    this.gpu = gpu;
    this.settings = settings;
    try {
      for (const [name, shape] of transformerShapes(settings)) {
        const stored = storedValues(weights, name, shape);
        const data = name === 'output.bias' ? masked(stored, absent) : stored;
        if (shape.length === 1) this.vectors.set(name, gpu.upload(data).keep());
        else this.#matrices.set(name, new PackedMatrix(gpu, { shape, data }, storage));
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
    if (settings.positions === 'sinusoidal') {
      this.#sinusoids = gpu.upload(sinusoids(settings), [settings.maxPositions, settings.width]).keep();
    }
  }

  readonly project: Operations['project'] = (name, x, options) =>
    this.#matrices.get(`${name}.weight`)!.linear(x, { ...options, bias: this.vectors.get(`${name}.bias`) });

  /** The next layer then reuses the same buffers, and with them the same bind groups. */
  layer(x: Tensor, work: () => Tensor): Tensor {
    const output = this.gpu.scope(() => work().keep());
    x.dispose();
    return this.gpu.adopt(output);
  }

  embed(stack: Stack, tokens: Tensor<'u32'>, positions: Uint32Array): Tensor {
    const rows = this.#matrices.get(embeddingName(this.settings, stack))!.rows(tokens);
    const scaled = scaleEmbeddings(this.settings, rows);
    return this.#sinusoids ? add(scaled, gatherRows(this.#sinusoids, this.gpu.upload(positions))) : scaled;
  }

  /** [rows, targetVocabulary], or with a column for each of `picks`. */
  logits(states: Tensor, picks?: Uint32Array): Tensor {
    return this.#matrices
      .get(outputName(this.settings))!
      .linear(states, { bias: this.vectors.get('output.bias'), picks });
  }

  dispose(): void {
    for (const held of [...this.vectors.values(), ...this.#matrices.values(), this.#sinusoids]) held?.dispose();
  }
}
