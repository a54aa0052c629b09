// Opens the best adapter this machine has.
import { create, globals } from 'webgpu';
import { Gpu } from '../../runtime/gpu.ts';

let dawn: GPU | undefined;

export async function openGpu(options: { requireHardware?: boolean } = {}): Promise<Gpu> {
  Object.assign(globalThis, globals);
  dawn ??= create([]);
  return Gpu.open(dawn, options);
}
