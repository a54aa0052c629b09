// Opens the best adapter this machine has. Nothing is downloaded here: that is `installAdapter`'s job.
import { GpuError } from '../../errors.ts';
import { Gpu } from '../../runtime/gpu.ts';
import { waitQuietly } from '../wait.ts';
import { noAdapterMessage, unusedGpuAdvice } from './advice.ts';
import { type Attempt, searchAdapters } from './search.ts';

let chosen: Attempt['adapter'];

async function chooseAdapter(): Promise<NonNullable<Attempt['adapter']>> {
  if (chosen) return chosen;
  const search = await searchAdapters();
  if (!search.best) throw new GpuError(noAdapterMessage(search));
  chosen = search.best.adapter;
  return chosen;
}

/** What `navigator.gpu` is in a browser, for other libraries that are to share Foreword's adapter. */
export async function findWebGpu(): Promise<GPU> {
  return (await chooseAdapter()).webGpu;
}

/** Opens a device on a hardware GPU if there is one, and otherwise on a software adapter. */
export async function openGpu(options: { requireHardware?: boolean } = {}): Promise<Gpu> {
  const { webGpu, software } = await chooseAdapter();
  const advice = options.requireHardware && software && unusedGpuAdvice();
  if (advice) throw new GpuError(`A hardware GPU is required. ${advice}`);
  return Gpu.open(webGpu, { wait: waitQuietly, ...options });
}
