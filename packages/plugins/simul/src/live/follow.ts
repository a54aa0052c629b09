// Follows a live feed of lines against the clock: a silent feed ends its sentence, and a backlog is hurried through.

import { type Context, InputError, LINE_FAILED } from '@foreword/core';
import { z } from 'zod';
import type { Parts } from '../interpreter.ts';
import { eventReader } from './events.ts';
import { type Caption, LiveSession } from './session.ts';

const limit = (seconds: number, help: string) =>
  z.number().min(0).max(86_400).default(seconds).describe(`${help}; 0 for never`);

export const timingOptions = z.object({
  pause: limit(1.2, "End a sentence after this many seconds of silence, by the results' times"),
  idle: limit(5, 'End a sentence when no line has come for this many seconds'),
  maxLag: limit(2, 'Skip partial results while this many seconds behind the audio'),
});

/** A line that took this long to come was not waiting, so the work has caught up. */
const CAUGHT_UP_SECONDS = 0.02;
const IDLE = Symbol('idle');

const now = () => performance.now() / 1000;

async function orIdle<T>(next: Promise<T>, seconds: number): Promise<T | typeof IDLE> {
  if (seconds === 0) return next;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const idle = new Promise<typeof IDLE>((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds, IDLE);
  });
  return Promise.race([next, idle]).finally(() => clearTimeout(timer));
}

/** Yields each caption as soon as it changes. A line that is refused is logged, and the feed goes on. */
export async function* follow(
  { options, signal, log }: Pick<Context<z.output<typeof timingOptions>>, 'options' | 'signal' | 'log'>,
  parts: Parts,
  feed: AsyncIterable<string>,
): AsyncGenerator<Caption> {
  const session = new LiveSession(parts, options.pause || Number.POSITIVE_INFINITY, signal);
  const read = eventReader();
  const lines = feed[Symbol.asyncIterator]();
  const began = now();
  /** The latest time that a line gave, and the clock's time less the audio's when the work was last on time. */
  let audio: number | undefined;
  let offset: number | undefined;
  let number = 0;

  async function* unlessRefused(work: () => AsyncIterable<Caption> | Promise<Caption[]>): AsyncGenerator<Caption> {
    try {
      yield* await work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      log({ event: LINE_FAILED, line: number, message: `error: line ${number}: ${error.message}` });
    }
  }
  const flush = () => unlessRefused(() => session.flush());

  function hear(line: string, waited: boolean): AsyncIterable<Caption> {
    const event = read(line);
    audio = event.time ?? audio;
    const time = audio ?? now() - began;
    if (waited || offset === undefined) offset = now() - time;
    return session.hear({ ...event, time }, options.maxLag > 0 && now() - time - offset > options.maxLag);
  }

  let pending: Promise<IteratorResult<string>> | undefined;
  try {
    for (;;) {
      const asked = now();
      pending = lines.next();
      let next: IteratorResult<string> | typeof IDLE;
      try {
        next = await orIdle(pending, options.idle);
        if (next === IDLE) {
          pending.catch(() => {});
          yield* flush();
          next = await pending;
        }
      } catch (error) {
        // What was heard before the feed broke is not lost.
        yield* flush();
        throw error;
      }
      pending = undefined;
      if (next.done) break;
      signal.throwIfAborted();
      number++;
      const line = next.value;
      if (line.trim() !== '') yield* unlessRefused(() => hear(line, now() - asked > CAUGHT_UP_SECONDS));
    }
    yield* flush();
  } finally {
    // Closing waits for a line that was asked for, which may never come.
    const closed = lines.return?.().catch(() => {});
    if (!pending) await closed;
  }
}
