// The choice of a back end, as `openGpu` takes it in Node and in browsers.

import { GpuError } from '../errors.ts';

export const BACKENDS = ['auto', 'webgpu', 'cpu'] as const;
export const MAX_THREADS = 256;

export interface DeviceChoice {
  /** `auto`, the default, is a hardware GPU if there is one, and otherwise `cpu`. `webgpu` accepts a software adapter. */
  backend?: (typeof BACKENDS)[number];
  /** For the CPU back end. The default is one for each core that the process may use. */
  threads?: number;
  /** Refuse anything but a hardware GPU. */
  requireHardware?: boolean;
  /** On WebGPU, keep a decoder's cache and large products' operands as f16. Results are then not identical. */
  halfPrecision?: boolean;
}

export function checkChoice({ backend = 'auto', threads = 1, requireHardware }: DeviceChoice): void {
  if (!BACKENDS.includes(backend))
    throw new GpuError(`The back end is one of ${BACKENDS.join(', ')}, not "${backend}".`);
  if (!(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) {
    throw new GpuError(`The number of threads is a whole number from 1 to ${MAX_THREADS}, not ${threads}.`);
  }
  if (requireHardware && backend === 'cpu') throw new GpuError('A hardware GPU is required, but the CPU was chosen.');
}
