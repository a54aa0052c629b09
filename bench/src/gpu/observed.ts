// Opens WebGPU with its calls counted, and if asked with each dispatch timed by the device's own clock.
import { Gpu } from '@foreword/core';
import { findCardMemory, findWebGpu, waitQuietly } from '@foreword/core/node/internal';

/** `uploads` are writes to tensors. Each submit also writes its dispatches' uniforms, which are not counted. */
export type Counts = Record<'dispatches' | 'submits' | 'uploads' | 'reads', number>;
/** By the kernel's name. */
export type Profile = Map<string, { dispatches: number; ms: number }>;

export interface Observed {
  gpu: Gpu;
  /** Since the device was opened. */
  counts: Counts;
  /** Runs `work`, with each dispatch in a pass of its own. */
  profile(work: () => Promise<unknown>): Promise<Profile>;
}

/** More than the back end puts in one submit, at two for each dispatch. */
const QUERIES = 512;

/** Replaces a method with one that is also given the original. */
function wrap<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  make: (original: Owner[Name]) => unknown,
): void {
  Object.defineProperty(owner, name, { value: make((owner[name] as () => unknown).bind(owner) as Owner[Name]) });
}

function countCalls(device: GPUDevice, counts: Counts): void {
  const { queue } = device;
  Object.defineProperty(device, 'queue', { value: queue });
  wrap(queue, 'submit', (submit) => (commands: GPUCommandBuffer[]) => {
    counts.submits++;
    return submit(commands);
  });
  wrap(queue, 'writeBuffer', (write) => (...args: Parameters<typeof write>) => {
    if (args[0].usage & GPUBufferUsage.STORAGE) counts.uploads++;
    return write(...args);
  });
}

/** A pass that begins and ends a real one, between two timestamps, for each dispatch. */
function timingPass(begin: GPUCommandEncoder['beginComputePass'], querySet: GPUQuerySet, names: string[]) {
  let pass: GPUComputePassEncoder;
  return {
    setPipeline(pipeline: GPUComputePipeline) {
      const first = 2 * (names.push(pipeline.label) - 1);
      pass = begin({ timestampWrites: { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 } });
      pass.setPipeline(pipeline);
    },
    setBindGroup: (index: number, group: GPUBindGroup, offsets: number[]) => pass.setBindGroup(index, group, offsets),
    dispatchWorkgroups(x: number, y: number, z: number) {
      pass.dispatchWorkgroups(x, y, z);
      pass.end();
    },
    end() {},
  };
}

function timeDispatches(device: GPUDevice): Observed['profile'] {
  let timed: { names: string[]; stamps: GPUBuffer }[] | undefined;
  let shared: { querySet: GPUQuerySet; resolved: GPUBuffer } | undefined;
  wrap(device, 'createCommandEncoder', (create) => () => {
    const [encoder, log, names] = [create(), timed, [] as string[]];
    if (!log) return encoder;
    shared ??= {
      querySet: device.createQuerySet({ type: 'timestamp', count: QUERIES }),
      resolved: device.createBuffer({
        size: 8 * QUERIES,
        usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
      }),
    };
    const { querySet, resolved } = shared;
    wrap(encoder, 'beginComputePass', (begin) => () => timingPass(begin, querySet, names));
    wrap(encoder, 'finish', (finish) => () => {
      if (names.length === 0) return finish();
      const size = 16 * names.length;
      const stamps = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      encoder.resolveQuerySet(querySet, 0, 2 * names.length, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, stamps, 0, size);
      log.push({ names, stamps });
      return finish();
    });
    return encoder;
  });
  return async (work) => {
    if (!device.features.has('timestamp-query')) throw new Error('This adapter has no timestamps.');
    const log: NonNullable<typeof timed> = [];
    timed = log;
    await work().finally(() => {
      timed = undefined;
    });
    const profile: Profile = new Map();
    await Promise.all(log.map(({ stamps }) => stamps.mapAsync(GPUMapMode.READ)));
    for (const { names, stamps } of log) {
      const nanoseconds = new BigInt64Array(stamps.getMappedRange());
      for (const [at, name] of names.entries()) {
        const { dispatches = 0, ms = 0 } = profile.get(name) ?? {};
        const taken = Number(nanoseconds[2 * at + 1]! - nanoseconds[2 * at]!) / 1e6;
        profile.set(name, { dispatches: dispatches + 1, ms: ms + taken });
      }
      stamps.destroy();
    }
    return profile;
  };
}

export async function openObserved(): Promise<Observed> {
  const entry = await findWebGpu();
  const counts = { dispatches: 0, submits: 0, uploads: 0, reads: 0 };
  let timeWork: Observed['profile'];
  async function requestAdapter(options: GPURequestAdapterOptions) {
    const adapter = (await entry.requestAdapter(options))!;
    wrap(adapter, 'requestDevice', (request) => async ({ requiredFeatures = [], ...others }: GPUDeviceDescriptor) => {
      const timestamps = adapter.features.has('timestamp-query') ? (['timestamp-query'] as const) : [];
      const device = await request({ ...others, requiredFeatures: [...requiredFeatures, ...timestamps] });
      countCalls(device, counts);
      timeWork = timeDispatches(device);
      return device;
    });
    return adapter;
  }
  const observing = { wgslLanguageFeatures: entry.wgslLanguageFeatures, requestAdapter } as GPU;
  const gpu = await Gpu.open(observing, { wait: waitQuietly, memoryBytes: await findCardMemory() });
  for (const [call, count] of [
    ['dispatch', 'dispatches'],
    ['read', 'reads'],
  ] as const) {
    wrap(gpu.backend, call, (original) => (...args: unknown[]) => {
      counts[count]++;
      return (original as (...args: unknown[]) => unknown)(...args);
    });
  }
  // Work that was recorded earlier must not share a submit with what is timed.
  const profile = async (work: () => Promise<unknown>) => {
    await gpu.finish();
    return timeWork(() => work().then(() => gpu.finish()));
  };
  return { gpu, counts, profile };
}
