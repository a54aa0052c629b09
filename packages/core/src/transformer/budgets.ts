// How much memory decoding may take beside the weights. Work that needs more is done in several groups.

import type { Gpu } from '../runtime/gpu.ts';

const MEBIBYTE = 2 ** 20;

/**
 * `cacheBytes` bounds what one group of requests may add to the cache, and also what is kept from earlier groups.
 * A GPU needs hundreds of rows to be busy. A CPU is busy with a few dozen, and its memory is the user's own.
 */
export function budgetsOf({ adapter }: Gpu): { cacheBytes: number; logitBytes: number } {
  const [cache, logits] = adapter.software ? [96, 16] : [1024, 128];
  return { cacheBytes: cache * MEBIBYTE, logitBytes: logits * MEBIBYTE };
}
