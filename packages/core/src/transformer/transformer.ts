// An encoder-decoder Transformer for training: whole targets at once, on ragged batches, with gradients.

import { type Initialiser, initialisers, type Parameters } from '../layers/parameters.ts';
import type { Random } from '../layers/random.ts';
import { attention } from '../ops/attention.ts';
import { add, dropout } from '../ops/elementwise.ts';
import { embed } from '../ops/embed.ts';
import { linear } from '../ops/matmul.ts';
import { crossEntropy } from '../ops/softmax.ts';
import type { Tensor } from '../runtime/tensor.ts';
import { headOptions, type Ids, joinSequences, type Operations, runStack, scaleEmbeddings } from './layers.ts';
import { sinusoids } from './positions.ts';
import { embeddingName, outputName, type Stack, type TransformerSettings, transformerShapes } from './settings.ts';

/** Each side with its end token. The decoder's start token is not part of the target. */
export interface TokenPair {
  source: Ids;
  target: Ids;
}

export interface DropoutOptions {
  /** The rate for the embeddings and for what each block adds to its input. It needs `random`. */
  dropout?: number;
  random?: Random;
}

function initialiser(settings: TransformerSettings, name: string, shape: readonly number[]): Initialiser {
  if (shape.length === 1) return initialisers.constant(name.endsWith('.gain') ? 1 : 0);
  if (/embedding/i.test(name)) {
    const large = !settings.scaleEmbeddings && (settings.scaleOutput || name !== outputName(settings));
    return initialisers.normal(large ? 1 : settings.width ** -0.5);
  }
  // Blocks start by adding little, so that deep stacks train without a long warm-up.
  const layers = settings.encoderLayers + settings.decoderLayers;
  return initialisers.uniform((shape[1]! * (name.endsWith('.output.weight') ? layers / 2 : 1)) ** -0.5);
}

export class Transformer {
  readonly settings: TransformerSettings;
  readonly #weights = new Map<string, Tensor>();
  readonly #sinusoids: Float32Array | undefined;

  /** Adds the weights of `transformerShapes` to `parameters`, which owns them. */
  constructor(parameters: Parameters, settings: TransformerSettings) {
    this.settings = settings;
    for (const [name, shape] of transformerShapes(settings)) {
      this.#weights.set(name, parameters.add(name, shape, initialiser(settings, name, shape)));
    }
    if (settings.positions === 'sinusoidal') this.#sinusoids = sinusoids(settings);
  }

  /** [source tokens, width], source after source. */
  encode(sources: readonly Ids[], options: DropoutOptions = {}): Tensor {
    const { operations, embedded, self } = this.#prepare('encoder', sources, options);
    return runStack(operations, 'encoder', embedded, { self });
  }

  /** [target tokens, width]: the state from which each target token is predicted. */
  states(pairs: readonly TokenPair[], options: DropoutOptions = {}): Tensor {
    const sources = pairs.map(({ source }) => source);
    const encoded = this.encode(sources, options);
    const inputs = pairs.map(({ target }) => [this.settings.startId, ...Array.from(target)].slice(0, -1));
    const { operations, embedded, self, lengths } = this.#prepare('decoder', inputs, options);
    const across = { ...headOptions(operations), lengths, memoryLengths: sources.map(({ length }) => length) };
    const cross = (query: Tensor, layer: number) =>
      attention(query, operations.project(`decoder.${layer}.cross.memory`, encoded), across);
    return runStack(operations, 'decoder', embedded, { self, cross });
  }

  /** [target tokens, targetVocabulary] */
  logits(pairs: readonly TokenPair[], options?: DropoutOptions): Tensor {
    const weight = this.#weights.get(outputName(this.settings))!;
    return linear(this.states(pairs, options), weight, { bias: this.#weights.get('output.bias') });
  }

  /** [target tokens]: each token's share of the batch's mean cross-entropy. */
  loss(pairs: readonly TokenPair[], options: DropoutOptions & { smoothing?: number } = {}): Tensor {
    const targets = pairs.map(({ target }) => target);
    const { ids } = joinSequences(this.settings, 'decoder', targets);
    const weights = new Float32Array(ids.length).fill(1 / ids.length);
    return crossEntropy(this.logits(pairs, options), ids, { weights, smoothing: options.smoothing });
  }

  #prepare(stack: Stack, sequences: readonly Ids[], { dropout: rate = 0, random }: DropoutOptions) {
    if (rate !== 0 && !random) throw new RangeError('Dropout needs `random`');
    const { settings } = this;
    const drop = (x: Tensor) => dropout(x, rate, random?.uint32() ?? 0);
    const operations: Operations = {
      settings,
      vectors: this.#weights,
      project: (name, x, { activation, residual } = {}) => {
        const bias = this.#weights.get(`${name}.bias`);
        const output = linear(x, this.#weights.get(`${name}.weight`)!, { bias, activation });
        return residual ? add(residual, drop(output)) : output;
      },
      layer: (_, work) => work(),
    };
    const { ids, positions, lengths, longest } = joinSequences(settings, stack, sequences);
    let embedded = scaleEmbeddings(settings, embed(this.#weights.get(embeddingName(settings, stack))!, ids));
    if (this.#sinusoids) {
      const waves = embedded.gpu.upload(this.#sinusoids.subarray(0, longest * settings.width), [
        longest,
        settings.width,
      ]);
      embedded = add(embedded, embed(waves, positions));
    }
    const within = { ...headOptions(operations, stack, longest), lengths, causal: stack === 'decoder' };
    return {
      operations,
      lengths,
      embedded: drop(embedded),
      self: (joined: Tensor) => attention(joined, joined, within),
    };
  }
}
