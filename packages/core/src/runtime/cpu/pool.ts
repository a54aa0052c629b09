// Runs one dispatch at a time: on the calling thread, and on helper threads too if it is large enough.

import type { Run } from '@foreword/compiler';
import type { Block, Heap } from './heap.ts';
import type { CpuHost, Helper } from './host.ts';
import { BATCH_MS, CONTROL, DISPATCH_ADDRESS, LINE_WORDS, LOOKS_PER_CLOCK, shareStart, work } from './job.js';
import type { Program } from './programs.ts';

/** A program, ready to run on one memory. */
export interface Instance extends Program {
  readonly run: Run;
  /** What a workgroup took last time, by the number of them. */
  readonly msPerGroup: Map<number, number>;
}

/** The least work that is worth sharing with helpers that are looking out for it, and with ones that sleep. */
const WORTH_SHARING_MS = { awake: 0.008, asleep: 0.1 };
/** Starting a helper costs about this much, so one is started for each such time that it could have saved. */
const HELPER_START_MS = 15;
/** A helper that takes longer than this over its last workgroups has probably lost its core. */
const PATIENCE_MS = 0.2;
/**
 * On a busy machine, waiting for a helper that has lost its core can cost more than sharing saves. After such a loss
 * only long dispatches are shared for a while. Recent savings, up to a limit, are set against it.
 */
const SETBACK_MS = { mostSaved: 20, loss: 2, lasts: 150, stillShared: 5 };
const MAX_REMEMBERED = 512;

export class Pool {
  readonly #heap: Heap;
  readonly #host: CpuHost;
  readonly #helpers: Helper[] = [];
  readonly #shared = new Set<Instance>();
  readonly #onError: (error: unknown) => void;
  #scratch: Block;
  #unsharedMs = 0;
  #savedMs = 0;
  #setbackEnds = 0;
  #maxHelpers: number;
  /** Unusable once an unshared memory has grown, but then there are no helpers. */
  readonly #control: Int32Array;

  /** The dispatch in progress. */
  #instance!: Instance;
  #using!: Block;
  #groups = 0;
  #done = 0;
  #ms = 0;
  /** The time since it was shared in which this thread did none of it. */
  #waitedMs = 0;
  #stage: 'alone' | 'shared' | 'closed' = 'alone';

  constructor(heap: Heap, host: CpuHost, onError: (error: unknown) => void) {
    this.#heap = heap;
    this.#host = host;
    this.#onError = onError;
    this.#maxHelpers = host.threads - 1;
    this.#scratch = heap.take(0);
    this.#control = new Int32Array(heap.memory.buffer, 0, DISPATCH_ADDRESS / 4);
  }

  /**
   * Gives each thread this much scratch memory. Call it as a dispatch is recorded, not as it runs: memory that is
   * free then may be in use by the commands that follow. The result must be given to `start`.
   */
  scratchFor(bytes: number): Block {
    const wanted = Math.ceil(bytes / 64) * 64 * this.#host.threads;
    if (wanted > this.#scratch.capacity) {
      const larger = this.#heap.take(wanted);
      this.#heap.give(this.#scratch);
      this.#scratch = larger;
    }
    return this.#scratch;
  }

  /** The dispatch must have been described at `DISPATCH_ADDRESS`. */
  start(instance: Instance, groups: number, scratch: Block): void {
    this.#instance = instance;
    this.#groups = groups;
    this.#using = scratch;
    this.#done = this.#ms = this.#waitedMs = 0;
    this.#stage = 'alone';
  }

  /** Works until the dispatch is done or the deadline has passed, and says whether it is done. */
  advance(deadline: number): boolean {
    if (this.#stage === 'alone' && !this.#workAlone(deadline)) return false;
    if (this.#stage === 'shared' && !this.#workShared(deadline)) return false;
    if (this.#stage === 'closed' && !this.#awaitHelpers(deadline)) return false;
    if (this.#stage === 'closed') this.#reckon();
    const { msPerGroup } = this.#instance;
    if (msPerGroup.size > MAX_REMEMBERED) msPerGroup.clear();
    if (this.#done > 0) msPerGroup.set(this.#groups, this.#ms / this.#done);
    return true;
  }

  close(): void {
    for (const helper of this.#helpers.splice(0)) void helper.terminate();
    this.#maxHelpers = 0;
  }

  #workAlone(deadline: number): boolean {
    const { run, msPerGroup } = this.#instance;
    const groups = this.#groups;
    let each = msPerGroup.get(groups);
    let time = performance.now();
    while (this.#done < groups) {
      const left = groups - this.#done;
      if (left > 1 && this.#isWorthSharing(each === undefined ? undefined : each * left, time))
        return this.#share(time);
      // A clock that ticks seldom, as a browser's does, may have seen no time pass.
      const most = this.#done === 0 ? groups / 2 : 2 * this.#done;
      const count = each === undefined ? 1 : Math.min(left, Math.ceil(Math.min(BATCH_MS / each, most)));
      run(DISPATCH_ADDRESS, this.#using.address, this.#done, this.#done + count);
      const took = performance.now() - time;
      time += took;
      each = took / count;
      this.#done += count;
      this.#ms += took;
      if (time > deadline && this.#done < groups) return false;
    }
    if (groups > 1) this.#hire(this.#ms);
    return true;
  }

  /** Work that has not been timed yet is shared if that costs next to nothing. */
  #isWorthSharing(ms: number | undefined, time: number): boolean {
    if (this.#helpers.length === 0 && ms !== undefined && ms > HELPER_START_MS) this.#hire(ms);
    if (this.#helpers.length === 0) return false;
    if (time < this.#setbackEnds) return ms !== undefined && ms > SETBACK_MS.stillShared;
    if (Atomics.load(this.#control, CONTROL.awake) > 0) return ms === undefined || ms > WORTH_SHARING_MS.awake;
    return ms !== undefined && ms > WORTH_SHARING_MS.asleep;
  }

  /** Notes work that more threads could have shared. */
  #hire(ms: number): void {
    if (this.#helpers.length === this.#maxHelpers || ms < WORTH_SHARING_MS.asleep) return;
    this.#unsharedMs += ms;
    while (this.#unsharedMs > HELPER_START_MS && this.#helpers.length < this.#maxHelpers) {
      this.#unsharedMs -= HELPER_START_MS;
      const helper = this.#host.startHelper(this.#onError);
      this.#helpers.push(helper);
      helper.postMessage({ memory: this.#heap.memory, thread: this.#helpers.length });
      for (const { id, module } of this.#shared) helper.postMessage({ program: id, module });
    }
  }

  #share(time: number): true {
    const [control, instance, groups] = [this.#control, this.#instance, this.#groups];
    if (!this.#shared.has(instance)) {
      this.#shared.add(instance);
      for (const helper of this.#helpers) helper.postMessage({ program: instance.id, module: instance.module });
    }
    const shares = Math.min(this.#helpers.length + 1, groups);
    control[CONTROL.program] = instance.id;
    control[CONTROL.groups] = groups;
    control[CONTROL.shares] = shares;
    control[CONTROL.scratch] = this.#using.address;
    control[CONTROL.scratchBytes] = Math.floor(this.#using.capacity / 64 / this.#host.threads) * 64;
    control[CONTROL.pages] = this.#heap.pages;
    for (let share = 0; share < shares; share++) {
      control[CONTROL.next + share * LINE_WORDS] = Math.max(this.#done, shareStart(groups, shares, share));
    }
    Atomics.add(control, CONTROL.job, 1);
    const missing = shares - 1 - Atomics.load(control, CONTROL.awake);
    if (missing > 0) {
      // A helper that wakes may take this thread's core.
      Atomics.notify(control, CONTROL.job, missing);
      this.#waitedMs += performance.now() - time;
    }
    this.#stage = 'shared';
    return true;
  }

  #workShared(deadline: number): boolean {
    const started = performance.now();
    const done = work(this.#control, this.#instance.run, 0, deadline);
    this.#done += Math.abs(done);
    this.#ms += performance.now() - started;
    if (done < 0) return false;
    Atomics.add(this.#control, CONTROL.job, 1);
    this.#stage = 'closed';
    if (this.#groups > this.#helpers.length + 1) this.#hire(this.#ms);
    return true;
  }

  #awaitHelpers(deadline: number): boolean {
    let last: number | undefined;
    for (let looks = 1; Atomics.load(this.#control, CONTROL.active) > 0; looks++) {
      if (looks % LOOKS_PER_CLOCK !== 0) continue;
      const time = performance.now();
      this.#waitedMs += time - (last ?? time);
      last = time;
      if (time > deadline) return false;
      if (this.#waitedMs > PATIENCE_MS) this.#host.pause();
    }
    if (last !== undefined) this.#waitedMs += performance.now() - last;
    if (this.#control[CONTROL.failed]) throw new Error('it stopped in another thread');
    return true;
  }

  /** Sets what sharing the dispatch saved against what it cost. */
  #reckon(): void {
    const theirShare = Math.min(this.#groups / Math.max(this.#done, 1) - 1, this.#helpers.length);
    this.#savedMs = Math.min(this.#savedMs + theirShare * this.#ms - this.#waitedMs, SETBACK_MS.mostSaved);
    if (this.#savedMs > -SETBACK_MS.loss) return;
    this.#savedMs = 0;
    this.#setbackEnds = performance.now() + SETBACK_MS.lasts;
  }
}
