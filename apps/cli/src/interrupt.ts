// Lets long commands stop in good order.

import { EXIT } from './exit.ts';
import { say } from './progress.ts';

/** A launcher such as npm passes on the Ctrl-C that the terminal has already sent. */
const ECHOED_SIGNAL_MS = 1000;

/** Until the function that it returns is called, Ctrl-C and SIGTERM show the message before they end the process. */
export function sayWhenKilled(message: string): () => void {
  const forget = () => void process.off('SIGINT', end).off('SIGTERM', end);
  function end(signal: NodeJS.Signals): void {
    forget();
    say(message);
    process.kill(process.pid, signal);
  }
  process.on('SIGINT', end).on('SIGTERM', end);
  return forget;
}

/** Aborts on Ctrl-C or a scheduler's SIGTERM. A later one ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let abortedAt = Number.POSITIVE_INFINITY;
  const interrupt = () => {
    if (performance.now() - abortedAt > ECHOED_SIGNAL_MS) process.exit(EXIT.interrupted);
    if (controller.signal.aborted) return;
    abortedAt = performance.now();
    say('Stopping in good order. Press Ctrl-C again to stop at once.');
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}
