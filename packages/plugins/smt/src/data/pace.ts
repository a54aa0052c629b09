// Long loops on the CPU, which still report progress and notice an abort.

import { type Context, nextTurn } from '@foreword/core';

export type Host = Pick<Context, 'signal' | 'progress' | 'log'>;

const WORK_MILLISECONDS = 200;

/** Lets the event loop turn, which is when a Ctrl-C arrives. */
export async function yieldToEventLoop(
  { signal, progress }: Host,
  stage: string,
  done = 0,
  total?: number,
): Promise<void> {
  progress({ stage, done, total });
  await nextTurn();
  signal.throwIfAborted();
}

export async function forEachRow(host: Host, stage: string, total: number, work: (row: number) => void): Promise<void> {
  host.signal.throwIfAborted();
  const started = performance.now();
  for (let done = 0; done < total; ) {
    const until = performance.now() + WORK_MILLISECONDS;
    do work(done++);
    while (done < total && (done % 16 !== 0 || performance.now() < until));
    if (done === total) return;
    const secondsLeft = (((performance.now() - started) / 1000) * (total - done)) / done;
    await yieldToEventLoop(
      { ...host, progress: (report) => host.progress({ ...report, secondsLeft }) },
      stage,
      done,
      total,
    );
  }
}
