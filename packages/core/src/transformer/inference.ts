// A Transformer for translating: its weights stay packed on the GPU, and each batch of sources gets a decoder.

import type { Model, WeightStorage, WeightStream, Weights } from '../model/model.ts';
import type { Gpu } from '../runtime/gpu.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { requireWhole, stepsPerRead } from '../search/beam.ts';
import { batchTokensOf } from './budgets.ts';
import { rowsInOneBinding } from './cache.ts';
import { Decoder } from './decoder.ts';
import { DecoderPasses } from './decoder-passes.ts';
import { runSequences } from './layers.ts';
import { crossMemories, Padding, recordPadding } from './padding.ts';
import { ResidentWeights } from './resident.ts';
import { embeddingName, stackOf, type TransformerSettings, transformerShapes } from './settings.ts';
import { type Ids, joinSequences } from './tokens.ts';

export interface InferenceOptions {
  /** How matrices are kept on the GPU; `f32` if left out. */
  storage?: WeightStorage;
  /** Tokens that are never generated or ranked. They may still be forced. */
  banned?: Ids;
  /** Tokens that are no part of the model's distribution, so that they take no share of it. It needs `outputBias`. */
  absent?: Ids;
}

/** What each stream has last been loaded as. */
const loaded = new WeakMap<WeightStream, { gpu: Gpu; key: string; resident: Promise<ResidentWeights> }>();

function planOf(settings: TransformerSettings, options: InferenceOptions) {
  const { storage = 'f32', absent = [] } = options;
  const stacks = [stackOf(settings, 'encoder'), stackOf(settings, 'decoder')];
  return [stacks, { shapes: transformerShapes(settings), storage, absent: Array.from(absent) }] as const;
}

export class InferenceTransformer {
  readonly settings: TransformerSettings;
  /** The most source tokens that `encode` takes at once. */
  readonly maxBatchTokens: number;
  /** The source tokens that make a batch of a good size for the device's memory. */
  readonly batchTokens: number;
  /** How many tokens a search makes between its waits for the device. */
  readonly stepsPerRead: number;
  readonly #weights: ResidentWeights;
  readonly #banned: number[];
  #padding: Padding | undefined;
  #disposed = false;

  constructor(
    gpu: Gpu,
    settings: TransformerSettings,
    weights: Weights | ResidentWeights,
    options: InferenceOptions = {},
  ) {
    this.settings = settings;
    this.maxBatchTokens = rowsInOneBinding(gpu, settings);
    this.batchTokens = Math.min(batchTokensOf(gpu, settings), this.maxBatchTokens);
    this.stepsPerRead = stepsPerRead(gpu);
    this.#banned = [options.banned ?? [], options.absent ?? []].flatMap((ids) => Array.from(ids));
    this.#weights =
      weights instanceof ResidentWeights ? weights : ResidentWeights.upload(gpu, weights, ...planOf(settings, options));
  }

  /**
   * Reads and uploads a model's weights one at a time. Transformers that are loaded from one `weightStream` share
   * them, if they differ only in `targetPrefix` or `banned`.
   */
  static async load(
    gpu: Gpu,
    settings: TransformerSettings,
    model: Pick<Model, 'weights' | 'weightStream'>,
    options: InferenceOptions = {},
  ): Promise<InferenceTransformer> {
    const [stacks, residence] = planOf(settings, options);
    const stream = model.weights.size === 0 ? model.weightStream : undefined;
    const key = JSON.stringify([stacks, { ...residence, shapes: [...residence.shapes] }]);
    const earlier = stream && loaded.get(stream);
    const isSame = earlier?.gpu === gpu && earlier.key === key;
    const shared = isSame ? (await earlier.resident.catch(() => undefined))?.share() : undefined;
    if (shared) return new InferenceTransformer(gpu, settings, shared, options);
    const resident = ResidentWeights.stream(gpu, model, stacks, residence);
    if (stream) loaded.set(stream, { gpu, key, resident });
    return new InferenceTransformer(gpu, settings, await resident, options);
  }

  /**
   * Records the encoder's work and returns at once. Each source ends with its end token. Dispose of the result.
   * `attentionLayers` are the decoder's layers, from 0, whose cross-attention it can give.
   */
  encode(sources: readonly Ids[], attentionLayers: readonly number[] = []): Decoder {
    const { gpu } = this.#weights;
    const { ids, lengths } = joinSequences(this.settings, 'encoder', sources);
    const table = this.#weights.matrix(embeddingName(this.settings, 'encoder'));
    return gpu.scope(() => this.encodeRows(table.rows(gpu.upload(ids)), lengths, attentionLayers));
  }

  /** `encode` for sources that are not text: embedded rows [rows, width], source after source. */
  encodeRows(embedded: Tensor, lengths: readonly number[], attentionLayers: readonly number[] = []): Decoder {
    const [weights, { settings, maxBatchTokens }] = [this.#weights, this];
    for (const layer of attentionLayers) requireWhole('An attention layer', layer, 0, settings.decoderLayers - 1);
    if (embedded.rows > maxBatchTokens) {
      throw new RangeError(`A batch has ${embedded.rows} source tokens, and this adapter takes ${maxBatchTokens}`);
    }
    const padding = this.#padding;
    const memories = weights.gpu.scope(() => {
      const encoded =
        padding?.encode(embedded, lengths) ?? runSequences(weights, stackOf(settings, 'encoder'), embedded, lengths);
      return crossMemories(padding ? weights.rounding : weights, settings, encoded).map((memory) => memory.keep());
    });
    const passes = new DecoderPasses(weights, settings, memories, lengths, attentionLayers, padding?.memories);
    return new Decoder(passes, this.#banned);
  }

  /** Encodes a source of the full length, most of it padding, and gives what `usePadding` takes. */
  recordPadding(embedded: Tensor): Promise<Weights> {
    return recordPadding(this.#weights, this.settings, embedded);
  }

  /** From now on, each source is taken to go on with the recorded one's later rows, which are not computed again. */
  usePadding(recorded: Weights): void {
    const padding = new Padding(this.#weights, this.settings, recorded);
    this.#padding?.dispose();
    this.#padding = padding;
  }

  dispose(): void {
    if (!this.#disposed) this.#weights.dispose();
    this.#padding?.dispose();
    this.#disposed = true;
  }
}
