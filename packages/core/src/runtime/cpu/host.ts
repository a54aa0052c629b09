// What the CPU back end needs from Node or from a browser.

import type { compileShader } from '@foreword/compiler';
import type { AdapterDescription } from '../backend.ts';
import type { Message } from './job.js';

export interface Helper {
  postMessage(message: Message): void;
  terminate(): unknown;
}

export interface CpuHost {
  /** The calling thread counts as one. With more, memory must be shareable. */
  readonly threads: number;
  /** Starts a thread that hands its messages to the `helper` of job.js. */
  startHelper(onError: (error: unknown) => void): Helper;
  /** Resolves in a later turn of the event loop. */
  nextTurn(): Promise<unknown>;
  /** Gives up the core for a moment, where a thread may. */
  pause(): void;
  compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module;
  /** `compile` for a kernel that is `paired`, where the engine can give it 256-bit instructions. */
  readonly compilePaired?: CpuHost['compile'];
  /** Where results can be kept for the next process. */
  readonly cachingCompiler?: typeof compileShader;
}

const PAUSE_MS = 0.05;

/** A `pause` for a thread that may wait. */
export function briefWait(): CpuHost['pause'] {
  const neverNotified = new Int32Array(new SharedArrayBuffer(4));
  return () => Atomics.wait(neverNotified, 0, 0, PAUSE_MS);
}

export function describeCpu({ threads, compilePaired }: CpuHost): AdapterDescription {
  const name = `CPU, WebAssembly SIMD${compilePaired ? ' with AVX2' : ''}, ${threads} thread${threads > 1 ? 's' : ''}`;
  return { name, software: true, backend: 'cpu' };
}
