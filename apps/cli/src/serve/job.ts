// One request, batch of requests or stream update, as it takes its turns on a model.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CallSignal, Turns } from '@foreword/core';
import type { Lane, Urgency } from './lanes.ts';
import { countFitting, MOST_SIZE, type Pace, sizeOf } from './pace.ts';
import type { RoundRobin, Runner } from './round-robin.ts';

/** What the jobs of one model share. */
export interface Track {
  urgency: Urgency;
  lanes: Record<Lane, RoundRobin>;
  pace: Pace;
}

/** The least that a job runs after it has waited its longest, or before it goes to the back of its queue. */
const SLICE_MS = 200;
/** A job stops being urgent when it asks for more than so many pieces' worth: at once, or in all. */
const URGENT_PIECES = { atOnce: 2, inAll: 8 };

type Work<Item, Done> = (piece: readonly Item[]) => Promise<Done[]>;

export class Job implements Turns, Runner {
  readonly client: string;
  /** For the plugin. Aborted once all callers have left. */
  readonly signal: CallSignal;
  progressedAt: number | undefined;
  readonly #track: Track;
  readonly #stop = new AbortController();
  readonly #callers: AbortSignal[] = [];
  #lane: Lane;
  #turnStartedAt = 0;
  #undisturbedUntil = 0;
  #requeuing: Promise<void> | undefined;
  #hasEnded = false;
  #asked = 0;
  #pieces = 0;
  #longestStretchMs = 0;

  constructor(track: Track, lane: Lane, client: string) {
    this.#track = track;
    this.#lane = lane;
    this.client = client;
    this.signal = Object.assign(this.#stop.signal, { turns: this });
  }

  get lane(): Lane {
    return this.#lane;
  }

  /** Adds a caller who waits for the job. */
  serve(signal: AbortSignal): this {
    this.#callers.push(signal);
    signal.addEventListener('abort', this.#stopIfAbandoned);
    this.#stopIfAbandoned();
    return this;
  }

  cancel(reason: unknown): void {
    this.#stop.abort(reason);
  }

  /** Runs `work` from the job's first turn on. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    const { urgency, lanes } = this.#track;
    urgency.add(this.#lane);
    try {
      await this.#enter();
      return await work();
    } finally {
      this.#hasEnded = true;
      for (const signal of this.#callers) signal.removeEventListener('abort', this.#stopIfAbandoned);
      lanes[this.#lane].leave(this);
      urgency.remove(this.#lane);
    }
  }

  async giveWay(): Promise<void> {
    const { urgency } = this.#track;
    this.#endStretch();
    if (!urgency.isOutranked(this.#lane) || performance.now() < this.#undisturbedUntil || this.signal.aborted) return;
    await urgency.pause(this.#lane, this.signal);
    this.progressedAt = performance.now();
    if (urgency.isOutranked(this.#lane)) this.#undisturbedUntil = this.progressedAt + SLICE_MS;
  }

  inPieces<Item, Done>(items: readonly Item[], charactersOf: (item: Item) => number, work: Work<Item, Done>) {
    const { pace } = this.#track;
    const sizes = items.map((item) => sizeOf(charactersOf(item)));
    const size = sizes.reduce((sum, own) => sum + own, 0);
    pace.cutsPieces = true;
    this.#asked += size;
    const isBulk = size > URGENT_PIECES.atOnce * pace.size || this.#asked > URGENT_PIECES.inAll * pace.size;
    return this.#cut(items, sizes, work, { isBulk, isPaced: () => true });
  }

  /** Cuts inputs into calls. A model that cuts them further gets large ones, so that it can batch its second tries. */
  inCalls<Item, Done>(items: readonly Item[], sizes: readonly number[], work: Work<Item, Done>): Promise<Done[]> {
    const { pace } = this.#track;
    return this.#cut(items, sizes, work, { isBulk: false, isPaced: () => !pace.cutsPieces });
  }

  /** Items of like size batch best. The largest go first, so that one past a limit is refused before any work. */
  async #cut<Item, Done>(
    items: readonly Item[],
    sizes: readonly number[],
    work: Work<Item, Done>,
    { isBulk, isPaced }: { isBulk: boolean; isPaced(): boolean },
  ): Promise<Done[]> {
    const { pace } = this.#track;
    const order = [...items.keys()].sort((a, b) => sizes[b]! - sizes[a]!);
    const sorted = order.map((index) => sizes[index]!);
    const results = new Array<Done>(items.length);
    for (let start = 0; start < order.length; ) {
      await this.#betweenPieces(isBulk);
      const indices = order.slice(start, start + countFitting(sorted, start, isPaced() ? pace.size : MOST_SIZE));
      const size = indices.reduce((sum, index) => sum + sizes[index]!, 0);
      const number = ++this.#pieces;
      this.#longestStretchMs = 0;
      const done = await work(indices.map((index) => items[index]!));
      this.#endStretch();
      // A piece that was cut further has been learnt from already.
      if (isPaced() && number === this.#pieces) pace.learn(size, this.#longestStretchMs);
      for (const [place, index] of indices.entries()) results[index] = done[place]!;
      start += indices.length;
    }
    return results;
  }

  /** A plugin may ask several models at once, so calls of this may overlap. */
  async #betweenPieces(isBulk: boolean): Promise<void> {
    const isTurnOver = this.#lane === 'bulk' ? performance.now() - this.#turnStartedAt > SLICE_MS : isBulk;
    if (isTurnOver && !this.#hasEnded) this.#requeuing ??= this.#requeue();
    await this.#requeuing;
    await this.giveWay();
    this.signal.throwIfAborted();
  }

  async #requeue(): Promise<void> {
    const { urgency, lanes } = this.#track;
    lanes[this.#lane].leave(this);
    urgency.remove(this.#lane);
    this.#lane = 'bulk';
    urgency.add(this.#lane);
    await this.#enter();
    this.#requeuing = undefined;
    if (this.#hasEnded) lanes.bulk.leave(this);
  }

  /** Requests that have arrived are read first. */
  async #enter(): Promise<void> {
    await nextTurn();
    await this.#track.lanes[this.#lane].enter(this);
    this.#turnStartedAt = this.progressedAt = performance.now();
  }

  #endStretch(): void {
    const now = performance.now();
    this.#longestStretchMs = Math.max(this.#longestStretchMs, now - this.progressedAt!);
    this.progressedAt = now;
  }

  readonly #stopIfAbandoned = () => {
    if (this.#callers.every(({ aborted }) => aborted)) this.cancel(this.#callers[0]!.reason);
  };
}
