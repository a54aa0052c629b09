// The training loss: cross-entropy for every output, over the words that have a label for it.

import { add, crossEntropy, embed, type Random, type Tensor } from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import type { TaggerNetwork } from './network.ts';
import type { TrainOptions } from './settings.ts';
import type { Example } from './training-data.ts';

export type LossOptions = Pick<TrainOptions, 'dropout' | 'wordDropout' | 'lowerCaseRate' | 'sideWeight'>;

/** One loss for each row of `states`. The layer runs only on labelled rows, which may be few, and the rest get 0. */
function labelledLoss(layer: (states: Tensor) => Tensor, states: Tensor, ids: Uint32Array, weight: number): Tensor {
  // The first row chosen has no weight, and stands for all that have no label.
  const [rows, classes, weights] = [[0], [0], [0]];
  const places = ids.map((id, row) => {
    if (id === Vocabulary.UNKNOWN) return 0;
    classes.push(id - 1);
    weights.push(weight);
    return rows.push(row) - 1;
  });
  const logits = layer(embed(states, Uint32Array.from(rows)));
  return embed(crossEntropy(logits, Uint32Array.from(classes), { weights: Float32Array.from(weights) }), places);
}

export function taggerLoss(network: TaggerNetwork, wordCounts: ReadonlyMap<string, number>, options: LossOptions) {
  const { lexicon, outputs } = network;
  const { dropout, wordDropout, lowerCaseRate, sideWeight } = options;
  const hidingRate = (word: string) => wordDropout / (wordDropout + (wordCounts.get(word) ?? 1));

  return (batch: readonly Example[], random: Random): Tensor => {
    const sentences = batch.map(({ words, written }) => (written && random.float() < 0.5 ? written : words));
    const forms = sentences.map((words) => {
      const isLowered = random.float() < lowerCaseRate;
      return words.map(({ form }) => (isLowered ? form.toLowerCase() : form));
    });
    const conventions = batch.map(({ convention }) => convention);
    const { states, packing } = network.encode(forms, { random, dropout, hidingRate, conventions });

    const losses = [...outputs].map(([output, layer]) => {
      const ids = packing.pack(new Uint32Array(packing.rows), (sentence, step) => {
        const label = sentences[sentence]![step]![output];
        return label === undefined ? Vocabulary.UNKNOWN : lexicon[output].id(label);
      });
      return labelledLoss(layer, states, ids, (output === 'tags' ? 1 : sideWeight) / packing.rows);
    });
    return losses.reduce((sum, loss) => add(sum, loss));
  };
}
