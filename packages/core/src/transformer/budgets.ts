// How much memory decoding may take beside the weights. Work that needs more is done in several groups.

import type { Gpu } from '../runtime/gpu.ts';
import type { TransformerSettings } from './settings.ts';

const MEBIBYTE = 2 ** 20;

/** With fewer rows a step is spent on reading the weights, so a large vocabulary gets more than `logitBytes`. */
export const LEAST_LOGIT_ROWS = 64;

interface Budgets {
  /** The most that one group of requests could add to the cache. It is usual for a beam search to add far less. */
  groupBytes: number;
  /** What the cache may keep of earlier groups. */
  keptBytes: number;
  logitBytes: number;
  /** For the keys and values of a batch's sources. */
  sourceBytes?: number;
}

/** A GPU needs several hundred rows to be busy, and gets shares of its memory. A CPU needs fewer, and its memory is the user's own. */
export function budgetsOf({ memoryBytes }: Gpu): Budgets {
  if (!memoryBytes) return { groupBytes: 256 * MEBIBYTE, keptBytes: 96 * MEBIBYTE, logitBytes: 16 * MEBIBYTE };
  const logitBytes = Math.min(memoryBytes / 32, 1024 * MEBIBYTE);
  return { groupBytes: memoryBytes / 8, keptBytes: memoryBytes / 16, logitBytes, sourceBytes: memoryBytes / 16 };
}

const LEAST_BATCH_TOKENS = 2048;

/** The source tokens that are best encoded and decoded together. */
export function batchTokensOf(gpu: Gpu, { decoderLayers, heads, headSize, feedForward }: TransformerSettings): number {
  const tokenBytes = 4 * (2 * decoderLayers * heads * headSize + feedForward);
  return Math.max(LEAST_BATCH_TOKENS, Math.floor((budgetsOf(gpu).sourceBytes ?? 0) / tokenBytes));
}
