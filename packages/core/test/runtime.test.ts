// The runtime by itself, with kernels written here: memory, pieces, the order of work, and faults.
import type { Kernel } from '@foreword/kernels';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { GpuError, type GpuOptions, Packing, type Tensor, withBackward } from '../src/index.ts';
import { differentiate } from '../src/runtime/gradients.ts';
import { rowRanges } from '../src/runtime/tensor.ts';
import { BufferPool } from '../src/runtime/webgpu/buffer-pool.ts';
import { TARGETS } from './gpu.ts';

const BACKENDS = { WebGPU: TARGETS['hardware kernels under Dawn'], CPU: TARGETS['the CPU'] };

async function deviceOn(backend: string, options: GpuOptions = {}) {
  const gpu = await BACKENDS[backend](options);
  onTestFinished(() => gpu.destroy());
  return gpu;
}

const affineKernel: Kernel<'x' | 'y', 'size' | 'scale' | 'shift'> = {
  name: 'affine',
  buffers: { x: 'read f32', y: 'write f32' },
  uniforms: { size: 'u32', scale: 'f32', shift: 'i32' },
  code: `@compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
      let index = flatGroup(group, groups);
      if (index < params.size) { y[index] = x[index] * params.scale + f32(params.shift); }
    }`,
};

function affine(x: Tensor, scale: number, shift = 0, y = x.gpu.empty(x.shape)): Tensor {
  for (const { start, count } of rowRanges(x, y)) {
    const size = count * x.columns;
    x.gpu.run(affineKernel, { x: x.from(start), y: y.from(start) }, { size, scale, shift }, size);
  }
  return withBackward(y, [x], (gradient) => [affine(gradient, scale)]);
}

const ramp = (size: number) => Float32Array.from({ length: size }, (_, index) => index);
const values = async (tensor: Tensor) => [...(await tensor.read())];

describe.each(Object.keys(BACKENDS))('%s', (backend) => {
  const ownGpu = (options = {}) => deviceOn(backend, options);

  describe('memory', () => {
    test('a scope frees what it made, also on a throw, except what is kept', async () => {
      const gpu = await ownGpu();
      const { kept, freed } = gpu.scope(() =>
        gpu.scope(() => ({ kept: gpu.upload(ramp(3)).keep(), freed: gpu.zeros([500]) })),
      );
      expect(() => gpu.scope(() => gpu.empty([9]) && gpu.empty([-1]))).toThrow('Bad shape');
      expect(await values(kept)).toEqual([0, 1, 2]);
      await expect(freed.read()).rejects.toThrow('used after it was freed');
      kept.dispose();
      kept.dispose();
      expect(gpu.liveBytes).toBe(0);
    });

    test('zeros clears a reused buffer', async () => {
      const shared = await ownGpu();
      shared.upload(ramp(40)).dispose();
      expect(await shared.scope(() => shared.zeros([40]).read())).toEqual(new Float32Array(40));
    });

    test('a derived layout is made once, remade after a write, and freed with its source', async () => {
      const gpu = await ownGpu();
      const source = gpu.upload(ramp(2));
      const doubled = () => gpu.scope(() => source.derived('doubled', () => affine(source, 2)));
      expect(doubled()).toBe(doubled());
      source.write(Float32Array.of(5, 6));
      expect(await values(doubled())).toEqual([10, 12]);
      source.dispose();
      expect(gpu.liveBytes).toBe(0);
    });
  });

  describe('pieces', () => {
    test('any shape survives upload, a kernel and a read', async () => {
      const gpu = await ownGpu({ maxBindingBytes: 2048 });
      const property = fc.asyncProperty(fc.nat(1200), fc.nat(8), async (rows, columns) => {
        const data = ramp(rows * columns + 3).subarray(3);
        const result = await gpu.scope(() => affine(gpu.upload(data, [rows, columns]), 2, -1).read());
        expect(result).toEqual(data.map((value) => 2 * value - 1));
      });
      await fc.assert(property, {
        seed: 1,
        numRuns: 40,
        examples: [
          [0, 3],
          [3, 0],
          [64, 8],
          [65, 8],
        ],
      });
      expect(gpu.liveBytes).toBe(0);
    });

    test('what cannot be split or bound is refused', async () => {
      const gpu = await ownGpu({ maxBindingBytes: 2048 });
      expect(() => gpu.empty([100, 9])).toThrow('rows too long');
      const [x, y] = [gpu.empty([1000]), gpu.empty([1000])];
      expect(() => gpu.run(affineKernel, { x, y }, { size: 1, scale: 1, shift: 0 }, 1)).toThrow('too large for one');
    });

    test('a dispatch may have more workgroups than one dimension holds', async () => {
      const shared = await ownGpu();
      const result = await shared.scope(() => affine(shared.upload(ramp(70_001)), 1, 1).read());
      expect(result.every((value, index) => value === index + 1)).toBe(true);
    });
  });

  describe('order', () => {
    test('writes, kernels, reuse and overlapping reads take effect in the order of the calls', async () => {
      const shared = await ownGpu();
      const action = fc.record({
        kind: fc.constantFrom('write', 'upload', 'zeros', 'run', 'run', 'runMany', 'read'),
        slot: fc.nat(2),
        value: fc.nat(99),
      });
      const property = fc.asyncProperty(fc.array(action, { minLength: 20, maxLength: 60 }), async (actions) => {
        const expected = [0, 0, 0];
        const reads: [Promise<number[]>, number][] = [];
        shared.scope(() => {
          const slots = expected.map(() => shared.zeros([1]));
          for (const { kind, slot, value } of actions) {
            const from = (slot + 1) % 3;
            if (kind === 'read') reads.push([values(slots[slot]), expected[slot]]);
            else if (kind === 'run' || kind === 'runMany') {
              // Enough dispatches to fill a submission, each with other uniforms.
              for (let left = kind === 'run' ? 0 : value; left >= 0; left--)
                affine(slots[from], 1, left + 1, slots[slot]);
              expected[slot] = expected[from] + 1;
            } else {
              expected[slot] = kind === 'zeros' ? 0 : value;
              if (kind === 'write') slots[slot].write(Float32Array.of(value));
              else {
                slots[slot].dispose();
                slots[slot] = kind === 'zeros' ? shared.zeros([1]) : shared.upload(Float32Array.of(value));
              }
            }
          }
          for (const [slot, tensor] of slots.entries()) reads.push([values(tensor), expected[slot]]);
        });
        for (const [read, value] of reads) expect(await read).toEqual([value]);
      });
      await fc.assert(property, { seed: 2, numRuns: 40 });
    });
  });

  describe('differentiate', () => {
    test('adds the gradients of a value used twice, and gives zeros for one not used', async () => {
      const shared = await ownGpu();
      const gradients = await shared.scope(() => {
        const [used, unused] = [shared.upload(ramp(2)), shared.upload(ramp(3))];
        const forward = () => {
          const inputs = [affine(affine(used, 2), 3), affine(used, 10)];
          return withBackward(shared.zeros([2]), inputs, (gradient) => [gradient, gradient]);
        };
        return Promise.all(differentiate([used, unused], forward).gradients.map(values));
      });
      expect(gradients).toEqual([
        [16, 16],
        [0, 0, 0],
      ]);
    });

    test('refuses nesting, and stops recording after a throw', async () => {
      const shared = await ownGpu();
      shared.scope(() => {
        const x = shared.zeros([1]);
        expect(() => differentiate([x], () => differentiate([x], () => x).value)).toThrow('cannot be nested');
      });
      expect(shared.tape).toBeUndefined();
    });
  });

  describe('faults are thrown, never read as zeros', () => {
    test('a shader that does not compile fails every read from then on', async () => {
      const gpu = await ownGpu();
      const [x, y] = [gpu.upload(ramp(4)), gpu.empty([4])];
      const broken = { ...affineKernel, code: affineKernel.code.replace('params.scale', 'noSuchName') };
      gpu.run(broken, { x, y }, { size: 4, scale: 1, shift: 0 }, 4);
      const overlapping = [y.read(), y.read(), gpu.finish()];
      await Promise.all(overlapping.map((read) => expect(read).rejects.toThrow(/refused a command.*noSuchName/s)));
      await expect(x.read()).rejects.toThrow(GpuError);
    });

    test('one buffer bound for reading and writing', async () => {
      const x = (await ownGpu()).upload(ramp(4));
      await expect(affine(x, 2, 0, x).read()).rejects.toThrow('refused a command');
    });

    test.each(['read', 'finish'])('a lost device fails %s', async (wait) => {
      const gpu = await ownGpu();
      const x = affine(gpu.upload(ramp(4)), 2);
      gpu.destroy();
      await expect(wait === 'read' ? x.read() : gpu.finish()).rejects.toThrow('device was lost');
    });
  });
});

describe('WebGPU alone', () => {
  test('a steady workload makes no new buffers', async () => {
    const gpu = await deviceOn('WebGPU');
    const round = (size: number) => gpu.scope(() => affine(affine(gpu.upload(ramp(size)), 2), 3).read());
    await round(1000);
    const createBuffer = vi.spyOn(gpu.backend.device, 'createBuffer');
    for (let size = 990; size < 1010; size++) expect((await round(size)).at(-1)).toBe(6 * (size - 1));
    expect(createBuffer).not.toHaveBeenCalled();
  });

  test('idle buffers of ever-changing sizes do not pile up', async () => {
    const gpu = await deviceOn('WebGPU');
    const megabytes = [16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 112];
    for (const size of megabytes) gpu.empty([size * 2 ** 18]).dispose();
    expect(await values(gpu.zeros([1]))).toEqual([0]);
    expect(gpu.backend.pool.idleBytes).toBeLessThanOrEqual(256 * 2 ** 20);
  });

  test('idle buffers do not fill a card whose memory is known', () => {
    const GIB = 2 ** 30;
    const idleAfter = (memoryBytes?: number) => {
      const pool = new BufferPool({ createBuffer: () => ({ destroy() {} }) }, GIB, memoryBytes);
      const take = (count: number, bytes: number) => Array.from({ length: count }, () => pool.take(bytes));
      for (const pooled of take(8, GIB / 2)) pool.give(pooled);
      take(5, GIB);
      pool.trim();
      return pool.idleBytes / GIB;
    };
    expect([undefined, 80 * GIB, 8 * GIB].map(idleAfter)).toEqual([4, 4, 1]);
  });

  test('many dispatches share a submission', async () => {
    const gpu = await deviceOn('WebGPU');
    const submit = vi.spyOn(gpu.backend.device.queue, 'submit');
    let x = gpu.upload(ramp(1));
    for (let count = 0; count < 200; count++) x = affine(x, 1, 1);
    expect(await values(x)).toEqual([200]);
    expect(submit.mock.calls.length).toBeLessThan(10);
  });

  test('lack of memory is named, not the validation errors that follow from it', async () => {
    const gpu = await deviceOn('WebGPU');
    // Exhausting real memory would endanger the machine, so the device's answer for that scope is replaced.
    const pop = gpu.backend.device.popErrorScope.bind(gpu.backend.device);
    const push = gpu.backend.device.pushErrorScope.bind(gpu.backend.device);
    const filters: string[] = [];
    vi.spyOn(gpu.backend.device, 'pushErrorScope').mockImplementation(
      (filter) => void filters.push(filter) ?? push(filter),
    );
    await gpu.finish();
    vi.spyOn(gpu.backend.device, 'popErrorScope').mockImplementation(async () => {
      const filter = filters.pop();
      const error = await pop();
      return filter === 'out-of-memory' ? ({ message: 'allocation failed' } as GPUError) : error;
    });
    const x = gpu.upload(ramp(4));
    await expect(affine(x, 2, 0, x).read()).rejects.toThrow(/out of memory.*allocation failed/);
  });
});

describe('Packing', () => {
  test('is time-major, longest first', () => {
    const packing = new Packing([1, 3, 2]);
    expect([...packing.pack(new Uint32Array(6), (sequence, step) => 10 * sequence + step)]).toEqual([
      10, 20, 0, 11, 21, 12,
    ]);
    expect([...packing.lastRows()]).toEqual([2, 5, 4]);
    expect(() => new Packing([2, 0])).toThrow('cannot be empty');
  });

  test('gives every token a row of its own within its step', () => {
    const property = fc.property(fc.array(fc.integer({ min: 1, max: 12 })), (lengths) => {
      const packing = new Packing(lengths);
      const tokens = lengths.flatMap((length, sequence) => Array.from({ length }, (_, step) => ({ sequence, step })));
      tokens.sort((a, b) => a.step - b.step || lengths[b.sequence] - lengths[a.sequence]);
      expect(tokens.map(({ sequence, step }) => packing.row(sequence, step))).toEqual([...ramp(packing.rows)]);
      expect([...packing.counts]).toEqual(
        [...ramp(packing.steps)].map((step) => lengths.filter((n) => n > step).length),
      );
    });
    fc.assert(property, { seed: 3 });
  });
});
