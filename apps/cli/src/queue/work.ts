// The worker's side of a queue: answers the chunks of the models that it has, and refuses any other.

import { once } from 'node:events';
import { hostname } from 'node:os';
import { ForewordError, GpuError, ModelError } from '@foreword/core';
import { type HostOptions, type LoadedModel, load, type ResourceData, resourcesOf } from 'foreword';
import { type Catalogue, type OfferedModel, openCatalogue } from '../catalogue.ts';
import { answerWindow } from '../predict/answers.ts';
import { fromPlainOptions } from '../predict/plain-options.ts';
import { say } from '../progress.ts';
import { DelayedError, type Job, UnrecoverableError, Worker } from '../vendor/queue.ts';
import { version } from '../version.ts';
import { connect, listen } from './connect.ts';
import {
  type Chunk,
  chunkSchema,
  queueName,
  refusalChannel,
  resourcesKey,
  resourcesSchema,
  WANTED_CHANNEL,
  type Wanted,
  wantedSchema,
} from './protocol.ts';

export interface WorkerSettings {
  queue: string;
  /** Seconds without a sign of life, after which a worker's windows go to others. */
  lease: number;
}

/** A chunk may outlive this many workers, as on machines that are often pre-empted. */
const MOST_STALLS = 10;

/** Works until `stop` aborts, and then finishes the chunks in hand. Throws if this worker can do no more. */
export async function work(catalogue: Catalogue, host: HostOptions, settings: WorkerSettings, stop: AbortSignal) {
  const starters = await openCatalogue([], { starters: true });
  const redis = await connect(settings.queue);
  const broken = new AbortController();
  const loaded = new LoadedModels(host, [...catalogue.values(), ...starters.values()], async (run) => {
    const stored = await redis.get(resourcesKey(run));
    if (stored === null) throw new ForewordError("The job's glossary and memory are no longer in the queue.");
    return resourcesSchema.parse(JSON.parse(stored));
  });
  const byHash = new Map([...catalogue.values()].map((model) => [model.description.hash, model]));

  async function answer(offered: OfferedModel, job: Job, token?: string) {
    try {
      broken.signal.throwIfAborted();
      const { options, settings, lines } = chunkSchema.parse(job.data);
      return await loaded.use(offered, options, (model) => answerWindow(model, lines, settings));
    } catch (error) {
      if (error instanceof GpuError || error instanceof ModelError) {
        // The fault is this machine's, so the chunk goes back with no attempt counted.
        broken.abort(error);
        await job.moveToDelayed(Date.now(), token);
        throw new DelayedError();
      }
      throw error instanceof ForewordError ? new UnrecoverableError(error.message) : error;
    }
  }

  const told = new Set<string>();
  const listener = await listen(redis, WANTED_CHANNEL, (message) => {
    const wanted = parseWanted(message);
    if (!wanted || (wanted.version === version && byHash.has(wanted.hash))) return;
    const refusal = `The worker on ${hostname()} refuses ${wanted.name}: ${reasonToRefuse(wanted, catalogue)}`;
    if (!told.has(refusal)) say(refusal);
    told.add(refusal);
    redis.publish(refusalChannel(wanted.hash), refusal).catch(() => {});
  });
  const workers = [...byHash].map(([hash, offered]) =>
    new Worker(queueName(hash), (job, token) => answer(offered, job, token), {
      connection: redis,
      concurrency: 2,
      lockDuration: 1000 * settings.lease,
      stalledInterval: 500 * settings.lease,
      maxStalledCount: MOST_STALLS,
    })
      .on('failed', (_, error) => say(`error: a chunk failed: ${error.message}`))
      .on('error', (error) => redis.status === 'ready' && say(`error: ${error.message}`)),
  );
  try {
    await Promise.all(workers.map((worker) => worker.waitUntilReady()));
    say(`Ready for ${[...catalogue.keys()].join(', ')}.`);
    const ended = AbortSignal.any([stop, broken.signal]);
    if (!ended.aborted) await once(ended, 'abort');
  } finally {
    await Promise.all(workers.map((worker) => worker.close(redis.status !== 'ready')));
    listener.disconnect();
    redis.disconnect();
  }
  broken.signal.throwIfAborted();
}

function parseWanted(message: string): Wanted | undefined {
  try {
    return wantedSchema.parse(JSON.parse(message));
  } catch {
    return undefined;
  }
}

function reasonToRefuse(wanted: Wanted, catalogue: Catalogue): string {
  if (wanted.version !== version) return `it runs Foreword ${version}, and the job ${wanted.version}.`;
  const own = catalogue.get(wanted.name)?.description.hash;
  const needed = wanted.hash.slice(0, 12);
  return own
    ? `its hash differs (${own.slice(0, 12)}; the job needs ${needed}).`
    : `it has no model with the hash ${needed}.`;
}

/** Each job brings its own load options. A model stays loaded until another is needed and it is idle. */
class LoadedModels {
  readonly #host: HostOptions;
  readonly #known: OfferedModel[];
  readonly #resourcesOf: (run: string) => Promise<ResourceData>;
  readonly #entries = new Map<string, { model: Promise<LoadedModel>; users: number }>();

  /** `known` are the only models that an option may name. */
  constructor(host: HostOptions, known: OfferedModel[], resourcesOfRun: (run: string) => Promise<ResourceData>) {
    this.#resourcesOf = resourcesOfRun;
    this.#host = host;
    this.#known = known;
  }

  async use<T>(offered: OfferedModel, options: Chunk['options'], work: (model: LoadedModel) => Promise<T>): Promise<T> {
    const key = JSON.stringify([offered.description.hash, options]);
    if (!this.#entries.has(key)) this.#dropIdle();
    const entry = this.#entries.get(key) ?? { model: this.#load(offered, options), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    try {
      return await work(await entry.model);
    } finally {
      entry.users--;
    }
  }

  #dropIdle(): void {
    for (const [key, { model, users }] of this.#entries) {
      if (users === 0 && this.#entries.delete(key)) model.then((idle) => idle.dispose()).catch(() => {});
    }
  }

  async #load({ directory, description }: OfferedModel, options: Chunk['options']): Promise<LoadedModel> {
    const locateOption = (source: string) => {
      const found = this.#known.find((model) => model.description.hash === options.hashes?.[source]);
      if (found) return found.directory;
      throw new ForewordError(`The worker on ${hostname()} lacks the job's ${source}. Start it with that model too.`);
    };
    const model = await load(directory, {
      ...this.#host,
      ...(options.resources && resourcesOf(await this.#resourcesOf(options.resources))),
      language: options.language,
      options: fromPlainOptions(options),
      locateOption,
    });
    if (model.hash !== description.hash) throw new ModelError(`${directory} has changed since the worker started.`);
    return model;
  }
}
