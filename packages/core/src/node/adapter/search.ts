// Asks Dawn for an adapter from each driver in turn, and keeps what it said about those it refused.
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { GpuError, messageOf } from '../../errors.ts';
import type { AdapterDescription } from '../../runtime/backend.ts';
import { Gpu } from '../../runtime/gpu.ts';
import type { Card } from './cards.ts';
import {
  type Driver,
  driverCandidates,
  driverVariable,
  loaderCandidates,
  SYSTEM_DRIVERS,
  widenLavapipeVectors,
} from './drivers.ts';
import { findNative, hasDawn, NO_DAWN } from './native.ts';

export interface Attempt {
  source: string;
  /** Absent if the driver gave no adapter. */
  adapter?: AdapterDescription & { webGpu: GPU; memoryBytes?: number };
  /** What Dawn and the driver printed. */
  log: string;
  /** When an adapter was asked for by name, all those that the driver has. */
  names?: string[];
}

type Working = Attempt & Required<Pick<Attempt, 'adapter'>>;

export interface AdapterSearch {
  /** True on Linux when no Vulkan loader was found, without which no driver can be tried. */
  loaderMissing: boolean;
  attempts: Attempt[];
  /** The attempt to use. */
  best?: Working;
}

/** Collecting a Dawn instance while one of its devices lives crashes the process, so none is ever let go. */
const instances: GPU[] = [];

/** For profiles. Dawn would round timestamps to 65 µs, which is longer than most dispatches. */
const EXACT_TIMESTAMPS = 'disable-dawn-features=timestamp_quantization';

async function importDawn(): Promise<typeof import('webgpu')> {
  if (!hasDawn()) throw new GpuError(NO_DAWN);
  try {
    const dawn = await import(/* @vite-ignore */ pathToFileURL(findNative('webgpu')!).href);
    Object.assign(globalThis, dawn.globals);
    return dawn;
  } catch (error) {
    throw new GpuError(
      'Dawn, the WebGPU library, does not load here. It needs x86-64 or Arm64, with macOS, Windows, or a Linux as ' +
        `new as Debian 12 or Ubuntu 22.04 (glibc 2.34; not Alpine). ${messageOf(error)}`,
    );
  }
}

/** The variables are put back, so that child processes do not take them for the user's choice. */
function withEnvironment<T>(environment: Record<string, string>, work: () => T): T {
  const before = Object.keys(environment).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, environment);
  try {
    return work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** An adapter counts only if it also gives a device. */
async function tryInstance(source: string, webGpu: GPU): Promise<Attempt> {
  instances.push(webGpu);
  try {
    const gpu = await Gpu.open(webGpu);
    gpu.destroy();
    return { source, adapter: { ...gpu.adapter, webGpu }, log: '' };
  } catch (error) {
    return { source, log: messageOf(error) };
  }
}

async function tryVulkanDriver({ source, environment }: Driver, flags: string[]): Promise<Attempt> {
  const { create } = await importDawn();
  const { captureStderr } = await import('./libc.ts');
  const webGpu = create(['backend=vulkan', EXACT_TIMESTAMPS, ...flags]);
  const requestAdapter = webGpu.requestAdapter.bind(webGpu);
  let log = '';
  // Dawn loads drivers, and prints its warnings, before this method returns its promise.
  Object.defineProperty(webGpu, 'requestAdapter', {
    value(options: GPURequestAdapterOptions = {}) {
      const { result, stderr } = captureStderr(() => withEnvironment(environment, () => requestAdapter(options)));
      log = stderr;
      return result;
    },
  });
  const attempt = await tryInstance(source, webGpu);
  const { adapter } = attempt;
  if (adapter) {
    const { listCards } = await import('./cards.ts');
    const cards = captureStderr(() => withEnvironment(environment, listCards)).result;
    adapter.memoryBytes = memoryOf(adapter.name, cards);
  }
  return { ...attempt, log: log + attempt.log };
}

function isNamed(name: string, part: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, '');
  return plain(name).includes(plain(part));
}

/** The longest name that fits is the adapter's own: an A100 is no A10. Of cards that share it, the fullest counts. */
export function memoryOf(
  adapterName: string,
  cards: readonly Pick<Card, 'name' | 'memoryBytes'>[],
): number | undefined {
  const named = cards.filter(({ name }) => isNamed(adapterName, name));
  return (
    named.sort((a, b) => b.name.length - a.name.length || a.memoryBytes - b.memoryBytes)[0]?.memoryBytes || undefined
  );
}

/** Takes the card at `index` among those that have `part` in their names. */
async function tryNumbered(part: string, index: number, driver: Driver): Promise<Attempt> {
  const [{ captureStderr }, { listCards, showingOnly }] = await Promise.all([
    import('./libc.ts'),
    import('./cards.ts'),
  ]);
  // The memory that is available may change between listings.
  const cardsUnder = (environment: Driver['environment']) =>
    captureStderr(() => withEnvironment(environment, listCards)).result.map(({ memoryBytes: _, ...card }) => card);
  const cards = cardsUnder(driver.environment);
  const names = cards.map(({ name }) => name);
  const card = cards.filter(({ name }) => isNamed(name, part))[index];
  if (!card) return { source: driver.source, log: '', names };
  const driverFiles = driver.environment.VK_DRIVER_FILES ?? process.env[driverVariable() ?? ''];
  const environment = { ...driver.environment, ...(await showingOnly(card, driverFiles)) };
  const shown = cardsUnder(environment);
  const hasTwin = cards.some((other) => other !== card && isDeepStrictEqual(other, card));
  if (hasTwin || !isDeepStrictEqual(shown, [card])) {
    throw new GpuError(
      `This Vulkan loader cannot single out one ${card.name}. Put a newer one, such as conda-forge's libvulkan-loader, ` +
        'on LD_LIBRARY_PATH, or give the process only that card, as `docker run --gpus device=1` does.',
    );
  }
  return { ...(await tryVulkanDriver({ ...driver, environment }, [])), names };
}

/** Dawn picks by a case-sensitive part of a name, and lists the names only in its error for one that it lacks. */
async function tryNamed(wanted: string, attempt: (flags: string[]) => Promise<Attempt>): Promise<Attempt> {
  const listing = await attempt(['adapter=?']);
  const names = Array.from(listing.log.matchAll(/backend: '(?!null)\w+', name: '(.*)'/g), (match) => match[1]!);
  const name = names.find((candidate) => isNamed(candidate, wanted));
  return { ...(name === undefined ? listing : await attempt([`adapter=${name}`])), names };
}

function worked(attempt: Attempt): attempt is Working {
  return attempt.adapter !== undefined;
}

/** Tries drivers in order until one gives hardware. Once any works, those known to be software are skipped. */
export async function tryDrivers(drivers: Driver[], attempt: (driver: Driver) => Promise<Attempt>) {
  const attempts: Attempt[] = [];
  for (const driver of drivers) {
    if (driver.software && attempts.some(worked)) continue;
    const tried = await attempt(driver);
    attempts.push(tried);
    if (worked(tried) && !tried.adapter.software) return { attempts, best: tried };
  }
  return { attempts, best: attempts.find(worked) };
}

/** Looks at the machine afresh. It installs nothing and prints nothing. `name` is part of an adapter's, or on Linux `part:index`. */
export async function searchAdapters(name?: string): Promise<AdapterSearch> {
  const { create } = await importDawn();
  const byName = (attempt: (driver: Driver, flags: string[]) => Promise<Attempt>) => (driver: Driver) =>
    name === undefined ? attempt(driver, []) : tryNamed(name, (flags) => attempt(driver, flags));
  if (process.platform !== 'linux') {
    // Metal and Direct3D come with the system, and Windows has a software adapter of its own.
    const attempt = byName(({ source }, flags) => tryInstance(source, create([EXACT_TIMESTAMPS, ...flags])));
    return { loaderMissing: false, ...(await tryDrivers([SYSTEM_DRIVERS], attempt)) };
  }
  const { preloadLibrary } = await import('./libc.ts');
  if (!loaderCandidates().some(preloadLibrary)) return { loaderMissing: true, attempts: [] };
  widenLavapipeVectors();
  const [, part, index] = /^(.*):(\d+)$/.exec(name ?? '') ?? [];
  const attempt =
    part === undefined ? byName(tryVulkanDriver) : (driver: Driver) => tryNumbered(part, Number(index), driver);
  return { loaderMissing: false, ...(await tryDrivers(driverCandidates(), attempt)) };
}
