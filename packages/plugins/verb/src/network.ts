// The network of Li, Grissom II and Boyd-Graber (2020): embeddings, GRU layers, structured self-attention and a
// dense layer. The left-to-right variant pools causally, so that one pass scores every prefix of a sentence.

import {
  type AttentionCarry,
  add,
  attentionPool,
  causalAttentionPool,
  dropout,
  embed,
  embeddingLayer,
  gruLayer,
  linearLayer,
  type Packing,
  type Parameters,
  type Random,
  type Tensor,
} from '@foreword/core';
import type { NetworkSettings } from './settings.ts';

export interface NetworkShape extends NetworkSettings {
  /** Rows of the embedding table. */
  tokens: number;
  /** The verbs, then "another verb" and "no final verb". */
  classes: number;
}

export interface EncodeOptions {
  /** Only in training. */
  noise?: { random: Random; embeddingDropout: number; dropout: number };
  /** Each layer's state [batch, hidden] before the first step. Only left to right. */
  initial?: readonly Tensor[];
}

export interface Encoding {
  packing: Packing;
  /** Each layer's output [rows, width]. */
  layers: Tensor[];
  /** The last layer's output after dropout. */
  states: Tensor;
  /** [rows, views]: the attention before its softmax (equation 3). */
  scores: Tensor;
}

export type VerbNetwork = ReturnType<typeof verbNetwork>;

export function verbNetwork(parameters: Parameters, shape: NetworkShape) {
  const { embeddingSize, hiddenSize: hidden, attentionSize, views } = shape;
  const directions = shape.encoder === 'bigru' ? 2 : 1;
  const width = directions * hidden;
  const embedding = embeddingLayer(parameters, 'embedding', {
    count: shape.tokens,
    size: embeddingSize,
    deviation: 0.5,
  });
  const grus = Array.from({ length: shape.layers }, (_, layer) =>
    gruLayer(parameters, `gru${layer}`, { input: layer === 0 ? embeddingSize : width, hidden, directions }),
  );
  const attentionHidden = linearLayer(parameters, 'attentionHidden', {
    input: width,
    output: attentionSize,
    bias: false,
    activation: 'tanh',
  });
  const attentionViews = linearLayer(parameters, 'attentionViews', {
    input: attentionSize,
    output: views,
    bias: false,
  });
  /** Features [rows, width] to logits [rows, classes]. */
  const classify = linearLayer(parameters, 'output', { input: width, output: shape.classes });

  /** `ids` has one token for each row of `packing`. */
  function encode(ids: Uint32Array, packing: Packing, { noise, initial }: EncodeOptions = {}): Encoding {
    const drop = (x: Tensor, rate: 'embeddingDropout' | 'dropout') =>
      noise ? dropout(x, noise[rate], noise.random.uint32()) : x;
    let states = drop(embedding(ids), 'embeddingDropout');
    const layers = grus.map((gru, layer) => {
      const output = gru(states, packing, { initial: initial?.[layer] });
      states = drop(output, 'dropout');
      return output;
    });
    return { packing, layers, states, scores: attentionViews(attentionHidden(states)) };
  }

  /**
   * Left to right only: [rows, width], the features of the prefix that ends at each row. The attention's scores
   * do not know which token is the latest, so its state is added to the pooled ones.
   */
  function everyPrefix({ states, scores, packing }: Encoding, carry?: AttentionCarry): Tensor {
    return add(states, causalAttentionPool(states, scores, packing, carry));
  }

  /** [batch, width]: the features of each whole sequence. */
  function whole(encoding: Encoding): Tensor {
    const { states, scores, packing } = encoding;
    const pooled = attentionPool(states, scores, packing);
    return directions === 2 ? pooled : add(embed(states, packing.lastRows()), pooled);
  }

  return { parameters, shape, width, encode, everyPrefix, whole, classify };
}
