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
import type { NetworkSettings } from '../settings.ts';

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
  /** [rows, views]: the attention before its softmax (equation 3). Undefined if there are no views. */
  scores: Tensor | undefined;
}

export type VerbNetwork = ReturnType<typeof verbNetwork>;

function attentionLayers(parameters: Parameters, input: number, { attentionSize: size, views }: NetworkSettings) {
  const hidden = linearLayer(parameters, 'attentionHidden', { input, output: size, bias: false, activation: 'tanh' });
  const scores = linearLayer(parameters, 'attentionViews', { input: size, output: views, bias: false });
  return (states: Tensor) => scores(hidden(states));
}

export function verbNetwork(parameters: Parameters, shape: NetworkShape) {
  const { embeddingSize, hiddenSize: hidden, views } = shape;
  const directions = shape.encoder === 'bigru' ? 2 : 1;
  const width = directions * hidden;
  const embedding = embeddingLayer(parameters, 'embedding', {
    count: shape.tokens,
    size: embeddingSize,
    // Embeddings that reach the output directly would drown it in noise if they started large.
    deviation: shape.residual ? 0.1 : 0.5,
  });
  const grus = Array.from({ length: shape.layers }, (_, layer) =>
    gruLayer(parameters, `gru${layer}`, { input: layer === 0 ? embeddingSize : width, hidden, directions }),
  );
  const attend = views > 0 ? attentionLayers(parameters, width, shape) : undefined;
  /** Features [rows, width] to logits [rows, classes]. */
  const classify = linearLayer(parameters, 'output', { input: width, output: shape.classes });

  /** `ids` has one token for each row of `packing`. */
  function encode(ids: Uint32Array, packing: Packing, { noise, initial }: EncodeOptions = {}): Encoding {
    const drop = (x: Tensor, rate: 'embeddingDropout' | 'dropout') =>
      noise ? dropout(x, noise[rate], noise.random.uint32()) : x;
    let states = drop(embedding(ids), 'embeddingDropout');
    const layers = grus.map((gru, layer) => {
      const output = gru(states, packing, { initial: initial?.[layer] });
      const dropped = drop(output, 'dropout');
      states = shape.residual && states.columns === width ? add(states, dropped) : dropped;
      return output;
    });
    return { packing, layers, states, scores: attend?.(states) };
  }

  /**
   * Left to right only: [rows, width], the features of the prefix that ends at each row. The attention's scores
   * do not know which token is the latest, so its state is added to the pooled ones.
   */
  function everyPrefix({ states, scores, packing }: Encoding, carry?: AttentionCarry): Tensor {
    return scores ? add(states, causalAttentionPool(states, scores, packing, carry)) : states;
  }

  /** [batch, width]: the features of each whole sequence. */
  function whole(encoding: Encoding): Tensor {
    const { states, scores, packing } = encoding;
    if (directions === 1) return embed(everyPrefix(encoding), packing.lastRows());
    if (scores) return attentionPool(states, scores, packing);
    // One direction has read everything at the last token, and the other at the first.
    const firstRows = packing.lastRows().map((_, index) => packing.row(index, 0));
    return add(embed(states, packing.lastRows()), embed(states, firstRows));
  }

  return { parameters, shape, width, encode, everyPrefix, whole, classify };
}
