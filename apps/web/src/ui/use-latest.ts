// Follows a changing input with slow work. One run goes on at a time, so answers can only come in order, and a run is
// not cut short by the next input, so even a slow model shows something while the text keeps coming.

import { useSignal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';

export interface Run<Value> {
  signal: AbortSignal;
  /** A newer input is waiting. */
  isStale(): boolean;
  show(value: Value): void;
}

/** A new `subject`, such as another model, drops what was shown and aborts the run. */
export function useLatest<Value>(subject: unknown, input: string, work: (run: Run<Value>) => Promise<void>) {
  const queue = useMemo(
    () => ({
      controller: new AbortController(),
      isRunning: false,
      next: undefined as (() => Promise<void>) | undefined,
    }),
    [subject],
  );
  const shown = useSignal<{ queue: object; value?: Value; error?: Error; settled?: string }>({ queue });
  useEffect(() => () => queue.controller.abort(), [queue]);

  useEffect(() => {
    const { signal } = queue.controller;
    const publish = (state: { value?: Value; error?: Error; settled?: string }) => {
      if (!signal.aborted) shown.value = { queue, ...state };
    };
    queue.next = async () => {
      let value: Value | undefined;
      const show = (next: Value) => {
        value = next;
        publish({ value });
      };
      await work({ signal, show, isStale: () => queue.next !== undefined }).then(
        () => publish({ value, settled: queue.next ? undefined : input }),
        (error) => publish({ error, settled: input }),
      );
    };
    if (queue.isRunning) return;
    queue.isRunning = true;
    void (async () => {
      for (let run = queue.next; run && !signal.aborted; run = queue.next) {
        queue.next = undefined;
        await run();
      }
      queue.isRunning = false;
    })();
  }, [queue, input]);

  const { value, error, settled } = shown.value.queue === queue ? shown.value : ({} as Partial<typeof shown.value>);
  return { value, error, isBusy: settled !== input };
}
