// Opens the best adapter this machine has. Nothing is downloaded here: that is `installAdapter`'s job.
import { GpuError } from '../../errors.ts';
import { Gpu } from '../../runtime/gpu.ts';
import { waitQuietly } from '../wait.ts';
import { noAdapterMessage, unusedGpuAdvice } from './advice.ts';
import { type Attempt, searchAdapters } from './search.ts';

type Adapter = NonNullable<Attempt['adapter']>;

const chosen = new Map<string | undefined, Adapter>();

async function chooseAdapter(name?: string): Promise<Adapter> {
  const known = chosen.get(name);
  if (known) return known;
  const search = await searchAdapters(name);
  if (!search.best) {
    // Drivers may show the same card, and one driver may have several of a name.
    const names: string[] = [];
    for (const attempt of search.attempts) names.push(...(attempt.names ?? []).filter((own) => !names.includes(own)));
    if (names.length === 0) throw new GpuError(noAdapterMessage(search));
    throw new GpuError(`No working adapter matches "${name}". The adapters are: ${names.join('; ')}.`);
  }
  chosen.set(name, search.best.adapter);
  return search.best.adapter;
}

/** What `navigator.gpu` is in a browser, for other libraries that are to share Foreword's adapter. */
export async function findWebGpu(): Promise<GPU> {
  return (await chooseAdapter()).webGpu;
}

/** Opens a device on a hardware GPU if there is one, and otherwise on a software adapter. `adapter` is as for `searchAdapters`. */
export async function openGpu(options: { requireHardware?: boolean; adapter?: string } = {}): Promise<Gpu> {
  const { webGpu, software } = await chooseAdapter(options.adapter);
  const advice = options.requireHardware && software && unusedGpuAdvice();
  if (advice) throw new GpuError(`A hardware GPU is required. ${advice}`);
  return Gpu.open(webGpu, { wait: waitQuietly, ...options });
}
