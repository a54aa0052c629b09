// Follows a live feed of results against the clock: a feed that falls silent has its sentence ended.

import { type Context, InputError, LINE_FAILED } from '@foreword/core';
import type { Parts } from '../interpreter.ts';
import { type CaptionUpdate, LiveSession, type SessionOptions } from './session.ts';

type Result = Parameters<LiveSession['hear']>[0];
export type Feed = AsyncIterable<Result> | Iterable<Result>;

/** With `log`, a result that is refused is logged, and the feed goes on. Without, it is an error. */
export type FollowOptions = SessionOptions & Partial<Pick<Context, 'signal' | 'log'>>;

const IDLE = Symbol('idle');

async function orIdle<T>(next: Promise<T>, seconds: number): Promise<T | typeof IDLE> {
  if (seconds === 0) return next;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const idle = new Promise<typeof IDLE>((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds, IDLE);
  });
  return Promise.race([next, idle]).finally(() => clearTimeout(timer));
}

/** Yields as soon as a caption changes or a cue is ready. */
export async function* follow(
  parts: Parts,
  feed: Feed,
  { signal, log, ...timing }: FollowOptions = {},
): AsyncGenerator<CaptionUpdate> {
  const session = new LiveSession(parts, timing);
  const results = (async function* () {
    yield* feed;
  })();
  let number = 0;

  async function* unlessRefused(answer: Promise<CaptionUpdate>): AsyncGenerator<CaptionUpdate> {
    try {
      const update = await answer;
      if (update.captions.length + update.cues.length > 0) yield update;
    } catch (error) {
      if (!(log && error instanceof InputError)) throw error;
      log({ event: LINE_FAILED, line: number, message: `error: line ${number}: ${error.message}` });
    }
  }

  let pending: Promise<IteratorResult<Result>> | undefined;
  try {
    for (;;) {
      pending = results.next();
      let next: IteratorResult<Result> | typeof IDLE;
      try {
        next = await orIdle(pending, session.idle);
        if (next === IDLE) {
          pending.catch(() => {});
          yield* unlessRefused(session.flush({ signal }));
          next = await pending;
        }
      } catch (error) {
        // What was heard before the feed broke is not lost.
        yield* unlessRefused(session.end({ signal }));
        throw error;
      }
      pending = undefined;
      if (next.done) break;
      number++;
      const result = next.value;
      if (typeof result !== 'string' || result.trim() !== '') yield* unlessRefused(session.hear(result, { signal }));
    }
    yield* unlessRefused(session.end({ signal }));
  } finally {
    // Closing waits for a result that was asked for, which may never come.
    const closed = results.return().catch(() => {});
    if (!pending) await closed;
  }
}
