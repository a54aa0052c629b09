// The one GPU device that all models share, opened again whenever it is lost.

import { Gpu, GpuError } from '@foreword/core';

let current: Promise<Gpu> | undefined;
const abandoned = new WeakSet<Gpu>();

async function open(): Promise<Gpu> {
  if (!navigator.gpu) throw new GpuError('This browser has no WebGPU.');
  const gpu = await Gpu.open(navigator.gpu);
  void gpu.device.lost.then(() => abandon(gpu));
  return gpu;
}

function abandon(gpu: Gpu): void {
  if (abandoned.has(gpu)) return;
  abandoned.add(gpu);
  current = undefined;
  gpu.destroy();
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
