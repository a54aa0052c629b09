// The three urgencies of work on the device. Work pauses while there is any that is more urgent, but never for good.

import { RoundRobin } from './round-robin.ts';

export type Lane = 'live' | 'short' | 'bulk';

/** Streams cannot be batched, so several run at once to keep a GPU busy. */
const LANES: Record<Lane, { width: number; after: Lane[]; longestPauseMs: number }> = {
  live: { width: 8, after: [], longestPauseMs: 0 },
  short: { width: 1, after: ['live'], longestPauseMs: 200 },
  bulk: { width: 1, after: ['live', 'short'], longestPauseMs: 1000 },
};

/** Counts the jobs of all models, since they share one device. */
export class Urgency {
  readonly #jobs: Record<Lane, number> = { live: 0, short: 0, bulk: 0 };
  readonly #paused = new Set<() => void>();

  add(lane: Lane): void {
    this.#jobs[lane]++;
  }

  remove(lane: Lane): void {
    if (--this.#jobs[lane] === 0) for (const check of [...this.#paused]) check();
  }

  isOutranked(lane: Lane): boolean {
    return LANES[lane].after.some((other) => this.#jobs[other] > 0);
  }

  /** Resolves once nothing more urgent is left, the lane has waited its longest, or the signal is aborted. */
  pause(lane: Lane, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', resume);
        this.#paused.delete(check);
        resolve();
      };
      const check = () => this.isOutranked(lane) || resume();
      const timer = setTimeout(resume, LANES[lane].longestPauseMs);
      signal.addEventListener('abort', resume);
      this.#paused.add(check);
    });
  }
}

/** One model's queues. */
export function openLanes(): Record<Lane, RoundRobin> {
  const open = (lane: Lane) => new RoundRobin(LANES[lane].width);
  return { live: open('live'), short: open('short'), bulk: open('bulk') };
}
