// The network of Unno, Ohno, Ito and Matsubara (2025): an encoder, head selection, and a word for each [UND] slot.
// The word head is in two parts, [NPD] or not and then which word, so that its large softmax runs only where needed.

import {
  add,
  concatenate,
  embed,
  embeddingLayer,
  embedSum,
  linearLayer,
  type Parameters,
  type Tensor,
} from '@foreword/core';
import type { ModelSettings } from '../settings.ts';
import type { Utterance } from '../text/phrases.ts';
import { drop, type Encoder, type Encoding, type Noise } from './encoder.ts';
import { joinPair } from './kernels.ts';
import { choiceCount, PAIR_FEATURES, writePairFeatures } from './pairs.ts';

/** The classes of `Scores.slots.use`. */
export const [NPD, USED] = [0, 1];

export interface Scores {
  /** Logits [choices, 1], chunk after chunk and utterance after utterance, and each chunk's number of them. */
  arcs: Tensor;
  counts: number[];
  /** A row for each chunk of the unfinished utterances, if there are any: logits [2], and what `words` takes. */
  slots?: { use: Tensor; states: Tensor };
}

export interface Network {
  encoder: Encoder;
  score(utterances: readonly Utterance[], noise?: Noise): Scores;
  /** Slots' states -> logits over the head words, 0 being any other. */
  words(states: Tensor): Tensor;
}

/** For each pair, the rows of its dependent and its head, and its features. Slots' rows follow the encoder's. */
function layOutPairs(utterances: readonly Utterance[], { states, chunkRow, slotRow }: Encoding) {
  const counts = utterances.flatMap((utterance) => utterance.phrases.map((_, chunk) => choiceCount(utterance, chunk)));
  const total = counts.reduce((sum, count) => sum + count);
  const [dependents, heads] = [new Uint32Array(total), new Uint32Array(total)];
  const features = new Uint32Array(total * PAIR_FEATURES.perPair);
  const [slotChunks, slotMarkers]: [number[], number[]] = [[], []];
  let pair = 0;
  for (const [index, utterance] of utterances.entries()) {
    const { length } = utterance.phrases;
    const firstSlot = states.rows + slotChunks.length;
    for (let chunk = 0; chunk < length; chunk++) {
      writePairFeatures(utterance, chunk, features, pair);
      dependents.fill(chunkRow(index, chunk), pair, pair + choiceCount(utterance, chunk));
      for (let head = chunk + 1; head < length; head++) heads[pair++] = chunkRow(index, head);
      if (utterance.complete) heads[pair++] = slotRow(index, chunk);
      else {
        for (let slot = chunk; slot < length; slot++) heads[pair++] = firstSlot + slot;
        slotChunks.push(chunkRow(index, chunk));
        slotMarkers.push(slotRow(index, chunk));
      }
    }
  }
  return { counts, dependents, heads, features, slotChunks, slotMarkers };
}

export function parserNetwork(
  parameters: Parameters,
  encoder: Encoder,
  settings: ModelSettings,
  words: number,
): Network {
  const { pairSize, wordSize } = settings;
  const { width } = encoder;
  const layer = (name: string, input: number, output: number, bias = true) =>
    linearLayer(parameters, name, { input, output, bias });
  const asDependent = layer('asDependent', width, pairSize);
  const asHead = layer('asHead', width, pairSize);
  const pairFeatures = embeddingLayer(parameters, 'pairs', {
    count: PAIR_FEATURES.count,
    size: pairSize,
    deviation: 0.05,
  });
  const arc = layer('arc', pairSize, 1, false);
  const fromMarker = layer('fromMarker', width, width, false);
  const slot = linearLayer(parameters, 'slot', { input: width, output: width, activation: 'relu' });
  const slotAsHead = layer('slotAsHead', width, pairSize);
  const use = layer('use', width, 2);
  const slotAsWord = layer('slotAsWord', width, wordSize);

  return {
    encoder,
    words: layer('words', wordSize, words),
    score(utterances, noise) {
      const encoding = encoder.encode(utterances, noise);
      const { states } = encoding;
      const { counts, dependents, heads, features, slotChunks, slotMarkers } = layOutPairs(utterances, encoding);
      let targets = asHead(states);
      let slots: Scores['slots'];
      if (slotChunks.length > 0) {
        const distinct = new Map([...new Set(slotMarkers)].map((row, place) => [row, place]));
        const markers = fromMarker(embed(states, Uint32Array.from(distinct.keys())));
        const places = Uint32Array.from(slotMarkers, (row) => distinct.get(row)!);
        const joined = add(embed(states, new Uint32Array(slotChunks)), embed(markers, places));
        const hidden = add(joined, drop(slot(joined), noise));
        targets = concatenate([targets, slotAsHead(hidden)]);
        slots = { use: use(hidden), states: slotAsWord(hidden) };
      }
      // One sum for each pair, of its features' rows and its dependent's.
      const ids = new Uint32Array(features.length + heads.length);
      const pairs = new Uint32Array(ids.length);
      ids.set(features);
      for (let place = 0; place < features.length; place++) pairs[place] = place / PAIR_FEATURES.perPair;
      for (let pair = 0; pair < heads.length; pair++) {
        ids[features.length + pair] = PAIR_FEATURES.count + dependents[pair]!;
        pairs[features.length + pair] = pair;
      }
      const joined = joinPair({
        dependent: embedSum(concatenate([pairFeatures.table, asDependent(states)]), ids, pairs, heads.length),
        head: embed(targets, heads),
      });
      return { arcs: arc(joined), counts, slots };
    },
  };
}
