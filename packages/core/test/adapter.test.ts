import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { noAdapterMessage, unusedGpuAdvice } from '../src/node/adapter/advice.ts';
import { availableBytes } from '../src/node/adapter/cards.ts';
import { driverCandidates, mountedNvidiaDrivers } from '../src/node/adapter/drivers.ts';
import { installAdapter } from '../src/node/adapter/install.ts';
import { installInto } from '../src/node/adapter/packages.ts';
import * as search from '../src/node/adapter/search.ts';

let root: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'foreword-adapter-'));
  return () => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    rmSync(root, { recursive: true });
  };
});

function put(path: string, text = '') {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text, { mode: 0o755 });
  return join(root, path);
}

test('the first hardware driver is chosen, or else the first that works', async () => {
  const kinds = fc.array(fc.constantFrom('hardware', 'software', 'known software', 'broken'), { maxLength: 6 });
  const property = fc.asyncProperty(kinds, async (drawn) => {
    const drivers: any = drawn.map((kind, index) => ({ source: index, software: kind === 'known software' }));
    const { best } = await search.tryDrivers(drivers, async ({ source }: any): Promise<any> => {
      const adapter = drawn[source] === 'broken' ? undefined : { software: drawn[source] !== 'hardware' };
      return { source, adapter };
    });
    const hardware = drawn.indexOf('hardware');
    expect(best?.source ?? -1).toBe(hardware >= 0 ? hardware : drawn.findIndex((kind) => kind !== 'broken'));
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ['nvidia-a100-sxm4-40gb, NVIDIA: 550.54', 40],
  ['nvidia-a10, NVIDIA: 550.54', 12],
  ['intel-r-uhd-graphics', undefined],
  ['another', undefined],
])('the memory of the adapter %s is %s', (name, expected) => {
  const cards = [
    { name: 'NVIDIA A10', memoryBytes: 24 },
    { name: 'NVIDIA A10', memoryBytes: 12 },
    { name: 'NVIDIA A100-SXM4-40GB', memoryBytes: 40 },
    { name: 'Intel(R) UHD Graphics', memoryBytes: 0 },
  ];
  expect(search.memoryOf(name, cards)).toBe(expected);
});

test('a card that other programs are using counts for less', () => {
  expect([0, 79, 60, 59, 30, 9].map((budget) => availableBytes(80, budget))).toEqual([80, 80, 80, 40, 40, 10]);
});

test.runIf(process.platform === 'linux')("a software adapter's memory is found as a card's is", async ({ skip }) => {
  const { name, software, memoryBytes } = (await search.searchAdapters()).best.adapter;
  skip(!software);
  expect(memoryBytes, name).toBeGreaterThan(0);
});

test('an install that fails leaves what was there, and no litter', async () => {
  const old = put('driver/file', 'old');
  const unpack = (fails: boolean) => async (target: string) => {
    mkdirSync(target);
    writeFileSync(join(target, 'file'), 'new');
    if (fails) throw new Error('offline');
  };
  await expect(installInto(dirname(old), unpack(true))).rejects.toThrow('offline');
  expect([readFileSync(old, 'utf8'), readdirSync(root)]).toEqual(['old', ['driver']]);
  await installInto(dirname(old), unpack(false));
  expect([readFileSync(old, 'utf8'), readdirSync(root)]).toEqual(['new', ['driver']]);
});

describe.runIf(process.platform === 'linux')('in a process of its own', () => {
  function openInChild(environment = {}) {
    const script = `
      import { openGpu } from '${new URL('../src/node/adapter/open.ts', import.meta.url)}';
      // Only lavapipe's vector width has to stay set.
      const environment = () => JSON.stringify({ ...process.env, LP_NATIVE_VECTOR_WIDTH: undefined });
      const before = environment();
      try {
        for (const gpu of [await openGpu({ backend: 'webgpu' }), await openGpu({ backend: 'webgpu' })]) gpu.destroy();
        console.log(before === environment() ? 'opened' : 'changed the environment');
      } catch (error) {
        console.log(error.name, error.message);
      }
      console.error('stderr still works');`;
    const args = ['--import=tsx', '--conditions=foreword-source', '--input-type=module', '-e', script];
    return spawnSync(process.execPath, args, { env: { ...process.env, ...environment }, encoding: 'utf8' });
  }

  test('a device opens in silence, and the process then ends', () => {
    expect(openInChild()).toMatchObject({ status: 0, stdout: 'opened\n', stderr: 'stderr still works\n' });
  });

  test("the user's choice of driver is never replaced, even if it is broken", () => {
    const { stdout, stderr } = openInChild({ VK_DRIVER_FILES: put('broken.json', '{') });
    expect(stdout).toMatch(/^GpuError .*VK_DRIVER_FILES names no driver that works/);
    expect(stderr).toBe('stderr still works\n');
  });
});

describe.runIf(process.platform === 'linux')('on a made-up machine', () => {
  beforeEach(() => {
    vi.stubEnv('FOREWORD_CACHE', join(root, 'cache'));
    vi.stubEnv('PATH', join(root, 'bin'));
    for (const name of ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES', 'MAMBA_EXE', 'CONDA_EXE']) vi.stubEnv(name, undefined);
  });

  test("a container's NVIDIA driver is found, with its EGL vendor file", () => {
    expect(mountedNvidiaDrivers(root)).toEqual([]);
    const environment = {
      VK_DRIVER_FILES: put('share/vulkan/icd.d/nvidia_icd.json'),
      __EGL_VENDOR_LIBRARY_FILENAMES: put('share/glvnd/egl_vendor.d/10_nvidia.json'),
    };
    expect(mountedNvidiaDrivers(root)).toMatchObject([{ environment }]);
  });

  test('lavapipe is tried before SwiftShader', () => {
    const swiftShader = put('cache/swiftshader/usr/lib/chromium/vk_swiftshader_icd.json');
    const lavapipe = put('cache/lavapipe/lavapipe_icd.json');
    const software = driverCandidates().filter((driver) => driver.software);
    expect(software.slice(0, 2).map(({ source }) => source)).toEqual([lavapipe, swiftShader]);
  });

  test('a GPU without a driver gets advice for its make, once its device file is there', () => {
    put('sys/class/drm/renderD128/device/vendor', '0x1002\n');
    expect(unusedGpuAdvice(root)).toBeUndefined();
    put('dev/dri/renderD128');
    expect(unusedGpuAdvice(root)).toMatch(/AMD.*mesa-vulkan-drivers/);
    put('dev/nvidiactl');
    expect(unusedGpuAdvice(root)).toMatch(/NVIDIA_DRIVER_CAPABILITIES/);
  });

  test('with no adapter, the message says what is missing and what to install', () => {
    expect(noAdapterMessage({ loaderMissing: true, attempts: [] })).toMatch(/libvulkan.so.1.*doctor --fix.*Chromium/);
    expect(noAdapterMessage({ loaderMissing: false, attempts: [] })).toMatch(/No Vulkan driver.*doctor --fix/);
  });

  test.each([
    ['NVIDIA H100', []],
    ['llvmpipe', []],
    ['SwiftShader', [/lavapipe/, /failed.*offline/s]],
    [undefined, [/lavapipe/, /failed.*offline/s, /SwiftShader/, /failed.*offline/s]],
  ])('with the adapter %s, only routes that would help are taken, and failures are passed', async (name, said) => {
    for (const program of ['micromamba', 'apt-get']) put(`bin/${program}`, '#!/bin/sh\necho offline >&2\nexit 1\n');
    const found: any = { loaderMissing: false, attempts: [], best: name && { adapter: { name } } };
    vi.spyOn(search, 'searchAdapters').mockResolvedValue(found);
    const messages: string[] = [];
    await installAdapter((message) => messages.push(message));
    expect(messages).toEqual(said.map((pattern) => expect.stringMatching(pattern)));
  });
});
