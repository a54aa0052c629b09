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
  embedSum,
  gruLayer,
  initialisers,
  linear,
  linearLayer,
  logSoftmax,
  Packing,
  type Parameters,
  type Random,
  type Tensor,
} from '@foreword/core';
import type { NetworkSettings } from '../settings.ts';
import type { Ngrams } from '../text/ngrams.ts';
import { twoHeads } from './two-heads.ts';

export interface NetworkShape extends NetworkSettings {
  /** Rows of the embedding table. */
  tokens: number;
  /** The verbs, then "another verb" and "no final verb". */
  classes: number;
  ngrams?: Ngrams;
  /** Only in training: for each class, its row of `STEMS_WEIGHT`, which is added to its own output weights. */
  stems?: Uint32Array;
}

export const STEMS_WEIGHT = 'stems';

export interface EncodeOptions {
  /** Only in training. */
  noise?: { random: Random; embeddingDropout: number; dropout: number };
  /** Each layer's state [batch, hidden] before the first step. Only left to right. */
  initial?: readonly Tensor[];
  /** [rows, embeddingSize], added to the tokens' embeddings. */
  extra?: Tensor;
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

/** Features [rows, width] to logits [rows, classes]. */
function outputLayer(parameters: Parameters, input: number, { classes, stems }: NetworkShape) {
  const initialiser = initialisers.uniform(input ** -0.5);
  const own = parameters.add('output.weight', [classes, input], initialiser);
  const bias = parameters.add('output.bias', [classes], initialiser);
  const shared = stems && parameters.add(STEMS_WEIGHT, [classes, input], initialisers.constant(0));
  return (features: Tensor) => linear(features, shared ? add(own, embed(shared, stems)) : own, { bias });
}

/** Gives [rows, embeddingSize] for the n-grams that end at each row. The rows are the tokens from `from` on. */
function ngramLayer(parameters: Parameters, ngrams: Ngrams, { ngramSize: size, embeddingSize }: NetworkSettings) {
  const { table } = embeddingLayer(parameters, 'ngrams', { count: ngrams.size, size, deviation: 0.03 });
  const widen = linearLayer(parameters, 'fromNgrams', { input: size, output: embeddingSize, bias: false });
  return (sequences: readonly ArrayLike<number>[], packing: Packing, from: number) => {
    const [found, rows]: [number[], number[]] = [[], []];
    for (const [index, ids] of sequences.entries()) {
      ngrams.find(ids, from, (ngram, last) => {
        found.push(ngram);
        rows.push(packing.row(index, last - from));
      });
    }
    return widen(embedSum(table, Uint32Array.from(found), Uint32Array.from(rows), packing.rows));
  };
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
  const classify = outputLayer(parameters, width, shape);
  const heads = shape.twoHeads ? twoHeads(parameters, width, classify) : undefined;
  const embedNgrams = shape.ngrams && ngramLayer(parameters, shape.ngrams, shape);
  // N-grams are to reach the output directly, whatever the widths.
  const widen =
    embedNgrams && shape.residual && embeddingSize !== width
      ? linearLayer(parameters, 'shortcut', { input: embeddingSize, output: width, bias: false })
      : undefined;

  /** `ids` has one token for each row of `packing`. */
  function encode(ids: Uint32Array, packing: Packing, { noise, initial, extra }: EncodeOptions = {}): Encoding {
    const drop = (x: Tensor, rate: 'embeddingDropout' | 'dropout') =>
      noise ? dropout(x, noise[rate], noise.random.uint32()) : x;
    let states = drop(extra ? add(embedding(ids), extra) : embedding(ids), 'embeddingDropout');
    const layers = grus.map((gru, layer) => {
      const output = gru(states, packing, { initial: initial?.[layer] });
      const dropped = drop(output, 'dropout');
      if (layer === 0 && widen) states = widen(states);
      states = shape.residual && states.columns === width ? add(states, dropped) : dropped;
      return output;
    });
    return { packing, layers, states, scores: attend?.(states) };
  }

  /** `encode` for the tokens of each sequence from `from` on, with their n-grams. */
  function read(sequences: readonly ArrayLike<number>[], options: EncodeOptions = {}, from = 0): Encoding {
    const packing = new Packing(sequences.map(({ length }) => length - from));
    const ids = packing.pack(new Uint32Array(packing.rows), (index, step) => sequences[index]![from + step]!);
    return encode(ids, packing, { ...options, extra: embedNgrams?.(sequences, packing, from) });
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

  /** Features [rows, width] to [rows, classes]. */
  const logProbabilities = (features: Tensor) => logSoftmax((heads?.logits ?? classify)(features));

  return { parameters, shape, width, encode, read, everyPrefix, whole, classify, heads, logProbabilities };
}
