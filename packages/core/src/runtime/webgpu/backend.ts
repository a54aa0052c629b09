// Runs kernels on WebGPU. It gathers many dispatches and copies into one submission, and reads results back.

import type { Kernel } from '@foreword/kernels';
import { GpuError } from '../../errors.ts';
import { type AdapterDescription, type Backend, type Binding, type Grid, MOST_WORK, type Traits } from '../backend.ts';
import { BufferPool, type PooledBuffer } from './buffer-pool.ts';
import { Faults } from './faults.ts';
import { BUFFER_USAGE, MAP_READ } from './flags.ts';
import { Pipeline, UNIFORM_SLOT_BYTES } from './pipelines.ts';
import { featuresFor, traitsOf } from './traits.ts';

/** Enough to hide the cost of a submit; few enough that the GPU starts early. `MOST_WORK` may end one sooner. */
const DISPATCHES_PER_SUBMIT = 64;
/** Read-backs up to this size reuse their staging buffers. */
const SMALL_READ_BYTES = 64 * 1024;
const MAX_IDLE_STAGING = 16;
/** Keeps every byte offset within 32 bits. */
const MAX_BINDING_BYTES = 2 ** 30;

/** Wraps every wait for the GPU. */
export type Waiter = <T>(pending: Promise<T>, queue: GPUQueue) => Promise<T>;

export interface WebGpuOptions {
  /** Refuse a software adapter. */
  requireHardware?: boolean;
  /** @internal */
  wait?: Waiter;
  /** @internal The card's own, where the platform tells. */
  memoryBytes?: number;
  /** @internal Ask for no optional feature, as if the adapter had none. */
  portable?: boolean;
}

function describe(info: GPUAdapterInfo): AdapterDescription {
  const parts = [info.vendor, info.architecture, info.device, info.description].filter(Boolean);
  const software = info.isFallbackAdapter || /llvmpipe|swiftshader|basic.render|\bwarp\b/i.test(parts.join(' '));
  const name = [info.device, info.description].filter(Boolean).join(', ') || parts.join(' ') || 'unnamed';
  return { name, software, backend: 'webgpu' };
}

export class WebGpuBackend implements Backend<PooledBuffer> {
  readonly adapter: AdapterDescription;
  readonly maxBindingBytes: number;
  readonly traits: Traits;
  readonly lost: Promise<unknown>;
  readonly device: GPUDevice;
  readonly pool: BufferPool;
  /** Dawn crashes if this is collected while a device lives. */
  readonly entry: GPU;
  /** The number of the submission being recorded. */
  #submission = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #dispatches = 0;
  #work = 0;
  readonly #uniformValues = new DataView(new ArrayBuffer(DISPATCHES_PER_SUBMIT * UNIFORM_SLOT_BYTES));
  readonly #uniforms: GPUBuffer;
  readonly #pipelines = new WeakMap<Kernel, Pipeline>();
  readonly #idleStaging: GPUBuffer[] = [];
  readonly #faults: Faults;
  readonly #wait: Waiter;

  static async open(entry: GPU, options: WebGpuOptions) {
    const { requireHardware, wait, memoryBytes, portable } = options;
    const found = await entry.requestAdapter({ powerPreference: 'high-performance' });
    if (!found) throw new GpuError('WebGPU found no adapter.');
    const adapter = describe(found.info);
    if (requireHardware && adapter.software) {
      throw new GpuError(`A hardware GPU is required, but WebGPU offers only a software adapter (${adapter.name}).`);
    }
    const { maxBufferSize, maxStorageBufferBindingSize } = found.limits;
    const device = await found.requestDevice({
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
      requiredFeatures: portable ? [] : featuresFor(entry, found),
    });
    return new WebGpuBackend(entry, device, adapter, traitsOf(found, device, memoryBytes), { wait, memoryBytes });
  }

  private constructor(
    entry: GPU,
    device: GPUDevice,
    adapter: AdapterDescription,
    traits: Traits,
    { wait = (pending) => pending, memoryBytes }: WebGpuOptions,
  ) {
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_BINDING_BYTES);
    this.entry = entry;
    this.device = device;
    this.adapter = adapter;
    this.traits = traits;
    this.lost = device.lost;
    this.maxBindingBytes = limit - (limit % 256);
    this.pool = new BufferPool(device, this.maxBindingBytes, memoryBytes);
    this.#wait = wait;
    this.#faults = new Faults(device);
    const usage = BUFFER_USAGE.uniform | BUFFER_USAGE.copyTarget;
    this.#uniforms = device.createBuffer({ size: this.#uniformValues.byteLength, usage });
  }

  allocate(bytes: number, toWrite: boolean): PooledBuffer {
    // A buffer that no recorded command uses can be written without submitting first.
    return this.pool.take(bytes, toWrite ? this.#submission : undefined);
  }

  free(pooled: PooledBuffer): void {
    this.pool.give(pooled);
  }

  dispatch(
    kernel: Kernel,
    bindings: readonly Binding<PooledBuffer>[],
    uniforms: readonly number[],
    grid: Grid,
    work: number,
  ): void {
    // Submitting before, not after, leaves the caller's buffers alone until this dispatch has claimed them.
    if (this.#dispatches === DISPATCHES_PER_SUBMIT || this.#work + work > MOST_WORK) this.#submit();
    const pipeline = this.#pipelines.get(kernel) ?? new Pipeline(this.device, kernel, this.#uniforms);
    this.#pipelines.set(kernel, pipeline);
    const slot = this.#dispatches * UNIFORM_SLOT_BYTES;
    for (const [index, word] of uniforms.entries()) this.#uniformValues.setInt32(slot + 4 * index, word, true);
    for (const { buffer } of bindings) buffer.lastUse = this.#submission;
    this.#pass ??= this.#betweenPasses().beginComputePass();
    this.#pass.setPipeline(pipeline.compiled);
    this.#pass.setBindGroup(0, pipeline.bindGroup(bindings), [slot]);
    this.#pass.dispatchWorkgroups(grid[0], grid[1] ?? 1, grid[2] ?? 1);
    this.#dispatches++;
    this.#work += work;
  }

  clear(pooled: PooledBuffer): void {
    pooled.lastUse = this.#submission;
    this.#betweenPasses().clearBuffer(pooled.handle);
  }

  copy(from: Binding<PooledBuffer>, to: Binding<PooledBuffer>, bytes: number): void {
    from.buffer.lastUse = to.buffer.lastUse = this.#submission;
    this.#betweenPasses().copyBufferToBuffer(from.buffer.handle, from.offset, to.buffer.handle, to.offset, bytes);
  }

  write(pooled: PooledBuffer, data: Uint8Array): void {
    // The queue performs a write ahead of all unsubmitted commands.
    if (pooled.lastUse === this.#submission) this.#submit();
    this.device.queue.writeBuffer(pooled.handle, 0, data.buffer, data.byteOffset, data.byteLength);
  }

  async read(parts: readonly { buffer: PooledBuffer; target: Uint8Array }[]): Promise<void> {
    const staged = parts.map(({ buffer, target }) => {
      const staging = this.#takeStaging(target.length);
      this.#betweenPasses().copyBufferToBuffer(buffer.handle, 0, staging, 0, target.length);
      return { staging, target };
    });
    this.#submit();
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
    this.#submit();
    return this.#checked(this.device.queue.onSubmittedWorkDone());
  }

  destroy(): void {
    this.device.destroy();
  }

  #submit(): void {
    if (!this.#encoder) return;
    const commands = this.#betweenPasses().finish();
    const { queue } = this.device;
    queue.writeBuffer(this.#uniforms, 0, this.#uniformValues.buffer, 0, this.#dispatches * UNIFORM_SLOT_BYTES);
    queue.submit([commands]);
    this.#encoder = undefined;
    this.#dispatches = this.#work = 0;
    this.#submission++;
    this.pool.trim();
  }

  async #checked(work: Promise<unknown>): Promise<void> {
    const outcomes = await this.#wait(Promise.allSettled([this.#faults.check(), work]), this.device.queue);
    const failed = outcomes.find((outcome) => outcome.status === 'rejected');
    // With no fault on record, only a lost device makes a wait fail.
    if (failed) throw this.#faults.report('lost', String(failed.reason));
  }

  #takeStaging(bytes: number): GPUBuffer {
    const reused = bytes <= SMALL_READ_BYTES ? this.#idleStaging.pop() : undefined;
    const usage = BUFFER_USAGE.mapRead | BUFFER_USAGE.copyTarget;
    return reused ?? this.device.createBuffer({ size: Math.max(bytes, SMALL_READ_BYTES), usage });
  }

  #betweenPasses(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    this.#encoder ??= this.device.createCommandEncoder();
    return this.#encoder;
  }
}
