// What the parser asks of an encoder.

import { dropout, type Random, type Tensor } from '@foreword/core';
import type { Utterance } from '../text/phrases.ts';

/** Given only in training. */
export interface Noise {
  random: Random;
  dropout: number;
  /** The chance that a feature is hidden, by its id. */
  hidingRates: Float32Array;
}

export interface Encoding {
  /** [rows, width] */
  states: Tensor;
  chunkRow(utterance: number, chunk: number): number;
  /** The row of a chunk's [UND] slot, or in a finished sentence that of [ROOT]. */
  slotRow(utterance: number, chunk: number): number;
}

export interface Encoder {
  width: number;
  /** Takes utterances of at least one phrase. */
  encode(utterances: readonly Utterance[], noise?: Noise): Encoding;
  /** Whether an utterance is short enough to encode. */
  fits(utterance: Utterance): boolean;
}

export function drop(x: Tensor, noise: Noise | undefined): Tensor {
  return noise ? dropout(x, noise.dropout, noise.random.uint32()) : x;
}
