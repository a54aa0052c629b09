// Shows progress and messages on stderr: one line redrawn on a terminal, a line now and then elsewhere.

import { LINE_FAILED, type LogEntry, type Progress } from '@foreword/core';
import { EXIT } from './exit.ts';

const TERMINAL_INTERVAL_MS = 200;
const LOG_INTERVAL_MS = 15_000;
const CLEAR_LINE = '\r\x1b[K';

let drawn = false;
let last = { stage: '', time: 0 };

export function showProgress(progress: Progress): void {
  const { isTTY, columns } = process.stderr;
  const time = performance.now();
  const interval = isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS;
  if (progress.stage === last.stage && time - last.time < interval) return;
  last = { stage: progress.stage, time };
  // A line that wraps could not be cleared.
  process.stderr.write(
    isTTY ? CLEAR_LINE + describeProgress(progress, (columns || 80) - 1) : `${describeProgress(progress)}\n`,
  );
  drawn = isTTY;
}

export function clearProgress(): void {
  if (drawn) process.stderr.write(CLEAR_LINE);
  drawn = false;
}

export function say(message: string): void {
  clearProgress();
  process.stderr.write(`${message}\n`);
}

export function showLogEntry({ event, message }: LogEntry): void {
  if (event === LINE_FAILED) process.exitCode = EXIT.someLinesFailed;
  if (message !== undefined) say(message);
}

/** Drops whole figures from the end to fit `width`. */
function describeProgress(
  { stage, done, total, unit, secondsLeft, metrics }: Progress,
  width = Number.POSITIVE_INFINITY,
): string {
  const count = [total ? `${done}/${total}` : done, unit, total && `(${Math.floor((100 * done) / total)}%)`];
  const inWords = (name: string) => name.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
  const parts = [
    // A stage that has only begun, or that counts nothing, is just named.
    ...(done > 0 || total ? [count.filter(Boolean).join(' ')] : []),
    ...(secondsLeft === undefined ? [] : [`${describeDuration(secondsLeft)} left`]),
    ...Object.entries(metrics ?? {}).map(
      ([name, value]) => `${inWords(name)} ${describeNumber(value < 100 ? value : Math.round(value))}`,
    ),
  ];
  const text = parts.length > 0 ? `${stage}: ${parts.join(', ')}` : stage;
  return text.length <= width ? text : text.slice(0, width).replace(/,[^,]*$/, '');
}

export function describeNumber(value: number): string {
  if (Number.isInteger(value)) return `${value}`;
  return Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2);
}

function describeDuration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
