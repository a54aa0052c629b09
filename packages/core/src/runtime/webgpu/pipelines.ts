// Compiles each kernel once, and remembers bind groups, which cost more to make than a dispatch does to record.

import { type Kernel, shaderSource } from '@foreword/kernels';
import type { Binding } from '../backend.ts';
import type { PooledBuffer } from './buffer-pool.ts';
import { COMPUTE_STAGE } from './flags.ts';

/** The space for one dispatch's uniforms: WebGPU's default alignment of dynamic offsets. */
export const UNIFORM_SLOT_BYTES = 256;
const MAX_BIND_GROUPS = 2048;

export class Pipeline {
  readonly compiled: GPUComputePipeline;
  readonly #layout: GPUBindGroupLayout;
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  readonly #device: GPUDevice;
  readonly #uniforms: GPUBuffer;

  constructor(device: GPUDevice, kernel: Kernel, uniforms: GPUBuffer) {
    this.#device = device;
    this.#uniforms = uniforms;
    const buffers: GPUBufferBindingLayout[] = [
      { type: 'uniform', hasDynamicOffset: true },
      ...Object.values(kernel.buffers).map((declaration) => ({
        type: declaration.startsWith('read') ? ('read-only-storage' as const) : ('storage' as const),
      })),
    ];
    const label = kernel.name;
    const entries = buffers.map((buffer, binding) => ({ binding, buffer, visibility: COMPUTE_STAGE }));
    this.#layout = device.createBindGroupLayout({ label, entries });
    this.compiled = device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
      compute: { module: device.createShaderModule({ label, code: shaderSource(kernel) }), entryPoint: 'main' },
    });
  }

  bindGroup(bindings: readonly Binding<PooledBuffer>[]): GPUBindGroup {
    const key = bindings.map(({ buffer, offset }) => `${buffer.id}+${offset}`).join();
    let group = this.#bindGroups.get(key);
    if (!group) {
      if (this.#bindGroups.size >= MAX_BIND_GROUPS) this.#bindGroups.clear();
      const resources = [
        { buffer: this.#uniforms, size: UNIFORM_SLOT_BYTES },
        ...bindings.map(({ buffer, offset }) => ({ buffer: buffer.handle, offset })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      group = this.#device.createBindGroup({ layout: this.#layout, entries });
      this.#bindGroups.set(key, group);
    }
    return group;
  }
}
