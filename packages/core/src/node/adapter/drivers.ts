// The Vulkan loaders and drivers that a Linux machine may have, best first.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { browserFolders, cacheFolder, DEBIAN_CHROMIUM, entriesOf } from './places.ts';

export const LOADER = 'libvulkan.so.1';

/** The cache's folder for each thing that `installAdapter` can fetch. */
export const installed = {
  loader: () => join(cacheFolder(), 'vulkan-loader'),
  lavapipe: () => join(cacheFolder(), 'lavapipe'),
  swiftShader: () => join(cacheFolder(), 'swiftshader'),
};

/** Foreword's own manifest for lavapipe. The packaged one has an absolute path, so it would not survive a move. */
export const LAVAPIPE_MANIFEST = 'lavapipe_icd.json';

export interface Driver {
  /** Where it is, in words or as a path. */
  source: string;
  /** What tells the loader to use it. */
  environment: Record<string, string>;
  /** Set where it is known to be a software driver. */
  software?: true;
}

export const SYSTEM_DRIVERS: Driver = { source: "the system's drivers", environment: {} };

function swiftShaderFolders(): string[] {
  return [join(installed.swiftShader(), DEBIAN_CHROMIUM), ...browserFolders()];
}

/** The system's loader by its bare name, then the copies that came with something else. */
export function loaderCandidates(): string[] {
  const folders = [
    join(installed.loader(), 'lib'),
    // Debian's layout, with a folder for each architecture.
    ...entriesOf(join(installed.loader(), 'usr/lib')),
    join(installed.lavapipe(), 'lib'),
    ...swiftShaderFolders(),
  ];
  return [LOADER, ...folders.map((folder) => join(folder, LOADER)).filter(existsSync)];
}

/** The loader's own variable through which the user has picked drivers, if any. */
export function driverVariable(): string | undefined {
  return ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].find((name) => process.env[name]);
}

/** Container hosts mount NVIDIA's driver under /usr/local/nvidia, where neither Vulkan nor EGL looks. */
export function mountedNvidiaDrivers(mount = '/usr/local/nvidia'): Driver[] {
  const eglVendors = entriesOf(join(mount, 'share/glvnd/egl_vendor.d'));
  const egl: Driver['environment'] = eglVendors.length ? { __EGL_VENDOR_LIBRARY_FILENAMES: eglVendors.join(':') } : {};
  return ['share/vulkan/icd.d', 'vulkan/icd.d']
    .flatMap((folder) => entriesOf(join(mount, folder)))
    .map((manifest) => ({ source: manifest, environment: { VK_DRIVER_FILES: manifest, ...egl } }));
}

function softwareDrivers(manifests: string[]): Driver[] {
  return manifests
    .filter(existsSync)
    .map((manifest) => ({ source: manifest, environment: { VK_DRIVER_FILES: manifest }, software: true }));
}

/**
 * lavapipe keeps to 256-bit vectors unless told otherwise, and with AVX-512 the products run up to 1.4 times as fast.
 * It reads the variable again for each device, so this stays set. Other builds than Foreword's own are left alone.
 */
export function widenLavapipeVectors(): void {
  if (driverVariable() || !existsSync(join(installed.lavapipe(), LAVAPIPE_MANIFEST))) return;
  if (/\bavx512vl\b/.test(readFileSync('/proc/cpuinfo', 'latin1'))) process.env.LP_NATIVE_VECTOR_WIDTH ??= '512';
}

/** The drivers to try. Any hardware among them wins; otherwise the first that works. */
export function driverCandidates(): Driver[] {
  const variable = driverVariable();
  if (variable) return [{ source: `${variable}=${process.env[variable]}`, environment: {} }];
  return [
    // Before the system's, because EGL reads its variable only the first time that NVIDIA's driver is loaded.
    ...mountedNvidiaDrivers(),
    // Before the system's too, whose lavapipe may be old enough to cut long loops short.
    ...softwareDrivers([join(installed.lavapipe(), LAVAPIPE_MANIFEST)]),
    SYSTEM_DRIVERS,
    ...softwareDrivers(swiftShaderFolders().map((folder) => join(folder, 'vk_swiftshader_icd.json'))),
  ];
}
