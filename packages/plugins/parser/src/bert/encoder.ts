// The paper's encoder: BERT over the prefix's tokens, one [UND] for each chunk, and [ROOT].
// A chunk is represented by the first token of its head word.

import {
  add,
  concatenate,
  embed,
  embeddingLayer,
  embedSum,
  gatherRows,
  type Parameters,
  type Tensor,
} from '@foreword/core';
import type { Encoder, Noise } from '../network/encoder.ts';
import type { BertSettings } from '../settings.ts';
import type { Phrase, Utterance } from '../text/phrases.ts';
import type { Bert } from './stack.ts';
import type { BertTokeniser } from './tokens.ts';

export const MARKERS = 'markers';
const [UND, ROOT] = [0, 1];
/** BERT's own, for new embeddings. */
const MARKER_DEVIATION = 0.02;
/** Of the frozen layers' outputs, which training computes only once. A token of BERT-base takes 3 KiB. */
const MOST_KEPT_BYTES = 2 ** 31;

interface Tokenised {
  ids: number[];
  /** For each chunk, the place of its token. */
  places: number[];
}

function tokenise(phrases: readonly Phrase[], tokeniser: BertTokeniser): Tokenised {
  let [text, end] = ['', 0];
  const starts: number[] = [];
  for (const { words, head } of phrases) {
    for (const word of words) {
      if (word.start > end) text += ' ';
      if (word === head) starts.push(text.length);
      text += word.text.normalize('NFC');
      end = word.end;
    }
  }
  const tokens = tokeniser(text);
  const places = starts.map((offset) => tokens.findLastIndex(({ start }) => start <= offset));
  return { ids: tokens.map(({ id }) => id), places };
}

const markersOf = ({ phrases, complete }: Utterance) => [...(complete ? [] : phrases.map(() => UND)), ROOT];

export function bertEncoder(
  bert: Bert,
  trained: Parameters,
  settings: BertSettings,
  tokeniser: BertTokeniser,
): Encoder {
  const { width, positions } = settings;
  const markers = embeddingLayer(trained, MARKERS, { count: 2, size: width, deviation: MARKER_DEVIATION });

  const known = new WeakMap<readonly Phrase[], Tokenised>();
  function tokensOf({ phrases }: Utterance): Tokenised {
    if (!known.has(phrases)) known.set(phrases, tokenise(phrases, tokeniser));
    return known.get(phrases)!;
  }
  const lengthOf = (utterance: Utterance) => tokensOf(utterance).ids.length + markersOf(utterance).length;

  function embeddingsOf(utterances: readonly Utterance[], markerRowsOf: (ids: Uint32Array) => Tensor): Tensor {
    const [tokenRows, markerRows]: [number[], number[]] = [[], []];
    let rows = 0;
    for (const utterance of utterances) {
      for (const _ of tokensOf(utterance).ids) tokenRows.push(rows++);
      for (const _ of markersOf(utterance)) markerRows.push(rows++);
    }
    const placed = (own: Tensor, at: number[]) =>
      embedSum(own, Uint32Array.from(at.keys()), Uint32Array.from(at), rows);
    return add(
      placed(bert.tokens(Uint32Array.from(utterances.flatMap((utterance) => tokensOf(utterance).ids))), tokenRows),
      placed(markerRowsOf(Uint32Array.from(utterances.flatMap(markersOf))), markerRows),
    );
  }

  const { gpu } = trained;
  const kept = new Map<string, Float32Array>();
  let keptBytes = 0;
  /** Each utterance is run alone, so that its states are the same in any batch, and after resuming. */
  function frozenStatesOf(utterance: Utterance): Tensor {
    const key = `${tokensOf(utterance).ids};${markersOf(utterance)}`;
    const values = kept.get(key);
    if (values) return gpu.upload(values, [values.length / width, width]);
    const states = bert.frozen!(embeddingsOf([utterance], (ids) => gatherRows(markers.table, gpu.upload(ids))));
    keptBytes += 4 * states.size;
    // If the device fails, the step's own read says so.
    if (keptBytes <= MOST_KEPT_BYTES)
      states.read().then(
        (read) => kept.set(key, read),
        () => {},
      );
    return states;
  }

  function statesOf(utterances: readonly Utterance[], noise?: Noise): Tensor {
    const lengths = utterances.map(lengthOf);
    if (!bert.frozen)
      return bert.run(
        embeddingsOf(utterances, (ids) => embed(markers.table, ids)),
        lengths,
        noise,
      );
    const parts = utterances.map((utterance) => gpu.scope(() => frozenStatesOf(utterance).keep()));
    try {
      return bert.run(concatenate(parts), lengths, noise);
    } finally {
      for (const part of parts) part.dispose();
    }
  }

  return {
    width,
    fits: (utterance) => lengthOf(utterance) <= positions,
    encode(utterances, noise) {
      const firstRows = [0];
      for (const utterance of utterances) firstRows.push(firstRows.at(-1)! + lengthOf(utterance));
      return {
        states: statesOf(utterances, noise),
        chunkRow: (index, chunk) => firstRows[index]! + tokensOf(utterances[index]!).places[chunk]!,
        slotRow(index, chunk) {
          const utterance = utterances[index]!;
          return firstRows[index]! + tokensOf(utterance).ids.length + (utterance.complete ? 0 : chunk);
        },
      };
    },
  };
}
