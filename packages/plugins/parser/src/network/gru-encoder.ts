// The small encoder: a BiGRU that takes one step a chunk, and a last one for [UND] or [ROOT].
// All of a prefix's slots share that step; the network tells them apart by their chunks.

import { add, embeddingLayer, embedSum, gruLayer, Packing, type Parameters } from '@foreword/core';
import { Vocabulary } from '@foreword/text';
import type { ModelSettings } from '../settings.ts';
import { featuresOf, type Phrase } from '../text/phrases.ts';
import { drop, type Encoder } from './encoder.ts';

const [UND, ROOT] = [0, 1];
/** Small, so that a row which training seldom touches says little. */
const EMBEDDING_DEVIATION = 0.08;

export function gruEncoder(parameters: Parameters, settings: ModelSettings, features: Vocabulary): Encoder {
  const { embeddingSize: size, hiddenSize: hidden, layers } = settings;
  const { table } = embeddingLayer(parameters, 'features', {
    count: features.size,
    size,
    deviation: EMBEDDING_DEVIATION,
  });
  const markers = embeddingLayer(parameters, 'markers', { count: 2, size, deviation: 0.5 });
  const grus = Array.from({ length: layers }, (_, layer) =>
    gruLayer(parameters, `chunks.${layer}`, { input: layer === 0 ? size : 2 * hidden, hidden, directions: 2 }),
  );

  const known = new WeakMap<Phrase, number[]>();
  function idsOf(phrase: Phrase): number[] {
    let ids = known.get(phrase);
    if (!ids) {
      ids = featuresOf(phrase)
        .map((feature) => features.id(feature))
        .filter((id) => id !== Vocabulary.UNKNOWN);
      known.set(phrase, ids);
    }
    return ids;
  }

  return {
    width: 2 * hidden,
    fits: () => true,
    encode(utterances, noise) {
      const packing = new Packing(utterances.map(({ phrases }) => phrases.length + 1));
      const [ids, rows]: [number[], number[]] = [[], []];
      for (const [utterance, { phrases }] of utterances.entries()) {
        for (const [chunk, phrase] of phrases.entries()) {
          for (const id of idsOf(phrase)) {
            if (noise && noise.random.float() < noise.hidingRates[id]!) continue;
            ids.push(id);
            rows.push(packing.row(utterance, chunk));
          }
        }
      }
      const ends = packing.lastRows();
      const endings = Uint32Array.from(utterances, ({ complete }) => (complete ? ROOT : UND));
      const chunks = embedSum(table, new Uint32Array(ids), new Uint32Array(rows), packing.rows);
      let states = drop(add(chunks, embedSum(markers.table, endings, ends, packing.rows)), noise);
      for (const [layer, gru] of grus.entries()) {
        const read = drop(gru(states, packing), noise);
        states = layer === 0 ? read : add(states, read);
      }
      return { states, chunkRow: (utterance, chunk) => packing.row(utterance, chunk), slotRow: (at) => ends[at]! };
    },
  };
}
