// Runs kernels on the CPU, as WebAssembly. Commands wait in a queue, which the calling thread works through in short
// slices between turns of its event loop.

import { DISPATCH } from '@foreword/compiler';
import type { Kernel } from '@foreword/kernels';
import { GpuError, messageOf } from '../../errors.ts';
import type { AdapterDescription, Backend, Binding, Grid } from '../backend.ts';
import { type Block, Heap } from './heap.ts';
import { type CpuHost, describeCpu } from './host.ts';
import { DISPATCH_ADDRESS, instantiate, UNIFORMS_ADDRESS } from './job.js';
import { type Instance, Pool } from './pool.ts';
import { programOf } from './programs.ts';

/** How long the event loop may be kept waiting. */
const SLICE_MS = 5;
/** Both are as on WebGPU. */
const MAX_UNIFORMS_BYTES = 256;
const MAX_BUFFERS = 8;

/** One that gives false is not done, and is called again. */
type Command = (deadline: number) => unknown;

export class CpuBackend implements Backend<Block> {
  readonly adapter: AdapterDescription;
  readonly maxBindingBytes = 2 ** 30;
  readonly pairedVectors: boolean;
  readonly lost = new Promise(() => {});
  readonly #host: CpuHost;
  readonly #heap: Heap;
  readonly #pool: Pool;
  readonly #trapOutOfBounds: boolean;
  readonly #instances = new WeakMap<Kernel, Instance & { readonly writes: readonly boolean[] }>();
  #queue: Command[] = [];
  readonly #waiting = new Set<(error: GpuError) => void>();
  #deadline = 0;
  #fault: GpuError | undefined;
  #words = new Uint32Array();

  /** With `trapOutOfBounds`, an index out of range is a fault. Tests use it. */
  constructor(host: CpuHost, trapOutOfBounds = false) {
    this.adapter = describeCpu(host);
    this.pairedVectors = host.compilePaired !== undefined;
    this.#host = host;
    this.#trapOutOfBounds = trapOutOfBounds;
    this.#heap = new Heap(host.threads > 1);
    this.#pool = new Pool(this.#heap, host, (error) => this.#fail(`A thread failed: ${messageOf(error)}`));
  }

  allocate(bytes: number): Block {
    return this.#heap.take(bytes);
  }

  free(block: Block): void {
    this.#heap.give(block);
  }

  write({ address }: Block, data: Uint8Array): void {
    if (this.#queue.length === 0) this.#heap.bytes.set(data, address);
    else {
      const kept = data.slice();
      this.#add(() => this.#heap.bytes.set(kept, address));
    }
  }

  clear({ address, capacity }: Block): void {
    this.#add(() => this.#heap.bytes.fill(0, address, address + capacity));
  }

  copy(from: Binding<Block>, to: Binding<Block>, bytes: number): void {
    const start = from.buffer.address + from.offset;
    this.#add(() => this.#heap.bytes.copyWithin(to.buffer.address + to.offset, start, start + bytes));
  }

  dispatch(kernel: Kernel, bindings: readonly Binding<Block>[], uniforms: readonly number[], grid: Grid): void {
    const instance = this.#check(kernel, bindings, uniforms);
    if (!instance) return;
    const scratch = this.#pool.scratchFor(instance.scratchBytes);
    let started = false;
    this.#add((deadline) => {
      if (!started) this.#pool.start(instance, this.#describe(bindings, uniforms, grid), scratch);
      started = true;
      try {
        return this.#pool.advance(deadline);
      } catch (error) {
        return this.#fail(`The kernel ${kernel.name} failed: ${messageOf(error)}`);
      }
    });
  }

  read(parts: readonly { buffer: Block; target: Uint8Array }[]): Promise<void> {
    if (this.#fault) return Promise.reject(this.#fault);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      this.#add(() => {
        for (const { buffer, target } of parts) {
          target.set(this.#heap.bytes.subarray(buffer.address, buffer.address + target.length));
        }
        this.#waiting.delete(reject);
        resolve();
      });
    });
  }

  finish(): Promise<void> {
    return this.read([]);
  }

  destroy(): void {
    this.#fail('The device was lost: it was destroyed.');
  }

  #fail(message: string): undefined {
    this.#fault ??= new GpuError(message);
    this.#queue = [];
    this.#pool.close();
    for (const reject of this.#waiting) reject(this.#fault);
    this.#waiting.clear();
  }

  /** Refuses what WebGPU would, so that a kernel that runs here runs there. */
  #check(kernel: Kernel, bindings: readonly Binding<Block>[], uniforms: readonly number[]): Instance | undefined {
    if (this.#fault) return undefined;
    try {
      const instance = this.#instances.get(kernel) ?? this.#load(kernel);
      if (4 * uniforms.length > MAX_UNIFORMS_BYTES) throw new Error('It has too many uniforms');
      if (bindings.length > MAX_BUFFERS) throw new Error(`It has more than ${MAX_BUFFERS} buffers`);
      for (let at = 0; at < bindings.length; at++) {
        const { buffer, offset } = bindings[at]!;
        if (buffer.capacity - offset < instance.leastBytes[at + 1]!) throw new Error(`Buffer ${at + 1} is too short`);
        if (instance.writes[at] && bindings.some((other, place) => other.buffer === buffer && place !== at)) {
          throw new Error('A buffer that it writes is bound twice');
        }
      }
      return instance;
    } catch (error) {
      return this.#fail(`The CPU back end refused a command, for the kernel ${kernel.name}: ${messageOf(error)}`);
    }
  }

  #load(kernel: Kernel) {
    const options = { sharedMemory: this.#host.threads > 1, trapOutOfBounds: this.#trapOutOfBounds };
    const program = programOf(kernel, options, this.#host);
    const writes = Object.values(kernel.buffers).map((declaration) => declaration.startsWith('write'));
    // A binding that the shader declares for itself would have no memory.
    if (program.leastBytes[0]! > MAX_UNIFORMS_BYTES || program.leastBytes.slice(1 + writes.length).some(Boolean)) {
      throw new Error('It uses a binding that it is not given');
    }
    const instance = { ...program, writes, run: instantiate(program.module, this.#heap.memory), msPerGroup: new Map() };
    this.#instances.set(kernel, instance);
    return instance;
  }

  /** Writes the dispatch into memory, and gives its number of workgroups. */
  #describe(bindings: readonly Binding<Block>[], uniforms: readonly number[], [x, y = 1, z = 1]: Grid): number {
    if (this.#words.length === 0) this.#words = new Uint32Array(this.#heap.memory.buffer, 0, 16_384);
    const words = this.#words;
    let at = DISPATCH_ADDRESS / 4 + DISPATCH.groups;
    words[at] = x;
    words[at + 1] = y;
    words[at + 2] = z;
    at = DISPATCH_ADDRESS / 4 + DISPATCH.bindings;
    words[at++] = UNIFORMS_ADDRESS;
    words[at++] = MAX_UNIFORMS_BYTES;
    for (const { buffer, offset } of bindings) {
      words[at++] = buffer.address + offset;
      words[at++] = buffer.capacity - offset;
    }
    for (let uniform = 0; uniform < uniforms.length; uniform++)
      words[UNIFORMS_ADDRESS / 4 + uniform] = uniforms[uniform]!;
    return x * y * z;
  }

  #add(command: Command): void {
    if (!this.#fault && this.#queue.push(command) === 1) queueMicrotask(() => void this.#drain());
  }

  /** The deadline outlasts a call, because a caller that awaits one small read after another never yields itself. */
  async #drain(): Promise<void> {
    const queue = this.#queue;
    for (let at = 0; at < queue.length && !this.#fault; ) {
      if (performance.now() > this.#deadline) {
        queue.splice(0, at);
        at = 0;
        await this.#host.nextTurn();
        this.#deadline = performance.now() + SLICE_MS;
      } else if (queue[at]!(this.#deadline) !== false) at++;
    }
    queue.length = 0;
  }
}
