// Checks the token ids that an encoder-decoder is given.

import { mostPositions, type Side, type TransformerSettings } from './settings.ts';
import { requireLengths } from './stack.ts';

export type Ids = ArrayLike<number>;

const TEXTS = { encoder: 'source', decoder: 'target' } as const;

export function requireTokens(settings: TransformerSettings, side: Side, ids: readonly number[]): void {
  const vocabulary = settings[`${TEXTS[side]}Vocabulary`];
  const wrong = ids.findIndex((id) => !(Number.isInteger(id) && id >= 0 && id < vocabulary));
  if (wrong >= 0) throw new RangeError(`${ids[wrong]} is not one of the model's ${vocabulary} ${TEXTS[side]} tokens`);
}

/** Joins sequences end to end, and refuses those that the side cannot take. */
export function joinSequences(settings: TransformerSettings, side: Side, sequences: readonly Ids[]) {
  const lengths = sequences.map(({ length }) => length);
  requireLengths(mostPositions(settings, side), lengths, TEXTS[side]);
  const ids = sequences.flatMap((sequence) => Array.from(sequence));
  requireTokens(settings, side, ids);
  return { ids: Uint32Array.from(ids), lengths };
}
