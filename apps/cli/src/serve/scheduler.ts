// Admits the work of all clients, chooses its lane, and runs small requests that wait for the same model as one batch.

import { type Input, messageOf, type PredictOptions } from '@foreword/core';
import type { OfferedModel } from '../catalogue.ts';
import { type Outcome, predictEach } from '../outcomes.ts';
import type { Caller } from './caller.ts';
import type { Choice, Device } from './device.ts';
import { Job, type Track } from './job.ts';
import { openLanes, Urgency } from './lanes.ts';
import type { Metrics } from './metrics.ts';
import { Pace, sizeOf } from './pace.ts';
import { Places } from './places.ts';
import { refuse } from './refuse.ts';

/** Long inputs take a place in the queue for each so many characters, which bounds the memory of those under way. */
const CHARACTERS_A_PLACE = 1000;

interface Request {
  choice: Choice;
  inputs: Input[];
  top: number | undefined;
  caller: Caller;
  size: number;
  job: Job;
  arrivedAt: number;
  /** Set when another request's job takes it along. */
  outcomes?: Promise<Outcome[]>;
}

interface ModelTrack extends Track {
  /** Requests of at most one piece that have not had their turn. */
  small: Set<Request>;
  /** For each client, the size of its small requests that wait or run. */
  loads: Map<string, number>;
}

const charactersOf = ({ text, prefix = '' }: Input) => text.length + prefix.length;
const sizesOf = (inputs: readonly Input[]) => inputs.map((input) => sizeOf(charactersOf(input)));
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export class Scheduler {
  readonly #urgency = new Urgency();
  readonly #device: Device;
  readonly #metrics: Metrics;
  readonly #maxQueue: number;
  readonly #places: Places;
  readonly #tracks = new Map<OfferedModel, ModelTrack>();
  #queued = 0;

  constructor(device: Device, metrics: Metrics, maxQueue: number) {
    this.#device = device;
    this.#metrics = metrics;
    this.#maxQueue = maxQueue;
    this.#places = new Places(maxQueue);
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

  /** Rejects with the reason of the caller's signal if they leave. */
  async predict(choice: Choice, inputs: Input[], top: number | undefined, caller: Caller): Promise<Outcome[]> {
    if (inputs.length === 0) return [];
    this.refuseTooMany(inputs);
    const { client, signal } = caller;
    const characters = sum(inputs.map(charactersOf));
    const places = Math.max(inputs.length, Math.floor(characters / CHARACTERS_A_PLACE));
    if (!this.#places.hasRoom(client, places)) refuse(429, 'The server is busy. Try again shortly.');

    const track = this.#trackOf(choice);
    const { pace, small, loads } = track;
    const size = sum(sizesOf(inputs));
    // Many small requests from one client are as much work as a large one, and no more urgent.
    const lane = (loads.get(client) ?? 0) + size <= pace.size ? 'short' : 'bulk';
    const job = new Job(track, lane, client).serve(signal);
    const request: Request = { choice, inputs, top, caller, size, job, arrivedAt: performance.now() };
    const load = size <= pace.size ? size : 0;
    if (load > 0) small.add(request);
    loads.set(client, (loads.get(client) ?? 0) + load);
    const free = this.#places.take(client, places);
    this.#queued += inputs.length;
    try {
      const outcomes = await job
        .run(() => this.#runWithOthers(request))
        .catch((error) => request.outcomes ?? Promise.reject(error));
      const failed = outcomes.filter((outcome) => 'error' in outcome).length;
      this.#metrics.answered(choice.offered, { inputs: inputs.length, failed, characters });
      return outcomes;
    } finally {
      this.#queued -= inputs.length;
      free();
      small.delete(request);
      const left = (loads.get(client) ?? 0) - load;
      if (left > 0) loads.set(client, left);
      else loads.delete(client);
    }
  }

  /** Runs a stream's update before all requests. A stream has one at a time, so the queue's limit does not apply. */
  async update<T>(choice: Choice, caller: Caller, work: (signal: PredictOptions['signal']) => Promise<T>): Promise<T> {
    const job = new Job(this.#trackOf(choice), 'live', caller.client).serve(caller.signal);
    const arrivedAt = performance.now();
    this.#queued++;
    try {
      return await job.run(() => {
        this.#metrics.waited(choice.offered, 'live', arrivedAt);
        return work(job.signal);
      });
    } finally {
      this.#queued--;
    }
  }

  #trackOf({ offered }: Choice): ModelTrack {
    const urgency = this.#urgency;
    if (!this.#tracks.has(offered)) {
      this.#tracks.set(offered, { urgency, lanes: openLanes(), pace: new Pace(), small: new Set(), loads: new Map() });
    }
    return this.#tracks.get(offered)!;
  }

  /** Sets no timer: a lone request starts at once, and those that come while it runs make up the next batch. */
  #runWithOthers(first: Request): Promise<Outcome[]> {
    const { choice, job } = first;
    const requests = takeBatch(this.#trackOf(choice), first);
    for (const { caller } of requests.slice(1)) job.serve(caller.signal);
    const all = this.#run(
      first,
      requests.flatMap(({ inputs }) => inputs),
    );
    let end = 0;
    for (const request of requests) {
      const start = end;
      end += request.inputs.length;
      request.outcomes = all.then((outcomes) => outcomes.slice(start, start + request.inputs.length));
      // It is awaited only once its own job has wound up.
      request.outcomes.catch(() => {});
      if (request !== first) request.job.cancel('It runs in a batch.');
      this.#metrics.waited(choice.offered, job.lane, request.arrivedAt);
    }
    return first.outcomes!;
  }

  async #run({ choice, top, job }: Request, inputs: Input[]): Promise<Outcome[]> {
    const { model, giveBack } = await this.#device.lend(choice);
    const call = (piece: readonly Input[]) => predictEach(model, [...piece], { top, signal: job.signal });
    return this.#device.watch(model.gpu, () => job.inCalls(inputs, sizesOf(inputs), call)).finally(giveBack);
  }
}

/** `first`, and as many like it as fit in a piece, its own client's before others'. */
function takeBatch({ small, pace }: ModelTrack, first: Request): Request[] {
  if (!small.delete(first)) return [first];
  const alike = [...small].filter(
    ({ choice, top, job }) =>
      choice === first.choice && top === first.top && job.lane === first.job.lane && !job.signal.aborted,
  );
  const isOwn = ({ caller }: Request) => Number(caller.client === first.caller.client);
  const batch = [first];
  let size = first.size;
  for (const request of alike.sort((a, b) => isOwn(b) - isOwn(a))) {
    size += request.size;
    if (size > pace.size) break;
    small.delete(request);
    batch.push(request);
  }
  return batch;
}
