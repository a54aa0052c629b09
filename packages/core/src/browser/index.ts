// Opens a device in a page or a worker.

import { GpuError } from '../errors.ts';
import { nextTurn } from '../plugin/turns.ts';
import { checkChoice, type DeviceChoice, MAX_THREADS } from '../runtime/choice.ts';
import { briefWait, type CpuHost, describeCpu } from '../runtime/cpu/host.ts';
import { Gpu } from '../runtime/gpu.ts';
import { waitNudging } from './wait.ts';

function browserHost(threads = Math.min(navigator.hardwareConcurrency || 1, MAX_THREADS)): CpuHost {
  return {
    // Only an isolated page may share memory.
    threads: globalThis.crossOriginIsolated ? threads : 1,
    startHelper() {
      // One that does not load takes no work, and the others do its share.
      return new Worker(new URL('./helper.js', import.meta.url), { type: 'module', name: 'helper' });
    },
    nextTurn,
    // A page's own thread may not wait.
    pause: globalThis.crossOriginIsolated && typeof document === 'undefined' ? briefWait() : () => {},
    compile: (bytes) => new WebAssembly.Module(bytes),
  };
}

async function openWebGpu({ requireHardware, halfPrecision }: DeviceChoice): Promise<Gpu> {
  const wait = navigator.userAgent.includes('Firefox/') ? waitNudging : undefined;
  if (navigator.gpu) return Gpu.open(navigator.gpu, { requireHardware, halfPrecision, wait });
  throw new GpuError(
    'This page has no WebGPU. Use a browser that has it, and serve the page by HTTPS or on localhost.',
  );
}

/** The `adapter` that the CPU back end would have, without fetching its compiler. */
export const cpuAdapter = () => describeCpu(browserHost());

/** Opens a hardware GPU if the browser offers one, and otherwise the CPU back end. */
export async function openGpu(choice: DeviceChoice = {}): Promise<Gpu> {
  checkChoice(choice);
  const { backend = 'auto', threads, requireHardware } = choice;
  if (backend === 'webgpu' || requireHardware) return openWebGpu(choice);
  const hardware =
    backend === 'auto' && (await openWebGpu({ ...choice, requireHardware: true }).catch(() => undefined));
  if (hardware) return hardware;
  if (typeof WebAssembly === 'undefined') throw new GpuError('This browser has neither a GPU nor WebAssembly.');
  const { CpuBackend } = await import('../runtime/cpu/backend.ts');
  return new Gpu(new CpuBackend(browserHost(threads)));
}
