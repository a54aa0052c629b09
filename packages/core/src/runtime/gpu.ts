// One open device: it makes tensors, frees them by scope and runs kernels. Finding a driver is not done here.

import type { Kernel, Variant } from '@foreword/kernels';
import { GpuError } from '../errors.ts';
import { BufferPool } from './buffer-pool.ts';
import type { Binding } from './pipelines.ts';
import { type Grid, Recorder, type Waiter } from './recorder.ts';
import type { Tape } from './tape.ts';
import { type DataType, Tensor } from './tensor.ts';

export interface AdapterDescription {
  readonly name: string;
  readonly software: boolean;
}

export interface GpuOptions {
  /** Refuse a software adapter. */
  requireHardware?: boolean;
  /** Which kernels to run. The default suits the adapter; either works on any. */
  variant?: Variant;
  /** Split tensors into smaller pieces than the adapter needs. */
  maxBindingBytes?: number;
  wait?: Waiter;
}

const MAX_GROUPS = 65_535;
/** Keeps every byte offset within 32 bits. */
const MAX_BINDING_BYTES = 2 ** 30;

function describe(info: GPUAdapterInfo): AdapterDescription {
  const parts = [info.vendor, info.architecture, info.device, info.description].filter(Boolean);
  const software = info.isFallbackAdapter || /llvmpipe|swiftshader|basic.render|\bwarp\b/i.test(parts.join(' '));
  return { name: [info.device, info.description].filter(Boolean).join(', ') || parts.join(' ') || 'unnamed', software };
}

export class Gpu {
  readonly device: GPUDevice;
  readonly adapter: AdapterDescription;
  readonly variant: Variant;
  readonly maxBindingBytes: number;
  readonly pool: BufferPool;
  readonly recorder: Recorder;
  /** Set while `differentiate` runs its forward pass. */
  tape: Tape | undefined;
  /** Dawn crashes if this is collected while a device lives. */
  readonly entry: GPU;
  readonly #scopes: Set<Tensor<DataType>>[] = [];

  static async open(entry: GPU, options: GpuOptions = {}): Promise<Gpu> {
    const found = await entry.requestAdapter({ powerPreference: 'high-performance' });
    if (!found) throw new GpuError('WebGPU found no adapter.');
    const adapter = describe(found.info);
    if (options.requireHardware && adapter.software) {
      throw new GpuError(`A hardware GPU is required, but WebGPU offers only a software adapter (${adapter.name}).`);
    }
    const { maxBufferSize, maxStorageBufferBindingSize } = found.limits;
    const device = await found.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
    return new Gpu(entry, device, adapter, options);
  }

  private constructor(entry: GPU, device: GPUDevice, adapter: AdapterDescription, options: GpuOptions) {
    this.entry = entry;
    this.device = device;
    this.adapter = adapter;
    this.variant = options.variant ?? (adapter.software ? 'software' : 'hardware');
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize, options.maxBindingBytes ?? MAX_BINDING_BYTES);
    this.maxBindingBytes = limit - (limit % 256);
    this.pool = new BufferPool(device, this.maxBindingBytes);
    this.recorder = new Recorder(device, this.pool, options.wait ?? ((pending) => pending));
  }

  /** Bytes held by tensors that have not been freed. */
  get liveBytes(): number {
    return this.pool.liveBytes;
  }

  /** A tensor with arbitrary contents. Its buffer is padded, so a kernel may round its size up to a `vec4`. */
  empty<Type extends DataType = 'f32'>(shape: readonly number[], type = 'f32' as Type): Tensor<Type> {
    return this.adopt(new Tensor(this, shape, type));
  }

  zeros(shape: readonly number[]): Tensor {
    const tensor = this.empty(shape);
    for (const pooled of tensor.pieces) this.recorder.clear(pooled);
    return tensor;
  }

  upload(values: Float32Array, shape?: readonly number[]): Tensor;
  upload(values: Uint32Array, shape?: readonly number[]): Tensor<'u32'>;
  upload(values: Float32Array | Uint32Array, shape: readonly number[] = [values.length]): Tensor<DataType> {
    const type = values instanceof Float32Array ? 'f32' : 'u32';
    // A buffer that no recorded command uses can be written without submitting first.
    return this.adopt(new Tensor<DataType>(this, shape, type, this.recorder.submission)).write(values);
  }

  /**
   * Frees the tensors made during `work`, except those that it `keep`s. Only its synchronous part is covered:
   * start reads inside, return their promises, and await them outside.
   */
  scope<T>(work: () => T): T {
    const made = new Set<Tensor<DataType>>();
    this.#scopes.push(made);
    try {
      return work();
    } finally {
      this.#scopes.pop();
      for (const tensor of made) tensor.dispose();
    }
  }

  /** See `Tensor.keep`. */
  release(tensor: Tensor<DataType>): void {
    for (const made of this.#scopes) made.delete(tensor);
  }

  /** Records a dispatch. `groups` is a grid, or a plain count of any size that the kernel unfolds by `flatGroup`. */
  run<Buffer extends string, Uniform extends string>(
    kernel: Kernel<Buffer, Uniform>,
    buffers: Record<NoInfer<Buffer>, Tensor<DataType> | Binding>,
    uniforms: Record<NoInfer<Uniform>, number>,
    groups: number | Grid,
  ): void {
    const bindings = (Object.keys(kernel.buffers) as Buffer[]).map((name) => {
      const buffer: Tensor<DataType> | Binding = buffers[name];
      if (!(buffer instanceof Tensor)) return buffer;
      if (buffer.pieces.length === 1) return buffer.from(0);
      throw new RangeError(`${kernel.name}: "${name}" of shape [${buffer.shape}] is too large for one GPU binding`);
    });
    const height = typeof groups === 'number' ? Math.ceil(groups / MAX_GROUPS) : 1;
    const grid: Grid = typeof groups === 'number' ? [Math.ceil(groups / height), height] : groups;
    if (!grid.includes(0)) this.recorder.dispatch(kernel, bindings, uniforms, grid);
  }

  /** Waits for all recorded work, and throws a `GpuError` if any of it failed. */
  finish(): Promise<void> {
    return this.recorder.finish();
  }

  destroy(): void {
    this.device.destroy();
  }

  /** Hands a tensor that was kept to the present scope, if there is one. */
  adopt<Type extends DataType>(tensor: Tensor<Type>): Tensor<Type> {
    this.#scopes.at(-1)?.add(tensor);
    return tensor;
  }
}
