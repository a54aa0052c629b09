// Queues the inputs of all clients, and runs those that wait for the same model as one batch.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Input, messageOf } from '@foreword/core';
import type { OfferedModel } from '../catalogue.ts';
import { BATCH_INPUTS, type Outcome, predictEach } from '../outcomes.ts';
import type { Choice, Device } from './device.ts';
import { refuse } from './refuse.ts';

/** A plugin tokenises a batch in one go, and no request is read meanwhile. */
const BATCH_CHARACTERS = 32_768;

interface Request {
  inputs: Input[];
  top: number | undefined;
  /** Aborted when the client leaves. */
  signal: AbortSignal;
  /** Those of the first inputs, so far. */
  outcomes: Outcome[];
  resolve(outcomes: Outcome[]): void;
  reject(error: unknown): void;
}

export class Scheduler {
  readonly #device: Device;
  readonly #maxQueue: number;
  /** A model is here while its loop runs. */
  readonly #waiting = new Map<Choice, Request[]>();
  #queued = 0;

  constructor(device: Device, maxQueue: number) {
    this.#device = device;
    this.#maxQueue = maxQueue;
  }

  /** Inputs that wait or run. */
  get queued(): number {
    return this.#queued;
  }

  /** The model for a pair that a client asked for, if any. */
  choose(offered: OfferedModel, language?: string): Choice {
    try {
      return this.#device.choice(offered, language);
    } catch (error) {
      return refuse(400, messageOf(error).replace('in --language ', 'in ?language=').replace('--language', 'language'));
    }
  }

  /** For a list of inputs that is not checked yet, since finding the fault in each of very many takes seconds. */
  refuseTooMany(inputs: unknown): void {
    if (Array.isArray(inputs) && inputs.length > this.#maxQueue) {
      refuse(413, `A request may hold ${this.#maxQueue} inputs, and this has ${inputs.length}.`);
    }
  }

  /** Holds `count` places in the queue during `work`, or refuses at once. */
  async admit<T>(count: number, work: () => Promise<T>): Promise<T> {
    if (this.#queued + count > this.#maxQueue) refuse(429, 'The server is busy. Try again shortly.');
    this.#queued += count;
    try {
      return await work();
    } finally {
      this.#queued -= count;
    }
  }

  async predict(model: Choice, inputs: Input[], top: number | undefined, signal: AbortSignal): Promise<Outcome[]> {
    if (inputs.length === 0) return [];
    this.refuseTooMany(inputs);
    const enqueue = (resolve: Request['resolve'], reject: Request['reject']) => {
      const request = { inputs, top, signal, outcomes: [], resolve, reject };
      const waiting = this.#waiting.get(model);
      if (waiting) waiting.push(request);
      else void this.#serve(model, [request]);
    };
    return this.admit(inputs.length, () => new Promise(enqueue));
  }

  /** Sets no timer: a lone request starts at once, and those that come while it runs make up the next batch. */
  async #serve(choice: Choice, waiting: Request[]): Promise<void> {
    this.#waiting.set(choice, waiting);
    while (waiting.length > 0) {
      await nextTurn();
      const { requests, owners, inputs, top } = takeBatch(waiting);
      if (inputs.length === 0) continue;
      try {
        const { model, giveBack } = await this.#device.lend(choice);
        const outcomes = await this.#device
          .watch(model.gpu, () => predictEach(model, inputs, { top }))
          .finally(giveBack);
        for (const [index, owner] of owners.entries()) owner.outcomes.push(outcomes[index]!);
        for (const request of requests) {
          // A long request goes to the back, so that it holds up short ones by one batch at most.
          if (request.outcomes.length < request.inputs.length) waiting.push(request);
          else request.resolve(request.outcomes);
        }
      } catch (error) {
        for (const request of requests) request.reject(error);
      }
    }
    this.#waiting.delete(choice);
  }
}

/** Takes out the oldest request and as many with its `top` as fit. `owners[i]` asked for `inputs[i]`. */
function takeBatch(waiting: Request[]) {
  const { top } = waiting[0]!;
  const [requests, owners, inputs]: [Request[], Request[], Input[]] = [[], [], []];
  let characters = 0;
  const hasRoom = () => inputs.length < BATCH_INPUTS && characters < BATCH_CHARACTERS;
  for (const request of waiting.splice(0)) {
    if (request.signal.aborted) request.resolve([]);
    else if (request.top !== top || !hasRoom()) waiting.push(request);
    else {
      requests.push(request);
      for (const input of request.inputs.slice(request.outcomes.length)) {
        if (!hasRoom()) break;
        characters += input.text.length + (input.prefix?.length ?? 0);
        owners.push(request);
        inputs.push(input);
      }
    }
  }
  return { requests, owners, inputs, top };
}
