// BERT's layers (Devlin and others, 2019), from token embeddings to hidden states.

import {
  add,
  attention,
  embeddingLayer,
  initialisers,
  layerNorm,
  linearLayer,
  type Parameters,
  type Tensor,
} from '@foreword/core';
import { drop, type Noise } from '../network/encoder.ts';
import type { BertSettings } from '../settings.ts';

/** Which weights training may change. The table of tokens never is: it is large, and a treebank reaches little of it. */
export interface Owners {
  trained: Parameters;
  frozen: Parameters;
  frozenLayers: number;
}

export function bertStack({ trained, frozen, frozenLayers }: Owners, settings: BertSettings) {
  const { width, innerSize, heads, epsilon } = settings;
  const ownerOf = (layer: number) => (layer < frozenLayers ? frozen : trained);
  function normLayer(parameters: Parameters, name: string) {
    const gain = parameters.add(`${name}.gain`, [width], initialisers.constant(1));
    const bias = parameters.add(`${name}.bias`, [width], initialisers.constant(0));
    return (x: Tensor) => layerNorm(x, gain, bias, { epsilon });
  }

  const tokens = embeddingLayer(frozen, 'bert.tokens', { count: settings.vocabulary, size: width });
  const positions = embeddingLayer(ownerOf(0), 'bert.positions', { count: settings.positions, size: width });
  const norm = normLayer(ownerOf(0), 'bert.norm');
  const layers = Array.from({ length: settings.layers }, (_, layer) => {
    const [parameters, name] = [ownerOf(layer), `bert.${layer}`];
    return {
      joined: linearLayer(parameters, `${name}.joined`, { input: width, output: 3 * width }),
      attended: linearLayer(parameters, `${name}.attended`, { input: width, output: width }),
      attentionNorm: normLayer(parameters, `${name}.attentionNorm`),
      inner: linearLayer(parameters, `${name}.inner`, { input: width, output: innerSize, activation: 'gelu' }),
      outer: linearLayer(parameters, `${name}.outer`, { input: innerSize, output: width }),
      outerNorm: normLayer(parameters, `${name}.outerNorm`),
    };
  });

  /** Embeddings [rows, width], sequence after sequence -> the last layer's states. */
  function run(embeddings: Tensor, lengths: readonly number[], noise?: Noise): Tensor {
    const places = Uint32Array.from(lengths.flatMap((length) => [...Array(length).keys()]));
    let x = drop(norm(add(embeddings, positions(places))), noise);
    for (const { joined, attended, attentionNorm, inner, outer, outerNorm } of layers) {
      const parts = joined(x);
      const heard = attention(parts, parts, { lengths, heads, headSize: width / heads });
      x = attentionNorm(add(x, drop(attended(heard), noise)));
      x = outerNorm(add(x, drop(outer(inner(x)), noise)));
    }
    return x;
  }
  return { tokens, run };
}
