// The paper's encoder: BERT over the prefix's tokens, one [UND] for each chunk, and [ROOT].
// A chunk is represented by the first token of its head word.

import { add, embeddingLayer, embedSum, type Parameters } from '@foreword/core';
import type { Encoder } from '../network/encoder.ts';
import type { BertSettings } from '../settings.ts';
import type { Phrase, Utterance } from '../text/phrases.ts';
import type { Bert } from './stack.ts';
import type { BertTokeniser } from './tokens.ts';

const [UND, ROOT] = [0, 1];
/** BERT's own, for new embeddings. */
const MARKER_DEVIATION = 0.02;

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
  const markers = embeddingLayer(trained, 'markers', { count: 2, size: width, deviation: MARKER_DEVIATION });

  const known = new WeakMap<readonly Phrase[], Tokenised>();
  function tokensOf({ phrases }: Utterance): Tokenised {
    if (!known.has(phrases)) known.set(phrases, tokenise(phrases, tokeniser));
    return known.get(phrases)!;
  }
  const lengthOf = (utterance: Utterance) => tokensOf(utterance).ids.length + markersOf(utterance).length;

  return {
    width,
    fits: (utterance) => lengthOf(utterance) <= positions,
    encode(utterances, noise) {
      const [tokenRows, markerRows]: [number[], number[]] = [[], []];
      let rows = 0;
      const firstRows = utterances.map((utterance) => {
        const first = rows;
        for (const _ of tokensOf(utterance).ids) tokenRows.push(rows++);
        for (const _ of markersOf(utterance)) markerRows.push(rows++);
        return first;
      });
      const ids = Uint32Array.from(utterances.flatMap((utterance) => tokensOf(utterance).ids));
      const embeddings = add(
        embedSum(bert.tokens(ids), Uint32Array.from(ids.keys()), Uint32Array.from(tokenRows), rows),
        embedSum(markers.table, Uint32Array.from(utterances.flatMap(markersOf)), Uint32Array.from(markerRows), rows),
      );
      return {
        states: bert.run(embeddings, utterances.map(lengthOf), noise),
        chunkRow: (index, chunk) => firstRows[index]! + tokensOf(utterances[index]!).places[chunk]!,
        slotRow(index, chunk) {
          const utterance = utterances[index]!;
          return firstRows[index]! + tokensOf(utterance).ids.length + (utterance.complete ? 0 : chunk);
        },
      };
    },
  };
}
