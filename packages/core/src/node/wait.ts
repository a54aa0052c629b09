// Dawn's Node binding waits for the GPU by polling from `setImmediate`, which keeps a core busy. On a software
// adapter that core is taken from the kernels: on two cores, a 25 ms dispatch took 42 ms. This can go once the
// binding blocks on a thread of its own.

/** Short waits keep polling at full speed, for the lowest latency. */
const SPIN_MS = 0.3;
/** A nap is a part of the time waited so far, so that a long wait wakes seldom and none ends much too late. */
const NAP_SHARE = 0.02;
const LONGEST_NAP_MS = 2;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));

/** Awaits GPU work with a short sleep in each turn of the event loop. Timers and I/O still run in every turn. */
export async function waitQuietly<T>(pending: Promise<T>): Promise<T> {
  const start = performance.now();
  let turn = setImmediate(function nap() {
    const waited = performance.now() - start;
    if (waited > SPIN_MS) Atomics.wait(neverNotified, 0, 0, Math.min(NAP_SHARE * waited, LONGEST_NAP_MS));
    turn = setImmediate(nap);
  });
  try {
    return await pending;
  } finally {
    clearImmediate(turn);
  }
}
