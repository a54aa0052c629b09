// Something slow that the user started: its progress, its failure, and a way to cancel it.

import type { Progress } from '@foreword/core';
import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CallOptions } from '../jobs.ts';
import { formatBytes, formatCount, formatDuration } from './format.ts';

export class Action {
  readonly progress = signal<Progress>();
  readonly error = signal<Error>();
  #controller: AbortController | undefined;

  get isRunning(): boolean {
    return this.progress.value !== undefined;
  }

  /** Cancels the run before. Gives `undefined` if the work failed or was cancelled. */
  async run<T>(stage: string, work: (options: Required<CallOptions<Progress>>) => Promise<T>): Promise<T | undefined> {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const onNews = (progress: Progress) => {
      this.progress.value = progress;
    };
    onNews({ stage, done: 0 });
    try {
      const result = await work({ signal, onNews });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (!signal.aborted) this.error.value = error as Error;
      return undefined;
    } finally {
      if (!signal.aborted) this.progress.value = undefined;
    }
  }

  cancel(): void {
    this.#controller?.abort();
    this.progress.value = undefined;
    this.error.value = undefined;
  }
}

export const useAction = () => useMemo(() => new Action(), []);

export function Problem({ children }: { children: ComponentChildren }) {
  return (
    <div class="notice problem" role="alert">
      {children}
    </div>
  );
}

interface StatusProps {
  action: Action;
  cancellable?: boolean;
  /** What to offer beside an error. */
  children?: ComponentChildren;
}

export function ActionStatus({ action, cancellable, children }: StatusProps) {
  const error = action.error.value;
  const progress = action.progress.value;
  if (error) {
    return (
      <Problem>
        <p>{error.message}</p>
        {children}
      </Problem>
    );
  }
  return progress ? <Working {...progress} onCancel={cancellable ? () => action.cancel() : undefined} /> : null;
}

function amountOf({ stage, done = 0, total, secondsLeft }: Partial<Progress>): string {
  if (total && stage === 'Downloading') return ` ${formatBytes(done)} of ${formatBytes(total)}`;
  if (!total || secondsLeft === undefined) return '…';
  return ` ${formatCount(done)} of ${formatCount(total)}, about ${formatDuration(secondsLeft)} left`;
}

export function Working({ onCancel, ...progress }: Partial<Progress> & { onCancel?(): void }) {
  const { stage, done, total } = progress;
  return (
    <div class="working">
      <p>
        <span role="status">{stage}</span>
        {amountOf(progress)}
      </p>
      {total ? <progress key="known" aria-label={stage} max={total} value={done} /> : <progress aria-label={stage} />}
      {onCancel && (
        <button type="button" class="quiet" onClick={onCancel}>
          Cancel
        </button>
      )}
    </div>
  );
}
