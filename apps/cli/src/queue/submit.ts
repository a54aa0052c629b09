// The submitter's side of a queue: hands out windows as chunks, and takes their results back in order.

import { setTimeout as sleep } from 'node:timers/promises';
import { ForewordError } from '@foreword/core';
import type { ResourceData } from 'foreword';
import { mapAhead } from '../predict/ahead.ts';
import type { AnsweredWindow } from '../predict/answers.ts';
import type { InputLine } from '../predict/inputs.ts';
import type { Answerer } from '../predict/job.ts';
import { digestOf } from '../predict/journal.ts';
import { say } from '../progress.ts';
import { Queue } from '../vendor/queue.ts';
import { connect, listen } from './connect.ts';
import {
  answeredSchema,
  type Chunk,
  queueName,
  refusalChannel,
  resourcesKey,
  WANTED_CHANNEL,
  type Wanted,
} from './protocol.ts';

/** Bounds the memory here and in Redis. A worker takes two at a time. */
const CHUNKS_AHEAD = 128;
/** Asking, unlike listening for events, misses nothing across a lost connection. */
const POLL_MS = 50;
const ANNOUNCE_MS = 5000;
/** What a killed submitter leaves is kept this long for --resume. */
const KEPT = { age: 24 * 60 * 60 };

export async function withQueue(
  address: string,
  wanted: Wanted,
  { options, settings, resources }: Omit<Chunk, 'lines'> & { resources?: ResourceData },
  work: (answer: Answerer) => Promise<void>,
): Promise<void> {
  const redis = await connect(address);
  const told = new Set<string>();
  const sayOnce = (message: string) => told.has(message) || (told.add(message) && say(message));
  const refusals = await listen(redis, refusalChannel(wanted.hash), sayOnce);
  const queue = new Queue<Chunk>(queueName(wanted.hash), {
    connection: redis,
    // Each event of a finished chunk holds a copy of its results.
    streams: { events: { maxLen: 1 } },
    defaultJobOptions: {
      attempts: 3,
      backoff: { type: 'fixed', delay: 1000 },
      removeOnComplete: KEPT,
      removeOnFail: KEPT,
    },
  }).on('error', () => {});
  const announce = () => redis.publish(WANTED_CHANNEL, JSON.stringify(wanted));

  let storedAt: string | undefined;

  /** A resumed run makes the same ids, and BullMQ ignores a chunk that it has, so finished work is not done again. */
  async function add(lines: InputLine[], run: string) {
    if (resources) {
      storedAt = resourcesKey(run);
      if (!(await redis.expire(storedAt, KEPT.age)))
        await redis.set(storedAt, JSON.stringify(resources), 'EX', KEPT.age);
    }
    const chunk = { options: resources ? { ...options, resources: run } : options, settings, lines };
    const id = `${run}-${digestOf(JSON.stringify(chunk))}`;
    await queue.add('chunk', chunk, { jobId: id });
    return { id, lines };
  }

  async function collect(id: string, lines: InputLine[], run: string): Promise<AnsweredWindow> {
    for (let announced = performance.now(); ; await sleep(POLL_MS)) {
      const state = await queue.getJobState(id);
      if (state === 'completed' || state === 'failed') {
        const job = await queue.getJob(id);
        const { data } = answeredSchema.safeParse(job?.returnvalue);
        if (data?.records.length === lines.length) return data;
        await queue.remove(id);
        if (job) throw new ForewordError(`The chunk from line ${lines[0]?.line} failed: ${job.failedReason}`);
      }
      // Redis was restarted or emptied.
      if (state === 'unknown') await add(lines, run);
      if (state === 'waiting' && performance.now() - announced > ANNOUNCE_MS) {
        announced = performance.now();
        await announce();
        if ((await queue.getActiveCount()) === 0) sayOnce(`Waiting for a worker that has ${wanted.name}.`);
      }
    }
  }

  const unwritten = new Set<string>();
  try {
    await announce();
    await work(async function* (windows, run) {
      const handOut = async (lines: InputLine[]) => {
        const added = await add(lines, run);
        unwritten.add(added.id);
        return added;
      };
      for await (const { id, lines } of mapAhead(windows, CHUNKS_AHEAD, handOut)) {
        yield [lines, await collect(id, lines, run)];
        // Only now is the result in the output.
        await queue.remove(id);
        unwritten.delete(id);
      }
    });
  } finally {
    // A run that ends early leaves the workers nothing to do for it.
    await Promise.allSettled([...unwritten].map((id) => queue.remove(id)));
    if (storedAt) await Promise.allSettled([redis.del(storedAt)]);
    await queue.close();
    refusals.disconnect();
    redis.disconnect();
  }
}
