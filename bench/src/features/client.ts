// A model behind any of Foreword's interfaces, and the timings that are taken through it.
import type { Input } from 'foreword';

export interface Client {
  predict(inputs: Input[]): Promise<unknown>;
  /** Updates the client's one stream. */
  update(input: Input): Promise<unknown>;
  /** The most that its process has held so far, where it has a process to itself. */
  peakMiB?(): number | undefined;
  close(): Promise<void> | void;
}

export interface Work {
  line: Input;
  warmUp: Input[];
  file: Input[];
  tenFiles: Input[];
  updates: Input[];
}

/** Milliseconds, apart from the memory. */
export interface Timings {
  /** From nothing to the first answer. */
  start: number;
  line: number;
  file: number;
  tenFiles: number;
  update: number;
  fileMiB?: number;
  tenFilesMiB?: number;
}

const LINE_RUNS = 9;

export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function timeEach(inputs: Input[], call: (input: Input) => Promise<unknown>): Promise<number[]> {
  const times = [];
  for (const input of inputs) times.push(await time(() => call(input)));
  return times;
}

export async function timeClient(open: () => Promise<Client>, work: Work): Promise<Timings> {
  const opening = performance.now();
  const client = await open();
  try {
    await client.predict([work.line]);
    const start = performance.now() - opening;
    // Compiles the shaders that batches and streams need.
    await client.predict(work.warmUp);
    await client.update(work.line);
    const lines = await timeEach(Array(LINE_RUNS).fill(work.line), (input) => client.predict([input]));
    const file = await time(() => client.predict(work.file));
    const fileMiB = client.peakMiB?.();
    const tenFiles = await time(() => client.predict(work.tenFiles));
    const tenFilesMiB = client.peakMiB?.();
    const updates = await timeEach(work.updates, client.update);
    const line = lines.sort((a, b) => a - b)[LINE_RUNS >> 1]!;
    const update = updates.reduce((sum, ms) => sum + ms) / updates.length;
    return { start, line, file, tenFiles, update, fileMiB, tenFilesMiB };
  } finally {
    await client.close();
  }
}
