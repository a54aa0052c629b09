// Opens the best device this machine has. Nothing is downloaded here: that is `installAdapter`'s job.
import { GpuError } from '../../errors.ts';
import { checkChoice, type DeviceChoice } from '../../runtime/choice.ts';
import { Gpu } from '../../runtime/gpu.ts';
import { waitQuietly } from '../wait.ts';
import { mayHaveGpu, noAdapterMessage, unusedGpuAdvice } from './advice.ts';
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

/** The memory of the card behind `findWebGpu`, if the platform tells. */
export async function findCardMemory(): Promise<number | undefined> {
  return (await chooseAdapter()).memoryBytes;
}

/** Dawn is not even loaded on a machine that shows no sign of a GPU. */
async function hardwareAdapter(): Promise<Adapter | undefined> {
  const found = mayHaveGpu() ? await chooseAdapter().catch(() => undefined) : undefined;
  return found?.software ? undefined : found;
}

/** Opens a hardware GPU if there is one, and otherwise the CPU back end. `adapter` is as for `searchAdapters`. */
export async function openGpu(choice: DeviceChoice & { adapter?: string } = {}): Promise<Gpu> {
  checkChoice(choice);
  const { backend = 'auto', threads, requireHardware, halfPrecision, adapter: name } = choice;
  if (backend === 'cpu' && name !== undefined) throw new GpuError('An adapter was named, but the CPU was chosen.');
  const needsWebGpu = backend === 'webgpu' || name !== undefined;
  const adapter = needsWebGpu ? await chooseAdapter(name) : backend === 'auto' ? await hardwareAdapter() : undefined;
  if (requireHardware && (!adapter || adapter.software)) {
    const reason = adapter ? `WebGPU offers only a software adapter (${adapter.name})` : 'none was found';
    throw new GpuError(`A hardware GPU is required, but ${reason}. ${unusedGpuAdvice() ?? ''}`.trim());
  }
  if (adapter) return Gpu.open(adapter.webGpu, { wait: waitQuietly, halfPrecision, memoryBytes: adapter.memoryBytes });
  const [{ CpuBackend }, { nodeHost }] = await Promise.all([
    import('../../runtime/cpu/backend.ts'),
    import('../cpu.ts'),
  ]);
  return new Gpu(new CpuBackend(nodeHost(threads)));
}
