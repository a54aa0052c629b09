// The one device that all models share, opened again whenever it is lost.

import { type AdapterDescription, type Gpu, GpuError } from '@foreword/core';
import { cpuAdapter, openGpu } from '@foreword/core/browser';

let current: Promise<Gpu> | undefined;
const abandoned = new WeakSet<Gpu>();

async function open(): Promise<Gpu> {
  const gpu = await openGpu();
  void gpu.lost.then(() => abandon(gpu));
  return gpu;
}

function abandon(gpu: Gpu): void {
  if (abandoned.has(gpu)) return;
  abandoned.add(gpu);
  current = undefined;
  gpu.destroy();
}

/** Fetches nothing, since the page may never run a model. */
export async function findAdapter(): Promise<AdapterDescription> {
  // Other pages can neither check a model's files nor store them.
  if (!isSecureContext) throw new GpuError('They need a secure page. Open this one by HTTPS, or on localhost.');
  const hardware = await openGpu({ requireHardware: true }).catch(() => undefined);
  hardware?.destroy();
  return hardware?.adapter ?? cpuAdapter();
}

export function currentGpu(): Promise<Gpu> {
  current ??= open().catch((error) => {
    current = undefined;
    throw error;
  });
  return current;
}

/** If the device fails under `work`, does the work once more on a new one. */
export async function onGpu<T>(work: (gpu: Gpu) => Promise<T>, retries = 1): Promise<T> {
  const gpu = await currentGpu();
  try {
    return await work(gpu);
  } catch (error) {
    if (error instanceof GpuError) abandon(gpu);
    if (!abandoned.has(gpu) || retries === 0) throw error;
    return onGpu(work, retries - 1);
  }
}
