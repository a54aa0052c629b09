// Gathers many dispatches and copies into one submission, and reads results back.

import type { Kernel } from '@foreword/kernels';
import type { BufferPool, PooledBuffer } from './buffer-pool.ts';
import { Faults } from './faults.ts';
import { BUFFER_USAGE, MAP_READ } from './flags.ts';
import { type Binding, Pipeline, UNIFORM_SLOT_BYTES } from './pipelines.ts';

/** Enough to hide the cost of a submit; few enough that the GPU starts early and Windows' watchdog stays quiet. */
const DISPATCHES_PER_SUBMIT = 64;
/** Read-backs up to this size reuse their staging buffers. */
const SMALL_READ_BYTES = 64 * 1024;
const MAX_IDLE_STAGING = 16;

export type Grid = readonly [x: number, y?: number, z?: number];
/** Wraps every wait for the GPU. */
export type Waiter = <T>(pending: Promise<T>) => Promise<T>;

export class Recorder {
  /** The number of the submission being recorded. */
  submission = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #dispatches = 0;
  readonly #uniformValues = new DataView(new ArrayBuffer(DISPATCHES_PER_SUBMIT * UNIFORM_SLOT_BYTES));
  readonly #uniforms: GPUBuffer;
  readonly #pipelines = new WeakMap<Kernel, Pipeline>();
  readonly #idleStaging: GPUBuffer[] = [];
  readonly #faults: Faults;
  readonly #device: GPUDevice;
  readonly #pool: BufferPool;
  readonly #wait: Waiter;

  constructor(device: GPUDevice, pool: BufferPool, wait: Waiter) {
    this.#device = device;
    this.#pool = pool;
    this.#wait = wait;
    this.#faults = new Faults(device);
    const usage = BUFFER_USAGE.uniform | BUFFER_USAGE.copyTarget;
    this.#uniforms = device.createBuffer({ size: this.#uniformValues.byteLength, usage });
  }

  dispatch(kernel: Kernel, bindings: readonly Binding[], uniforms: Record<string, number>, grid: Grid): void {
    // Submitting before, not after, leaves the caller's buffers alone until this dispatch has claimed them.
    if (this.#dispatches === DISPATCHES_PER_SUBMIT) this.submit();
    const pipeline = this.#pipelines.get(kernel) ?? new Pipeline(this.#device, kernel, this.#uniforms);
    this.#pipelines.set(kernel, pipeline);
    const slot = this.#dispatches * UNIFORM_SLOT_BYTES;
    for (const [index, [name, type]] of Object.entries(kernel.uniforms).entries()) {
      const value = uniforms[name];
      if (value === undefined) throw new TypeError(`Kernel ${kernel.name} needs the uniform "${name}"`);
      if (type === 'f32') this.#uniformValues.setFloat32(slot + 4 * index, value, true);
      else this.#uniformValues.setInt32(slot + 4 * index, value, true);
    }
    for (const { pooled } of bindings) pooled.lastUse = this.submission;
    this.#pass ??= this.#betweenPasses().beginComputePass();
    this.#pass.setPipeline(pipeline.compiled);
    this.#pass.setBindGroup(0, pipeline.bindGroup(bindings), [slot]);
    this.#pass.dispatchWorkgroups(grid[0], grid[1] ?? 1, grid[2] ?? 1);
    this.#dispatches++;
  }

  clear(pooled: PooledBuffer): void {
    pooled.lastUse = this.submission;
    this.#betweenPasses().clearBuffer(pooled.buffer);
  }

  copy(from: Binding, to: Binding, bytes: number): void {
    from.pooled.lastUse = to.pooled.lastUse = this.submission;
    this.#betweenPasses().copyBufferToBuffer(from.pooled.buffer, from.offset, to.pooled.buffer, to.offset, bytes);
  }

  write(pooled: PooledBuffer, data: ArrayBufferView): void {
    // The queue performs a write ahead of all unsubmitted commands.
    if (pooled.lastUse === this.submission) this.submit();
    this.#device.queue.writeBuffer(pooled.buffer, 0, data.buffer, data.byteOffset, data.byteLength);
  }

  /** Fills each target from its buffer. The copies are submitted before this returns, so the sources may be freed. */
  async read(parts: readonly { pooled: PooledBuffer; target: Uint8Array }[]): Promise<void> {
    const staged = parts.map(({ pooled, target }) => {
      const staging = this.#takeStaging(target.length);
      this.#betweenPasses().copyBufferToBuffer(pooled.buffer, 0, staging, 0, target.length);
      return { staging, target };
    });
    this.submit();
    await this.#checked(Promise.all(staged.map(({ staging, target }) => staging.mapAsync(MAP_READ, 0, target.length))));
    for (const { staging, target } of staged) {
      target.set(new Uint8Array(staging.getMappedRange(0, target.length)));
      staging.unmap();
      if (staging.size === SMALL_READ_BYTES && this.#idleStaging.length < MAX_IDLE_STAGING) {
        this.#idleStaging.push(staging);
      } else staging.destroy();
    }
  }

  finish(): Promise<void> {
    this.submit();
    return this.#checked(this.#device.queue.onSubmittedWorkDone());
  }

  submit(): void {
    if (!this.#encoder) return;
    const commands = this.#betweenPasses().finish();
    const { queue } = this.#device;
    queue.writeBuffer(this.#uniforms, 0, this.#uniformValues.buffer, 0, this.#dispatches * UNIFORM_SLOT_BYTES);
    queue.submit([commands]);
    this.#encoder = undefined;
    this.#dispatches = 0;
    this.submission++;
    this.#pool.trim();
  }

  async #checked(work: Promise<unknown>): Promise<void> {
    const outcomes = await this.#wait(Promise.allSettled([this.#faults.check(), work]));
    const failed = outcomes.find((outcome) => outcome.status === 'rejected');
    // With no fault on record, only a lost device makes a wait fail.
    if (failed) throw this.#faults.report('lost', String(failed.reason));
  }

  #takeStaging(bytes: number): GPUBuffer {
    const reused = bytes <= SMALL_READ_BYTES ? this.#idleStaging.pop() : undefined;
    const usage = BUFFER_USAGE.mapRead | BUFFER_USAGE.copyTarget;
    return reused ?? this.#device.createBuffer({ size: Math.max(bytes, SMALL_READ_BYTES), usage });
  }

  #betweenPasses(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    this.#encoder ??= this.#device.createCommandEncoder();
    return this.#encoder;
  }
}
