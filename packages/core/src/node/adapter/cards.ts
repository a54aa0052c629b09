// Tells identical cards apart. Dawn takes the first adapter of a name, so the Vulkan loader is made to hide the others.
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { USABLE_SHARE } from '../../runtime/backend.ts';
import { replaceFile } from '../replace-file.ts';
import { LOADER } from './drivers.ts';
import { loadKoffi } from './native.ts';
import { cacheFolder } from './places.ts';

/** The UUIDs and the version are named as in the loader's settings file. */
export interface Card {
  name: string;
  /** What is available of its largest heap. It is 0 for an integrated GPU, whose heap is the machine's own memory. */
  memoryBytes: number;
  deviceUUID: number[];
  driverUUID: number[];
  driverVersion: number;
}

const MAX_CARDS = 64;
const VULKAN_1_1 = (1 << 22) | (1 << 12);
const STRUCTURE = {
  application: 0,
  instance: 1,
  properties: 1_000_059_001,
  ids: 1_000_071_004,
  heaps: 1_000_059_006,
  budgets: 1_000_237_000,
};
/** Offsets of fields in those structures, with 64-bit pointers. */
const AT = {
  next: 8,
  apiVersion: 44,
  application: 24,
  driverVersion: 20,
  deviceType: 32,
  name: 36,
  deviceUUID: 16,
  driverUUID: 32,
  heapBudgets: 16,
};
const STRUCTURE_BYTES = 1024;
/** In `VkPhysicalDeviceMemoryProperties2`. A heap is a size of 8 bytes, then its flags. */
const HEAPS = { count: 276, first: 280, bytes: 16, deviceLocal: 1 };
const INTEGRATED = 1;

/**
 * A heap's size, halved until its usable share fits the `budget` that other programs leave, if the driver gives one.
 * Halving keeps batches, and so the last bits of results, the same while the budget wavers.
 */
export function availableBytes(size: number, budget: number): number {
  return budget > 0 ? size / 2 ** Math.max(0, Math.ceil(Math.log2((USABLE_SHARE * size) / budget))) : size;
}

function largestOwnHeap(properties: Buffer, budgets: Buffer): number {
  const heaps = Array.from({ length: properties.readUInt32LE(HEAPS.count) }, (_, heap) => {
    const at = HEAPS.first + heap * HEAPS.bytes;
    const size = properties.readUInt32LE(at + 8) & HEAPS.deviceLocal ? Number(properties.readBigUInt64LE(at)) : 0;
    return { size, budget: Number(budgets.readBigUInt64LE(AT.heapBudgets + 8 * heap)) };
  });
  const { size = 0, budget = 0 } = heaps.sort((a, b) => b.size - a.size)[0] ?? {};
  return availableBytes(size, budget);
}

/** The cards that the loader shows under the present environment, in its order. The loader must be preloaded. */
export function listCards(): Card[] {
  const { address, load } = loadKoffi();
  const vulkan = load(LOADER);
  // One buffer holds all structures, so none is collected while another points at it.
  const memory = Buffer.alloc(6 * STRUCTURE_BYTES);
  const structure = (place: number, type: number) => {
    const bytes = memory.subarray(place * STRUCTURE_BYTES, (place + 1) * STRUCTURE_BYTES);
    bytes.fill(0).writeUInt32LE(type);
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
  const describeMemory = vulkan.func('void vkGetPhysicalDeviceMemoryProperties2(uint64_t, void *)');
  const cards = Array.from(devices.subarray(0, status < 0 ? 0 : count[0]), (device) => {
    const [properties, ids] = [structure(2, STRUCTURE.properties), structure(3, STRUCTURE.ids)];
    properties.writeBigUInt64LE(address(ids), AT.next);
    describe(device, properties);
    // A driver without VK_EXT_memory_budget skips that structure, and leaves zeros.
    const [heaps, budgets] = [structure(4, STRUCTURE.heaps), structure(5, STRUCTURE.budgets)];
    heaps.writeBigUInt64LE(address(budgets), AT.next);
    describeMemory(device, heaps);
    return {
      name: properties.toString('utf8', AT.name, properties.indexOf(0, AT.name)),
      memoryBytes: properties.readUInt32LE(AT.deviceType) === INTEGRATED ? 0 : largestOwnHeap(heaps, budgets),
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
  { name: _, ...card }: Omit<Card, 'memoryBytes'>,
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
