// Tells identical cards apart. Dawn takes the first adapter of a name, so the Vulkan loader is made to hide the others.
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { replaceFile } from '../replace-file.ts';
import { LOADER } from './drivers.ts';
import { loadKoffi } from './native.ts';
import { cacheFolder } from './places.ts';

/** The UUIDs and the version are named as in the loader's settings file. */
export interface Card {
  name: string;
  /** Its largest heap of its own. */
  memoryBytes: number;
  deviceUUID: number[];
  driverUUID: number[];
  driverVersion: number;
}

const MAX_CARDS = 64;
const VULKAN_1_1 = (1 << 22) | (1 << 12);
const STRUCTURE = { application: 0, instance: 1, properties: 1_000_059_001, ids: 1_000_071_004 };
/** Offsets of fields in those structures, with 64-bit pointers. */
const AT = { next: 8, apiVersion: 44, application: 24, driverVersion: 20, name: 36, deviceUUID: 16, driverUUID: 32 };
const STRUCTURE_BYTES = 1024;
/** In `VkPhysicalDeviceMemoryProperties`. A heap is a size of 8 bytes, then its flags. */
const HEAPS = { count: 260, first: 264, bytes: 16, deviceLocal: 1 };

function largestOwnHeap(properties: Buffer): number {
  const sizes = Array.from({ length: properties.readUInt32LE(HEAPS.count) }, (_, heap) => {
    const at = HEAPS.first + heap * HEAPS.bytes;
    return properties.readUInt32LE(at + 8) & HEAPS.deviceLocal ? Number(properties.readBigUInt64LE(at)) : 0;
  });
  return Math.max(0, ...sizes);
}

/** The cards that the loader shows under the present environment, in its order. The loader must be preloaded. */
export function listCards(): Card[] {
  const { address, load } = loadKoffi();
  const vulkan = load(LOADER);
  // One buffer holds all structures, so none is collected while another points at it.
  const memory = Buffer.alloc(4 * STRUCTURE_BYTES);
  const structure = (place: number, type: number) => {
    const bytes = memory.subarray(place * STRUCTURE_BYTES, (place + 1) * STRUCTURE_BYTES);
    bytes.writeUInt32LE(type);
    return bytes;
  };
  const application = structure(0, STRUCTURE.application);
  application.writeUInt32LE(VULKAN_1_1, AT.apiVersion);
  const request = structure(1, STRUCTURE.instance);
  request.writeBigUInt64LE(address(application), AT.application);
  const instance = new BigUint64Array(1);
  if (vulkan.func('int vkCreateInstance(void *, void *, void *)')(request, null, instance) !== 0) return [];

  const [count, devices] = [Uint32Array.of(MAX_CARDS), new BigUint64Array(MAX_CARDS)];
  const status = vulkan.func('int vkEnumeratePhysicalDevices(uint64_t, void *, void *)')(instance[0], count, devices);
  const describe = vulkan.func('void vkGetPhysicalDeviceProperties2(uint64_t, void *)');
  const describeMemory = vulkan.func('void vkGetPhysicalDeviceMemoryProperties(uint64_t, void *)');
  const cards = Array.from(devices.subarray(0, status < 0 ? 0 : count[0]), (device) => {
    const [properties, ids] = [structure(2, STRUCTURE.properties), structure(3, STRUCTURE.ids)];
    properties.writeBigUInt64LE(address(ids), AT.next);
    describe(device, properties);
    const heaps = Buffer.alloc(STRUCTURE_BYTES);
    describeMemory(device, heaps);
    return {
      name: properties.toString('utf8', AT.name, properties.indexOf(0, AT.name)),
      memoryBytes: largestOwnHeap(heaps),
      deviceUUID: [...ids.subarray(AT.deviceUUID, AT.deviceUUID + 16)],
      driverUUID: [...ids.subarray(AT.driverUUID, AT.driverUUID + 16)],
      driverVersion: properties.readUInt32LE(AT.driverVersion),
    };
  });
  vulkan.func('void vkDestroyInstance(uint64_t, void *)')(instance[0], null);
  return cards;
}

/**
 * The variables under which the loader shows this card alone. An older loader ignores them, so list again to see.
 * A loader that is told of a card ignores VK_DRIVER_FILES, so `driverFiles` repeats that list, if there is one.
 */
export async function showingOnly(
  { name: _, memoryBytes: __, ...card }: Card,
  driverFiles?: string,
): Promise<Record<string, string>> {
  const drivers = driverFiles && {
    additional_drivers: driverFiles.split(delimiter).map((path) => ({ path })),
    additional_drivers_use_exclusively: true,
  };
  const json = JSON.stringify({
    file_format_version: '1.0.0',
    settings: { device_configurations: [card], ...drivers },
  });
  const folder = join(cacheFolder(), 'cards', createHash('sha256').update(json).digest('hex'));
  const path = join(folder, 'vulkan/loader_settings.d/vk_loader_settings.json');
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, json);
  return { XDG_CONFIG_HOME: folder };
}
