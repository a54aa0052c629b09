// Puts into the cache folder what the machine lacks: Dawn, a loader for its GPU, and if asked the fastest software adapter.
import { rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../../errors.ts';
import { presentGpuVendor } from './advice.ts';
import { driverVariable, installed, LAVAPIPE_MANIFEST } from './drivers.ts';
import { hasDawn, nativeFolder, nativeSpecifiers } from './native.ts';
import { fromApt, fromConda, fromNpm, installInto, type Unpack } from './packages.ts';
import { entriesOf } from './places.ts';
import { type AdapterSearch, searchAdapters } from './search.ts';

interface Route {
  what: string;
  folder: string;
  /** Undefined if the package manager that it needs is absent. */
  unpack: Unpack | undefined;
  helps(search: AdapterSearch): boolean;
}

function lavapipeFromConda(): Unpack | undefined {
  const unpack = fromConda('mesa-lavapipe=26.2', 'libvulkan-loader');
  if (!unpack) return undefined;
  return async (target, scratch) => {
    await unpack(target, scratch);
    const driver = { library_path: './lib/libvulkan_lvp.so', api_version: '1.4.0' };
    await writeFile(join(target, LAVAPIPE_MANIFEST), JSON.stringify({ file_format_version: '1.0.0', ICD: driver }));
  };
}

function routes(software: boolean): Route[] {
  const mayChoose = software && !driverVariable();
  const loader = {
    folder: installed.loader(),
    helps: ({ loaderMissing }: AdapterSearch) =>
      loaderMissing && (driverVariable() ?? presentGpuVendor()) !== undefined,
  };
  return [
    { what: 'the Vulkan loader from conda-forge', unpack: fromConda('libvulkan-loader'), ...loader },
    { what: "the Vulkan loader from the distribution's libvulkan1", unpack: fromApt(['libvulkan1']), ...loader },
    {
      what: 'lavapipe, a software adapter, from conda-forge (about 310 MB)',
      folder: installed.lavapipe(),
      unpack: lavapipeFromConda(),
      // Worth having even where SwiftShader works, being several times faster.
      helps: ({ best }) => mayChoose && (!best || /swiftshader/i.test(best.adapter.name)),
    },
    {
      what: "SwiftShader, a software adapter, from the distribution's chromium-common",
      folder: installed.swiftShader(),
      unpack: fromApt(['chromium-common']),
      helps: ({ best }) => mayChoose && !best,
    },
  ];
}

/** Puts Dawn and koffi into `folder`/node_modules. Dawn comes built for five platforms, of which four are dropped. */
export async function unpackDawn(folder: string): Promise<void> {
  await installInto(folder, async (target, scratch) => {
    await fromNpm(...nativeSpecifiers())(target, scratch);
    const own = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
    for (const build of entriesOf(join(target, 'node_modules/webgpu/dist'))) {
      if (basename(build) !== own) await rm(build, { recursive: true });
    }
  });
}

export async function installDawn(report: (message: string) => void): Promise<void> {
  if (hasDawn()) return;
  report(`Installing Dawn, the WebGPU library, from npm (about 27 MB) into ${nativeFolder()}`);
  await unpackDawn(nativeFolder()).catch((error) => report(`That failed. ${messageOf(error).trim()}`));
}

/** Takes each route that would help, going on to the next when one fails, and returns what the machine has then. */
export async function installAdapter(
  report: (message: string) => void,
  { software = true } = {},
): Promise<AdapterSearch> {
  let search = await searchAdapters();
  if (process.platform !== 'linux') return search;
  for (const { what, folder, unpack, helps } of routes(software)) {
    if (!unpack || !helps(search)) continue;
    report(`Installing ${what} into ${folder}`);
    try {
      await installInto(folder, unpack);
    } catch (error) {
      report(`That failed. ${messageOf(error).trim()}`);
    }
    search = await searchAdapters();
  }
  return search;
}
