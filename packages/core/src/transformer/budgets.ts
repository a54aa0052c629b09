// How much memory decoding may take beside the weights. Work that needs more is done in several groups.

import type { Gpu } from '../runtime/gpu.ts';

const MEBIBYTE = 2 ** 20;

/** With fewer rows a step is spent on reading the weights, so a large vocabulary gets more than `logitBytes`. */
export const LEAST_LOGIT_ROWS = 64;

interface Budgets {
  /** The most that one group of requests could add to the cache. It is usual for a beam search to add far less. */
  groupBytes: number;
  /** What the cache may keep of earlier groups. */
  keptBytes: number;
  logitBytes: number;
}

/** A GPU needs several hundred rows to be busy. A CPU needs fewer, and its memory is the user's own. */
export function budgetsOf({ adapter }: Gpu): Budgets {
  const [group, kept, logits] = adapter.software ? [256, 96, 16] : [2048, 1024, 128];
  return { groupBytes: group * MEBIBYTE, keptBytes: kept * MEBIBYTE, logitBytes: logits * MEBIBYTE };
}
