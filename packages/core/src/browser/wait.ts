// Firefox looks for finished GPU work only every 100 ms, or when more is submitted, so each read would take that long.
// This can go once https://bugzilla.mozilla.org/show_bug.cgi?id=1870699 is mended.

import type { Waiter } from '../runtime/webgpu/backend.ts';

/** Submits nothing, every few milliseconds, until the wait is over. */
export const waitNudging: Waiter = async (pending, queue) => {
  const timer = setInterval(() => queue.submit([]), 1);
  try {
    return await pending;
  } finally {
    clearInterval(timer);
  }
};
