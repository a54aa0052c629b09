// WebGPU reports faults out of band and lets the results read back as zeros. This turns them into thrown errors.
// Whatever the device held may then be wrong, so every later read from it fails too.

import { GpuError } from '../../errors.ts';

// In the order of popping. A failed allocation causes validation errors, so it is reported first.
const FILTERS = ['out-of-memory', 'internal', 'validation'] as const;
const SUMMARIES = {
  'out-of-memory': 'The GPU is out of memory; use smaller batches or a smaller model',
  internal: 'The GPU driver failed',
  validation: 'The GPU refused a command',
  lost: 'The GPU device was lost',
};

export class Faults {
  #first: GpuError | undefined;
  #pending: Promise<unknown> = Promise.resolve();
  readonly #device: GPUDevice;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#pushScopes();
    void device.lost.then((info) => this.report('lost', info.message));
  }

  /** Resolves once every call made on the device so far is known to have been accepted. */
  async check(): Promise<void> {
    const popped = Promise.all(FILTERS.map(() => this.#device.popErrorScope()));
    this.#pushScopes();
    // Chained, so that a read cannot overtake the check that holds the fault behind its zeros.
    this.#pending = Promise.all([popped, this.#pending]).then(([errors]) => {
      for (const [index, filter] of FILTERS.entries()) {
        const error = errors[index];
        if (error) this.report(filter, error.message);
      }
    });
    await this.#pending;
    if (this.#first) throw this.#first;
  }

  /** Notes a fault, and returns the first one noted, which is the cause of the others. */
  report(kind: keyof typeof SUMMARIES, detail: string): GpuError {
    this.#first ??= new GpuError(`${SUMMARIES[kind]}: ${detail}`);
    return this.#first;
  }

  #pushScopes(): void {
    for (const filter of FILTERS.toReversed()) this.#device.pushErrorScope(filter);
  }
}
