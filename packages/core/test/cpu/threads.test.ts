// The CPU back end's threads and memory, and the choice of it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { differentiate, Gpu, GpuError, linear, PackedMatrix, Random, softmax, topK } from '../../src/index.ts';
import { mayHaveGpu } from '../../src/node/adapter/advice.ts';
import { grantedCores } from '../../src/node/cores.ts';
import { nodeHost } from '../../src/node/cpu.ts';
import { openGpu } from '../../src/node/index.ts';
import { CpuBackend } from '../../src/runtime/cpu/backend.ts';
import { Heap } from '../../src/runtime/cpu/heap.ts';
import { runShader } from './shaders.ts';

function watchedCpu(threads: number) {
  const host = nodeHost(threads);
  const started = vi.spyOn(host, 'startHelper');
  const gpu = new Gpu(new CpuBackend(host));
  onTestFinished(() => gpu.destroy());
  return { gpu, helpers: () => started.mock.results.map(({ value }) => value) };
}

/** About a tenth of a millisecond for each workgroup. */
const spin = (gpu: Gpu, groups: number) => {
  const body = 'var x = index; for (var i = 0u; i < 100000u; i++) { x = x * x + 1; } output[index % 64] = x;';
  return runShader(gpu, { body, workgroupSize: '1', groups }, new Uint32Array(1), 64);
};

test('any number of threads gives the same bits', async () => {
  const random = new Random(1);
  const [x, weight] = [0, 1].map(() => Float32Array.from({ length: 256 * 256 }, () => random.normal()));
  const results = new Set<string>();
  for (const threads of [1, 2, 5]) {
    const { gpu, helpers } = watchedCpu(threads);
    await spin(gpu, 1500);
    expect(helpers()).toHaveLength(threads - 1);
    const packed = new PackedMatrix(gpu, { shape: [256, 256], data: weight }, 'int8');
    for (let round = 0; round < 12; round++) {
      // The memory grows under the helpers.
      gpu.empty([2 ** 23]);
      const outputs = await gpu.scope(() => {
        const inputs = [x, weight].map((values) => gpu.upload(values, [256, 256]));
        const { value, gradients } = differentiate(inputs, () => topK(softmax(linear(inputs[0], inputs[1])), 3).values);
        return Promise.all(
          [value, ...gradients, packed.linear(inputs[0], { rounded: true })].map((each) => each.read()),
        );
      });
      results.add(outputs.map(({ buffer }) => Buffer.from(buffer).toString('base64')).join());
    }
  }
  expect(results.size).toBe(1);
});

test('small work starts no thread, and an idle pool takes no time', async () => {
  const { gpu, helpers } = watchedCpu(2);
  for (let round = 0; round < 100; round++) await gpu.scope(() => softmax(gpu.zeros([1, 8])).read());
  expect(helpers()).toEqual([]);
  await spin(gpu, 3000);
  expect(helpers()).toHaveLength(1);
  await setTimeout(300);
  const before = process.cpuUsage();
  await setTimeout(500);
  expect(process.cpuUsage(before).user).toBeLessThan(100_000);
});

test.each([1, 2])('timers run during a long job on %i threads, and can stop it', async (threads) => {
  const { gpu } = watchedCpu(threads);
  // It would take minutes.
  const job = spin(gpu, 5_000_000);
  for (let tick = 0; tick < 5; tick++) await setTimeout(10);
  gpu.destroy();
  await expect(job).rejects.toThrow('destroyed');
});

test('timers run between small reads that follow each other', async () => {
  const { gpu } = watchedCpu(1);
  const signal = AbortSignal.timeout(20);
  while (!signal.aborted) await gpu.scope(() => softmax(gpu.zeros([1, 8])).read());
  expect(signal.reason.name).toBe('TimeoutError');
});

test('running out of memory is a clear error, after which the device still works', async () => {
  const { gpu } = watchedCpu(1);
  const fill = () => gpu.scope(() => gpu.empty([5 * 2 ** 18, 2 ** 10]));
  expect(fill).toThrow(GpuError);
  expect(fill).toThrow(/out of memory: it holds 3072 MiB, needs 1024 more.*smaller batches/);
  expect(gpu.liveBytes).toBe(0);
  // Addresses from 2 GiB on are negative as 32-bit integers.
  gpu.empty([3 * 2 ** 18, 2 ** 10]);
  expect(await gpu.scope(() => softmax(gpu.zeros([9, 4])).read())).toEqual(new Float32Array(36).fill(0.25));
});

test('blocks of memory never overlap, and all of it can be used again', () => {
  const steps = fc.array(fc.record({ bytes: fc.nat(5000), free: fc.option(fc.nat(), { freq: 2 }) }), { size: 'large' });
  const heap = new Heap(false);
  const property = fc.property(steps, (actions) => {
    const held = [];
    for (const { bytes, free } of actions) {
      if (free !== null && held.length > 0) heap.give(held.splice(free % held.length, 1)[0]);
      else held.push({ ...heap.take(bytes), bytes });
    }
    held.sort((a, b) => a.address - b.address);
    expect(held.every(({ address, bytes }, at) => address + bytes <= (held[at + 1]?.address ?? Infinity))).toBe(true);
    for (const block of held) heap.give(block);
    const whole = heap.take(2 ** 24);
    expect(whole.address).toBe(2 ** 16);
    heap.give(whole);
  });
  fc.assert(property, { seed: 1 });
});

function fileTree(files: Record<string, string>): string {
  const root = mkdtempSync(join(tmpdir(), 'foreword-root-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

test.each([
  ['no limit', { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': 'max 100000\n' }, {}, 64],
  ['a container', { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': '400000 100000\n' }, {}, 4],
  ['part of a core', { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': '20000 100000\n' }, {}, 1],
  ['a group above', { 'proc/self/cgroup': '0::/a/b\n', 'sys/fs/cgroup/a/cpu.max': '300000 100000\n' }, {}, 3],
  [
    'the older control groups',
    {
      'proc/self/cgroup': '5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '600000\n',
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    },
    {},
    6,
  ],
  ['Slurm', {}, { SLURM_CPUS_PER_TASK: '8', SLURM_CPUS_ON_NODE: '32' }, 8],
])('the cores granted under %s', (_, files, environment, cores) => {
  expect(grantedCores(fileTree(files), environment, 64)).toBe(cores);
});

describe('the choice of a back end', () => {
  test.each([
    [{ backend: 'cuda' }, 'one of auto, webgpu, cpu'],
    [{ threads: 0 }, 'whole number from 1'],
    [{ backend: 'cpu', requireHardware: true }, 'the CPU was chosen'],
    [{ backend: 'cpu', adapter: 'h100' }, 'the CPU was chosen'],
  ])('%j is refused', (choice, reason) => expect(openGpu(choice)).rejects.toThrow(reason));

  test.runIf(process.platform === 'linux')('a GPU is known by its device file', () => {
    const found = ['dev/null', 'dev/dri/card0', 'dev/dri/renderD128', 'dev/nvidiactl', 'dev/dxg'].map((file) =>
      mayHaveGpu(fileTree({ [file]: '' })),
    );
    expect(found).toEqual([false, false, true, true, true]);
  });

  test.skipIf(mayHaveGpu())('with no GPU it is the CPU, Dawn is not loaded, and threads let the process end', () => {
    const script = `
      import { openGpu } from '${new URL('../../src/node/index.ts', import.meta.url)}';
      import { matmul } from '${new URL('../../src/index.ts', import.meta.url)}';
      const gpu = await openGpu({ threads: 2 });
      await matmul(gpu.zeros([1024, 1024]), gpu.zeros([1024, 1024])).read();
      const native = process.report.getReport().sharedObjects.filter((path) => /dawn|koffi|vulkan/.test(path));
      console.log(gpu.adapter.backend, native);`;
    const args = ['--import=tsx', '--conditions=foreword-source', '--input-type=module', '-e', script];
    expect(spawnSync(process.execPath, args, { encoding: 'utf8' })).toMatchObject({ stdout: 'cpu []\n', stderr: '' });
  });
});
