// The devices that tests run on.
import { afterAll } from 'vitest';
import { Gpu, type GpuOptions } from '../src/index.ts';
import { findWebGpu, openGpu } from '../src/node/adapter/open.ts';
import { nodeHost } from '../src/node/cpu.ts';
import { waitQuietly } from '../src/node/wait.ts';
import { CpuBackend } from '../src/runtime/cpu/backend.ts';

let opened: Promise<Gpu> | undefined;

afterAll(async () => (await opened)?.destroy());

/** Opens the file's device, as a user gets it, on first use. Await it at the top level, in a hook or in a test. */
export function testGpu(): Promise<Gpu> {
  opened ??= openGpu();
  return opened;
}

const uncached = (threads: number) => ({ ...nodeHost(threads), cachingCompiler: undefined });
const underDawn = async (options: GpuOptions) => Gpu.open(await findWebGpu(), { wait: waitQuietly, ...options });

/** Where every kernel is tested. In the last, a kernel fails if it reaches outside a binding. */
export const TARGETS = {
  'hardware kernels under Dawn': (options = {}) => underDawn({ variant: 'hardware', ...options }),
  'software kernels under Dawn': (options = {}) => underDawn({ variant: 'software', ...options }),
  'the CPU': async (options = {}) => new Gpu(new CpuBackend(uncached(2)), options),
  'the CPU, checking bounds': async (options = {}) => new Gpu(new CpuBackend(uncached(1), true), options),
};
