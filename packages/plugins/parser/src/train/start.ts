// What training starts from: the model's settings, and how fast each weight may change.

import { ForewordError, type Model } from '@foreword/core';
import { MARKERS } from '../bert/encoder.ts';
import { type ModelSettings, modelSettings, storedSettings, type TrainOptions } from '../settings.ts';

/** The lowest peak rate for the new layers on BERT. */
const FRESH_RATE = 2e-3;

export function settingsFor(init: Model | undefined, options: TrainOptions): ModelSettings {
  const settings = init ? storedSettings(init) : modelSettings.parse(options);
  const [{ bert }, { bertLayers: layers }] = [settings, options];
  if (layers === undefined) return settings;
  if (!bert) throw new ForewordError('--bert-layers needs a BERT as --init.');
  if (layers > bert.layers) throw new ForewordError(`This BERT has only ${bert.layers} layers.`);
  return { ...settings, bert: { ...bert, layers } };
}

/** What each weight's learning rate is multiplied by. */
export function rateFactors({ bert }: ModelSettings, peak: number, frozenLayers: number) {
  return (name: string): number => {
    if (!bert || name.startsWith('bert.')) return 1;
    // They are BERT's input, so below frozen layers they cannot change.
    if (name.startsWith(`${MARKERS}.`)) return frozenLayers > 0 ? 0 : 1;
    return Math.max(1, FRESH_RATE / peak);
  };
}
