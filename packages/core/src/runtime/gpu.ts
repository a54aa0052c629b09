// One open device: it makes tensors, frees them by scope and runs kernels. Finding a driver is not done here.

import {
  CAPABILITIES,
  type Capabilities,
  hardwareCapabilities,
  type Kernel,
  PAIRED_CAPABILITIES,
  type Variant,
} from '@foreword/kernels';
import type { AdapterDescription, Allocation, Backend, Binding, Grid } from './backend.ts';
import type { DeviceChoice } from './choice.ts';
import type { Tape } from './tape.ts';
import { type DataType, Tensor } from './tensor.ts';
import { WebGpuBackend, type WebGpuOptions } from './webgpu/backend.ts';

export interface GpuOptions extends WebGpuOptions, Pick<DeviceChoice, 'halfPrecision'> {
  /** Which kernels to run. The default is `hardware` on WebGPU and `software` on the CPU; either works on both. */
  variant?: Variant;
  /** @internal Splits tensors into smaller pieces than the adapter needs. */
  maxBindingBytes?: number;
}

/** WebGPU's limit on each dimension of a grid. It holds on the CPU too, so that what runs there runs anywhere. */
const MAX_GROUPS = 65_535;

/** The work of a workgroup whose caller gives no estimate: some thousand floats, read and written. */
const USUAL_GROUP_WORK = 2 ** 16;

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

export class Gpu {
  readonly adapter: AdapterDescription;
  readonly variant: Variant;
  /** A larger tensor is stored in pieces. */
  readonly maxBindingBytes: number;
  /** @internal */
  readonly capabilities: Capabilities;
  /** @internal */
  readonly backend: Backend;
  /** @internal Set while `differentiate` runs its forward pass. */
  tape: Tape | undefined;
  #liveBytes = 0;
  readonly #scopes: Set<Tensor<DataType>>[] = [];

  /** Opens a device on WebGPU. */
  static async open(entry: GPU, options: GpuOptions = {}): Promise<Gpu> {
    return new Gpu(await WebGpuBackend.open(entry, options), options);
  }

  /** @internal */
  constructor(
    backend: Backend,
    { variant, halfPrecision = false, maxBindingBytes = backend.maxBindingBytes }: GpuOptions = {},
  ) {
    this.backend = backend;
    this.adapter = backend.adapter;
    this.variant = variant ?? (backend.adapter.backend === 'cpu' ? 'software' : 'hardware');
    const traits = this.variant === 'hardware' && backend.traits;
    this.capabilities = traits
      ? hardwareCapabilities(traits.kind, {
          subgroupSize: traits.subgroupSize,
          halfCache: halfPrecision,
          halfOperands: halfPrecision && traits.hasF16,
        })
      : this.variant === 'software' && backend.pairedVectors
        ? PAIRED_CAPABILITIES
        : CAPABILITIES[this.variant];
    this.maxBindingBytes = Math.min(maxBindingBytes, backend.maxBindingBytes);
  }

  /** Bytes held by tensors that have not been freed. */
  get liveBytes(): number {
    return this.#liveBytes;
  }

  /** A hardware GPU's memory, by which batches are sized. It is an estimate where the platform does not tell. */
  get memoryBytes(): number | undefined {
    return this.adapter.software ? undefined : this.backend.traits?.memoryBytes;
  }

  /** Resolves if the device goes away, as it may when a driver is reset. */
  get lost(): Promise<unknown> {
    return this.backend.lost;
  }

  /** A tensor with arbitrary contents. Its buffer is padded, so a kernel may round its size up to a `vec4`. */
  empty<Type extends DataType = 'f32'>(shape: readonly number[], type = 'f32' as Type): Tensor<Type> {
    return this.adopt(new Tensor(this, shape, type));
  }

  zeros(shape: readonly number[]): Tensor {
    const tensor = this.empty(shape);
    for (const buffer of tensor.pieces) this.backend.clear(buffer);
    return tensor;
  }

  upload(values: Float32Array, shape?: readonly number[]): Tensor;
  upload(values: Uint32Array, shape?: readonly number[]): Tensor<'u32'>;
  upload(values: Float32Array | Uint32Array, shape: readonly number[] = [values.length]): Tensor<DataType> {
    const type = values instanceof Float32Array ? 'f32' : 'u32';
    return this.adopt(new Tensor<DataType>(this, shape, type, true)).write(values);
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

  /** Waits for all recorded work, and throws a `GpuError` if any of it failed. */
  finish(): Promise<void> {
    return this.backend.finish();
  }

  destroy(): void {
    this.backend.destroy();
  }

  /**
   * @internal Records a dispatch. `groups` is a grid, or a plain count of any size that the kernel unfolds by
   * `flatGroup`. `work` is about how many multiplications it makes.
   * Where speed matters, callers put any spread last: in Node 20 `{ ...a, b }` takes 15 times as long.
   */
  run<Buffer extends string, Uniform extends string>(
    kernel: Kernel<Buffer, Uniform>,
    buffers: Record<NoInfer<Buffer>, Tensor<DataType> | Binding>,
    uniforms: Record<NoInfer<Uniform>, number>,
    groups: number | Grid,
    work?: number,
  ): void {
    const bindings: Binding[] = [];
    for (const name in kernel.buffers) {
      const buffer: Tensor<DataType> | Binding = buffers[name];
      if (buffer instanceof Tensor && buffer.pieces.length > 1) {
        throw new RangeError(`${kernel.name}: "${name}" of shape [${buffer.shape}] is too large for one GPU binding`);
      }
      bindings.push(buffer instanceof Tensor ? buffer.from(0) : buffer);
    }
    const words: number[] = [];
    for (const name in kernel.uniforms) {
      const value = uniforms[name];
      if (value === undefined) throw new TypeError(`Kernel ${kernel.name} needs the uniform "${name}"`);
      float[0] = value;
      words.push(kernel.uniforms[name] === 'f32' ? floatBits[0]! | 0 : value | 0);
    }
    const height = typeof groups === 'number' ? Math.ceil(groups / MAX_GROUPS) : 1;
    const grid: Grid = typeof groups === 'number' ? [Math.ceil(groups / height) || 0, height] : groups;
    if (!grid.every((size = 1) => Number.isInteger(size) && size >= 0 && size <= MAX_GROUPS)) {
      throw new RangeError(`${kernel.name}: a grid has 0 to ${MAX_GROUPS} workgroups each way, not [${grid}]`);
    }
    const estimate = work ?? USUAL_GROUP_WORK * grid[0] * (grid[1] ?? 1) * (grid[2] ?? 1);
    if (!grid.includes(0)) this.backend.dispatch(kernel, bindings, words, grid, estimate);
  }

  /** @internal */
  allocate(bytes: number, toWrite: boolean): Allocation {
    const buffer = this.backend.allocate(bytes, toWrite);
    this.#liveBytes += buffer.capacity;
    return buffer;
  }

  /** @internal */
  free(buffer: Allocation): void {
    this.#liveBytes -= buffer.capacity;
    this.backend.free(buffer);
  }

  /** @internal See `Tensor.keep`. */
  release(tensor: Tensor<DataType>): void {
    for (const made of this.#scopes) made.delete(tensor);
  }

  /** @internal Hands a tensor that was kept to the present scope, if there is one. */
  adopt<Type extends DataType>(tensor: Tensor<Type>): Tensor<Type> {
    this.#scopes.at(-1)?.add(tensor);
    return tensor;
  }
}
