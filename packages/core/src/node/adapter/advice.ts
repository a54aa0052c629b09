// What to tell a user whose machine has no adapter, or has a GPU that Vulkan cannot reach.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { driverVariable, LOADER } from './drivers.ts';
import { hasDawn, NO_DAWN } from './native.ts';
import { entriesOf } from './places.ts';
import type { AdapterSearch } from './search.ts';

type Vendor = 'NVIDIA' | 'AMD' | 'Intel';

const PCI_VENDORS: Record<string, Vendor> = { '0x10de': 'NVIDIA', '0x1002': 'AMD', '0x8086': 'Intel' };

const MESA = 'mesa-vulkan-drivers and libvulkan1 (Fedora: mesa-vulkan-drivers and vulkan-loader)';

const REMEDIES: Record<Vendor, string> = {
  NVIDIA:
    "Install NVIDIA's (Debian: nvidia-vulkan-icd; Ubuntu: libnvidia-gl-<version>) with libvulkan1, libegl1 and " +
    'libxext6. Start a container with NVIDIA_DRIVER_CAPABILITIES=all.',
  AMD: `Install ${MESA}, and be in the group that owns /dev/dri/renderD*.`,
  Intel: `Install ${MESA}, and be in the group that owns /dev/dri/renderD*.`,
};

/** The maker of a GPU whose device file is present. A container sees all its host's GPUs in /sys, but not in /dev. */
export function presentGpuVendor(root = '/'): Vendor | undefined {
  if (existsSync(join(root, 'dev/nvidiactl'))) return 'NVIDIA';
  return entriesOf(join(root, 'dev/dri'))
    .map((device) => join(root, 'sys/class/drm', basename(device), 'device/vendor'))
    .filter(existsSync)
    .map((file) => PCI_VENDORS[readFileSync(file, 'utf8').trim()])
    .find(Boolean);
}

/** False only where there can be no hardware adapter: on Linux, each kind has a device file. */
export function mayHaveGpu(root = '/'): boolean {
  const devices = ['dev', 'dev/dri'].flatMap((folder) => entriesOf(join(root, folder))).map((path) => basename(path));
  return process.platform !== 'linux' || devices.some((name) => /^(nvidia|nvhost|renderD|dxg$|mali|kgsl)/.test(name));
}

/** For when the adapter is not hardware: what would put this machine's GPU to use, if it has one. */
export function unusedGpuAdvice(root = '/'): string | undefined {
  if (mayHaveGpu(root) && !hasDawn()) return `This machine seems to have a GPU, but ${NO_DAWN}`;
  const vendor = presentGpuVendor(root);
  if (!vendor || driverVariable()) return undefined;
  return `An ${vendor} GPU is present, but no working Vulkan driver for it. ${REMEDIES[vendor]} If only the loader is missing, \`foreword doctor --fix\` installs it.`;
}

function causeOf({ loaderMissing }: AdapterSearch): string {
  if (process.platform !== 'linux') return 'Update the system and its graphics driver.';
  const variable = driverVariable();
  if (variable && !loaderMissing) {
    return `${variable} names no driver that works (${process.env[variable]}). Unset it to let Foreword choose.`;
  }
  return (
    `${loaderMissing ? `The Vulkan loader (${LOADER}) is missing` : 'No Vulkan driver here is one that Dawn accepts'}. ` +
    '`foreword doctor --fix --backend webgpu` installs a software adapter without root, given micromamba, mamba, conda or ' +
    `Debian's apt. Or install Chromium or Chrome, or a recent ${MESA}; Mesa 22 is too old.`
  );
}

/** Why a search found nothing, and what to install. */
export function noAdapterMessage(search: AdapterSearch): string {
  return [`No WebGPU adapter was found. ${causeOf(search)}`, unusedGpuAdvice()].filter(Boolean).join('\n');
}
