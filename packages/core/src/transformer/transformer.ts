// An encoder-decoder Transformer for training: whole targets at once, on ragged batches, with gradients.

import { type Initialiser, initialisers, type Parameters } from '../layers/parameters.ts';
import { embed } from '../ops/embed.ts';
import { linear } from '../ops/matmul.ts';
import { crossEntropy } from '../ops/softmax.ts';
import type { Tensor } from '../runtime/tensor.ts';
import type { Memory } from './layers.ts';
import {
  embeddingName,
  outputName,
  type Side,
  stackOf,
  startTokens,
  type TransformerSettings,
  tableShapes,
} from './settings.ts';
import { type Ids, joinSequences } from './tokens.ts';
import { type DropoutOptions, TransformerStack } from './trained-stack.ts';

/** Each side with its end token. The decoder's start token is not part of the target. */
export interface TokenPair {
  source: Ids;
  target: Ids;
}

export interface OutputOptions extends DropoutOptions {
  /** The pairs' `states`, for a caller that needs them too. */
  states?: Tensor;
}

function initialiser(settings: TransformerSettings, name: string): Initialiser {
  if (name === 'output.bias') return initialisers.constant(0);
  if (name === 'output.weight') return initialisers.uniform(settings.width ** -0.5);
  const large = !settings.scaleEmbeddings && (settings.scaleOutput || name !== outputName(settings));
  return initialisers.normal(large ? 1 : settings.width ** -0.5);
}

export class Transformer {
  readonly settings: TransformerSettings;
  readonly #weights = new Map<string, Tensor>();
  readonly #stacks: Record<Side, TransformerStack>;

  /** Adds the weights of `transformerShapes` to `parameters`, which owns them. */
  constructor(parameters: Parameters, settings: TransformerSettings) {
    this.settings = settings;
    for (const [name, shape] of tableShapes(settings)) {
      this.#weights.set(name, parameters.add(name, shape, initialiser(settings, name)));
    }
    const depth = settings.encoderLayers + settings.decoderLayers;
    const stack = (side: Side) => new TransformerStack(parameters, stackOf(settings, side), depth);
    this.#stacks = { encoder: stack('encoder'), decoder: stack('decoder') };
  }

  /** [source tokens, width], source after source. */
  encode(sources: readonly Ids[], options: DropoutOptions = {}): Tensor {
    return this.#run('encoder', sources, options);
  }

  /** [target tokens, width]: the state from which each target token is predicted. */
  states(pairs: readonly TokenPair[], options: DropoutOptions = {}): Tensor {
    const sources = pairs.map(({ source }) => source);
    const memory = { states: this.encode(sources, options), lengths: sources.map(({ length }) => length) };
    const start = startTokens(this.settings);
    const inputs = pairs.map(({ target }) => [...start, ...Array.from(target)].slice(0, -1));
    const states = this.#run('decoder', inputs, { ...options, memory });
    if (start.length === 1) return states;
    const predicts = inputs.flatMap((input) => input.map((_, position) => position >= start.length - 1));
    return embed(states, Uint32Array.from(predicts.flatMap((isKept, row) => (isKept ? row : []))));
  }

  /** [target tokens, targetVocabulary] */
  logits(pairs: readonly TokenPair[], options: OutputOptions = {}): Tensor {
    const weight = this.#weights.get(outputName(this.settings))!;
    return linear(options.states ?? this.states(pairs, options), weight, { bias: this.#weights.get('output.bias') });
  }

  /** [target tokens]: each token's share of the batch's mean cross-entropy. */
  loss(pairs: readonly TokenPair[], options: OutputOptions & { smoothing?: number } = {}): Tensor {
    const targets = pairs.map(({ target }) => target);
    const { ids } = joinSequences(this.settings, 'decoder', targets);
    const weights = new Float32Array(ids.length).fill(1 / ids.length);
    return crossEntropy(this.logits(pairs, options), ids, { weights, smoothing: options.smoothing });
  }

  #run(side: Side, sequences: readonly Ids[], options: DropoutOptions & { memory?: Memory }): Tensor {
    const { ids, lengths } = joinSequences(this.settings, side, sequences);
    return this.#stacks[side].run(embed(this.#weights.get(embeddingName(this.settings, side))!, ids), lengths, options);
  }
}
