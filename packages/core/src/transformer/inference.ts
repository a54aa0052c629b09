// A Transformer for translating: its weights stay packed on the GPU, and each batch of sources gets a decoder.

import type { WeightStorage, Weights } from '../model/model.ts';
import { attention } from '../ops/attention.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { requireWhole } from '../search/beam.ts';
import { rowsInOneBinding } from './cache.ts';
import { Decoder } from './decoder.ts';
import { DecoderPasses } from './decoder-passes.ts';
import { headOptions, type Ids, joinSequences, runStack } from './layers.ts';
import { ResidentWeights } from './resident.ts';
import type { TransformerSettings } from './settings.ts';

export interface InferenceOptions {
  /** How matrices are kept on the GPU; `f32` if left out. Arithmetic is always in f32. */
  storage?: WeightStorage;
  /** Tokens that are never generated or ranked. They may still be forced. */
  banned?: Ids;
  /** Tokens that are no part of the model's distribution, so that they take no share of it. It needs `outputBias`. */
  absent?: Ids;
  /** The decoder layers, from 0, whose cross-attention `decoder.attention` gives. */
  attentionLayers?: readonly number[];
}

export class InferenceTransformer {
  readonly settings: TransformerSettings;
  /** The most source tokens that `encode` takes at once. */
  readonly maxBatchTokens: number;
  readonly #weights: ResidentWeights;
  readonly #banned: number[];
  readonly #attentionLayers: readonly number[];

  constructor(gpu: Gpu, settings: TransformerSettings, weights: Weights, options: InferenceOptions = {}) {
    this.settings = settings;
    this.maxBatchTokens = rowsInOneBinding(gpu, settings);
    this.#banned = [options.banned ?? [], options.absent ?? []].flatMap((ids) => Array.from(ids));
    this.#attentionLayers = options.attentionLayers ?? [];
    for (const layer of this.#attentionLayers) requireWhole('An attention layer', layer, 0, settings.decoderLayers - 1);
    this.#weights = new ResidentWeights(gpu, settings, weights, options.storage ?? 'f32', options.absent);
  }

  /** Records the encoder's work and returns at once. Each source ends with its end token. Dispose of the result. */
  encode(sources: readonly Ids[]): Decoder {
    const weights = this.#weights;
    const { gpu, settings } = weights;
    const { ids, positions, lengths, longest } = joinSequences(settings, 'encoder', sources);
    if (ids.length > this.maxBatchTokens) {
      throw new RangeError(`A batch has ${ids.length} source tokens, and this adapter takes ${this.maxBatchTokens}`);
    }
    const memories = gpu.scope(() => {
      const within = { ...headOptions(weights, 'encoder', longest), lengths };
      const embedded = weights.embed('encoder', gpu.upload(ids), positions);
      const encoded = runStack(weights, 'encoder', embedded, { self: (joined) => attention(joined, joined, within) });
      const project = (_: unknown, layer: number) => weights.project(`decoder.${layer}.cross.memory`, encoded);
      return Array.from({ length: settings.decoderLayers }, project).map((memory) => memory.keep());
    });
    return new Decoder(new DecoderPasses(weights, memories, lengths, this.#attentionLayers), this.#banned);
  }

  dispose(): void {
    this.#weights.dispose();
  }
}
