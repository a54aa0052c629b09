// The learning rate: a linear warm-up, a flat stretch, then a linear decay to zero.

import type { TrainingSettings } from './settings.ts';

/** A short run does not spend more than this part of its data warming up. */
const MAX_WARMUP_FRACTION = 0.1;

export interface Position {
  /** Counting from 1. */
  step: number;
  /** The parts of the data and of the time allowed that earlier steps used, from 0 to 1. */
  dataUsed: number;
  timeUsed: number;
}

/** The clock matters only once the decay is due, so a run well within its time limit is reproducible. */
export function learningRateAt(
  { step, dataUsed, timeUsed }: Position,
  {
    learningRate,
    warmupSteps,
    decayFraction,
  }: Pick<TrainingSettings, 'learningRate' | 'warmupSteps' | 'decayFraction'>,
): number {
  const warmup = Math.min(1, Math.max(step / warmupSteps, dataUsed / MAX_WARMUP_FRACTION));
  const left = Math.max(0, 1 - Math.max(dataUsed, timeUsed));
  return learningRate * warmup * (left < decayFraction ? left / decayFraction : 1);
}
