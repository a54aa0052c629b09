// How threads share the workgroups of one dispatch, through words at the start of their common memory.
// Helper threads load this file as it is, with no build, which is why it is JavaScript.

/** @typedef {import('@foreword/compiler').Run} Run */
/** @typedef {{ memory: WebAssembly.Memory, thread: number } | { program: number, module: WebAssembly.Module }} Message */

/** Indices of the control words. Those that several threads write have a cache line each. */
export const CONTROL = {
  /** Counts up. It is odd while a job is open. */
  job: 0,
  program: 1,
  groups: 2,
  shares: 3,
  scratch: 4,
  scratchBytes: 5,
  pages: 6,
  failed: 7,
  /** The helpers that are looking at the job. It may not be changed until they have left. */
  active: 16,
  awake: 32,
  /** For each share of the workgroups, the next one that nobody has taken. */
  next: 48,
};
export const LINE_WORDS = 16;
/** Where the description of the dispatch is, and its uniforms. */
export const DISPATCH_ADDRESS = 32_768;
export const UNIFORMS_ADDRESS = DISPATCH_ADDRESS + 256;

/** Threads take more workgroups at a time until that many take this long. */
export const BATCH_MS = 0.05;
/** A helper looks out for the next job for this long before it sleeps. That covers the gap between two steps. */
const SPIN_MS = 1;
/** If a job that has no work left stays open, the calling thread may be waiting for this very core. */
const OPEN_SPIN_MS = 0.1;
/** Reading the clock makes garbage, so a thread that waits does it seldom. */
export const LOOKS_PER_CLOCK = 1024;

/** @type {(groups: number, shares: number, share: number) => number} */
export const shareStart = (groups, shares, share) => Math.floor((groups * share) / shares);

/**
 * Runs workgroups of the open job: first the thread's own share, whose data its cache may still hold from last time,
 * and then what is left of the others'. Gives how many it ran, negated if it stopped because of the deadline.
 * @param {Int32Array} control
 * @param {Run} run
 * @param {number} thread
 * @param {number} deadline
 */
export function work(control, run, thread, deadline) {
  const [groups = 0, shares = 0] = [control[CONTROL.groups], control[CONTROL.shares]];
  const scratch = (control[CONTROL.scratch] ?? 0) + thread * (control[CONTROL.scratchBytes] ?? 0);
  let [done, batch, time] = [0, 1, performance.now()];
  for (let visited = 0; visited < shares; visited++) {
    const share = (thread + visited) % shares;
    const [next, end] = [CONTROL.next + share * LINE_WORDS, shareStart(groups, shares, share + 1)];
    for (let left = end - Atomics.load(control, next); left > 0; left = end - Atomics.load(control, next)) {
      const count = Math.min(batch, Math.ceil(left / 2));
      const first = Atomics.add(control, next, count);
      if (first >= end) break;
      run(DISPATCH_ADDRESS, scratch, first, Math.min(first + count, end));
      done += Math.min(count, end - first);
      const started = time;
      time = performance.now();
      if (time > deadline) return -done;
      if (time - started < BATCH_MS / 2) batch = 2 * count;
    }
  }
  return done;
}

/** @type {(module: WebAssembly.Module, memory: WebAssembly.Memory) => Run} */
export const instantiate = (module, memory) =>
  /** @type {Run} */ (new WebAssembly.Instance(module, { host: { memory } }).exports.run);

/** A helper thread's handler of messages. It returns only when a job needs a program that has yet to arrive. */
export function helper() {
  /** @type {Map<number | undefined, Run>} */
  const programs = new Map();
  /** @type {WebAssembly.Memory} */
  let memory;
  let [thread, pages, finished] = [0, 0, 0];

  /** @param {Int32Array} control */
  function nextJob(control) {
    for (let since = performance.now(), looks = 1; ; looks++) {
      const job = Atomics.load(control, CONTROL.job);
      if (job & 1 && job !== finished) return job;
      if (looks % LOOKS_PER_CLOCK !== 0 || performance.now() - since < (job & 1 ? OPEN_SPIN_MS : SPIN_MS)) continue;
      Atomics.sub(control, CONTROL.awake, 1);
      const slept = Atomics.wait(control, CONTROL.job, job) === 'ok';
      Atomics.add(control, CONTROL.awake, 1);
      if (slept) since = performance.now();
    }
  }

  /** @type {(control: Int32Array, job: number) => boolean} */
  function join(control, job) {
    if (Atomics.load(control, CONTROL.job) !== job) return true;
    const run = programs.get(control[CONTROL.program]);
    if (!run) return false;
    // This thread may not have heard yet that the memory has grown.
    if (pages !== control[CONTROL.pages]) pages = memory.grow(0);
    try {
      work(control, run, thread, Number.POSITIVE_INFINITY);
    } catch {
      Atomics.store(control, CONTROL.failed, 1);
    }
    finished = job;
    return true;
  }

  return (/** @type {Message} */ message) => {
    if ('memory' in message) ({ memory, thread } = message);
    else programs.set(message.program, instantiate(message.module, memory));
    const control = new Int32Array(memory.buffer, 0, DISPATCH_ADDRESS / 4);
    Atomics.add(control, CONTROL.awake, 1);
    for (let known = true; known; ) {
      const job = nextJob(control);
      Atomics.add(control, CONTROL.active, 1);
      known = join(control, job);
      Atomics.sub(control, CONTROL.active, 1);
    }
    Atomics.sub(control, CONTROL.awake, 1);
  };
}
