// Runs a predictor over a batch so that a bad input fails alone.

import {
  type Gpu,
  GpuError,
  type Input,
  InputError,
  messageOf,
  type PredictOptions,
  type Predictor,
  type Result,
} from '@foreword/core';
import { say } from './progress.ts';

export type Outcome = { result: Result } | { error: string };

/** Enough to keep a GPU busy, and few enough that results come steadily. */
export const BATCH_INPUTS = 256;

/** Where only throughput counts, a hardware GPU gets that many for each gibibyte of its memory. */
export const batchInputsOf = ({ memoryBytes = 0 }: Gpu) =>
  BATCH_INPUTS * Math.max(1, Math.floor(memoryBytes / 2 ** 30));

/** One outcome an input. A batch that fails is halved until the inputs at fault stand alone. */
export async function predictEach(predictor: Predictor, inputs: Input[], options: PredictOptions): Promise<Outcome[]> {
  try {
    const results = await predictor.predict(inputs, options);
    // One result too few would hand every later answer to the wrong line or client.
    if (results.length !== inputs.length) throw new Error(`${results.length} results for ${inputs.length} inputs`);
    return results.map((result) => ({ result }));
  } catch (error) {
    options.signal?.throwIfAborted();
    if (inputs.length === 1 || error instanceof GpuError) return [refusal(error)];
    const half = inputs.length >> 1;
    return [
      ...(await predictEach(predictor, inputs.slice(0, half), options)),
      ...(await predictEach(predictor, inputs.slice(half), options)),
    ];
  }
}

let hasShownStack = false;

/** Throws a `GpuError`, since no later input could succeed either. A plugin's first bug gets a stack on stderr. */
export function refusal(error: unknown): { error: string } {
  if (error instanceof GpuError) throw error;
  if (error instanceof InputError) return { error: error.message };
  if (!hasShownStack && error instanceof Error && error.stack) say(error.stack);
  hasShownStack = true;
  return { error: `The plugin failed: ${messageOf(error)}` };
}
