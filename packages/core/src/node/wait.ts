// Dawn's Node binding waits for the GPU by polling from `setImmediate`, which keeps a core busy. On a software
// adapter that core is taken from the kernels: on two cores, a 25 ms dispatch took 42 ms. This can go once the
// binding blocks on a thread of its own.

/** Short waits keep polling at full speed, for the lowest latency. */
const SPIN_MS = 0.3;
const NAP_MS = 0.05;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));

/** Awaits GPU work with a short sleep in each turn of the event loop. Timers and I/O still run in every turn. */
export async function waitQuietly<T>(pending: Promise<T>): Promise<T> {
  const napsFrom = performance.now() + SPIN_MS;
  let turn = setImmediate(function nap() {
    if (performance.now() > napsFrom) Atomics.wait(neverNotified, 0, 0, NAP_MS);
    turn = setImmediate(nap);
  });
  try {
    return await pending;
  } finally {
    clearImmediate(turn);
  }
}
