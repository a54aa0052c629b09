// What only the hardware kernels have, with and without subgroups: each tile and head size, fused steps, half precision,
// and the cost of a step in commands.
import { CAPABILITIES, planPacked, USUAL_TILES } from '@foreword/kernels';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { waitNudging } from '../../src/browser/wait.ts';
import { type Gpu, InferenceTransformer, matmul, PackedMatrix } from '../../src/index.ts';
import { MOST_WORK } from '../../src/runtime/backend.ts';
import { TARGETS } from '../gpu.ts';
import { dot, expectClose, randomMatrix, times, upload } from '../rowwise/harness.ts';
import { tinyModel } from './models.ts';

const underDawn = TARGETS['hardware kernels under Dawn'];
const devices = {
  full: await underDawn(),
  portable: await underDawn({ portable: true }),
  half: await underDawn({ halfPrecision: true }),
  narrow: await underDawn(),
  cpu: await TARGETS['the CPU'](),
};
// Metal promises only four lanes to a subgroup, which is less than a cluster, and may then give more.
const { capabilities } = devices.narrow;
devices.narrow.capabilities = Object.freeze({ ...capabilities, subgroupSize: Math.min(4, capabilities.subgroupSize) });
afterAll(() => {
  for (const gpu of Object.values(devices)) gpu.destroy();
});

describe.each([
  ['fewWideRows', 'int8', [13, 144, 4100]],
  ['smallPacked', 'f16', [37, 48, 70]],
  ['mediumPacked', 'f32', [50, 48, 8200]],
  ['largePacked', 'int8', [129, 16, 8200]],
])('the tile %s with %s', (name, storage, [rows, depth, outputs]) => {
  // Every format holds these weights exactly.
  const lines = times(outputs, (line) =>
    times(depth, (at) => (at === 3 ? 127 : ((line * 7 + at * 13) % 255) - 127) / 128),
  );
  const x = randomMatrix(rows, depth, 1);
  test.each([
    ['full', 2e-5],
    ['half', 1e-2],
  ])('on the %s device', async (device, tolerance) => {
    const gpu = devices[device];
    expect(planPacked(CAPABILITIES.hardware, rows, outputs)).toBe(USUAL_TILES[name]);
    const packed = new PackedMatrix(gpu, { shape: [outputs, depth], data: Float32Array.from(lines.flat()) }, storage);
    const product = await gpu.scope(() => packed.linear(upload(gpu, x)).read());
    packed.dispose();
    const twin = x.map((row) => lines.map((line) => dot(row, line)));
    expectClose(product, twin, tolerance);
  });
});

const SOURCES = [times(70, (at) => 1 + (at % 9)), [3, 4, 0]];

async function decode(gpu: Gpu, name: string, changes: object, storage: string) {
  const { settings, weights } = tinyModel(name, { encoderLayers: 1, maxPositions: 80, ...changes });
  const model = new InferenceTransformer(gpu, settings, weights, { storage, banned: [0] });
  const decoder = model.encode(SOURCES, [1]);
  const requests = [
    { sentence: 0, prefix: times(66, (at) => 1 + (at % 7)), maxTokens: 6 },
    { sentence: 1, maxTokens: 3 },
  ];
  const found = (await decoder.search(requests, { width: 2 })).flat();
  const [[weighed]] = await decoder.attention([{ sentence: 1, tokens: found[1].tokens.slice(0, -1) }]);
  for (const held of [decoder, model]) held.dispose();
  expect(gpu.liveBytes).toBe(0);
  return {
    tokens: found.map(({ tokens }) => tokens),
    numbers: [found.map((own) => own.logProbabilities), weighed.map((row) => [...row])].flat(2),
  };
}

// The CPU's kernels share no loop with these, and are held to the oracle elsewhere.
test.each([
  ['marian', 'full', { heads: 2, headSize: 40 }, 'int8', 1e-3],
  ['marian', 'narrow', {}, 'f32', 1e-4],
  ['t5', 'portable', { heads: 1, headSize: 256, scaleAttention: true }, 'f16', 1e-4],
  ['pre-norm', 'half', { heads: 2, headSize: 64, positions: 'learned' }, 'f32', 2e-2],
])('%s on the %s device decodes as on the CPU: %o', async (name, device, changes, storage, tolerance) => {
  const expected = await decode(devices.cpu, name, changes, storage);
  const actual = await decode(devices[device], name, changes, storage);
  expect(actual.tokens).toEqual(expected.tokens);
  expectClose(actual.numbers, expected.numbers, tolerance);
});

test('a step takes six dispatches a layer and nine more, no upload, and a quarter of a read', async () => {
  const gpu = devices.full;
  const { settings, weights } = tinyModel('marian');
  const model = new InferenceTransformer(gpu, settings, weights, { banned: [0] });
  async function commands(maxTokens: number): Promise<number[]> {
    const decoder = model.encode([[3, 4, 0]]);
    const spies = ['dispatch', 'write', 'read'].map((name) => vi.spyOn(gpu.backend, name));
    await decoder.search([{ sentence: 0, maxTokens }]);
    const counts = spies.map(({ mock }) => mock.calls.length);
    vi.restoreAllMocks();
    decoder.dispose();
    return counts;
  }
  const [short, long] = [await commands(4), await commands(24)];
  expect(long.map((count, at) => (count - short[at]) / 20)).toEqual([6 * settings.decoderLayers + 9, 0, 0.25]);
  model.dispose();
});

test("batches grow with a card's memory, up to what a binding holds", () => {
  const { settings, weights } = tinyModel('marian');
  const sizes = [undefined, 2 ** 26, 2 ** 27, 2 ** 40].map((memoryBytes) => {
    vi.spyOn(devices.full, 'memoryBytes', 'get').mockReturnValue(memoryBytes);
    const model = new InferenceTransformer(devices.full, settings, weights);
    model.dispose();
    return model.batchTokens;
  });
  vi.restoreAllMocks();
  const { decoderLayers, heads, headSize, feedForward } = settings;
  const inner = heads * headSize;
  const inSixteenth = (bytes: number) => Math.floor(bytes / 16 / (8 * decoderLayers * inner + 4 * feedForward));
  const inBinding = Math.floor(devices.full.maxBindingBytes / (12 * inner));
  expect(sizes).toEqual([2048, inSixteenth(2 ** 26), inSixteenth(2 ** 27), inBinding]);
});

test('a product too long for a watchdog is cut into submissions', async () => {
  const gpu = devices.portable;
  const { backend } = gpu;
  // The work is recorded, but never run.
  const submit = vi.spyOn(backend.device.queue, 'submit').mockImplementation(() => {});
  const dispatch = vi.spyOn(backend, 'dispatch');
  const size = 4096;
  gpu.scope(() => matmul(gpu.empty([size, size]), gpu.empty([size, size])));
  const works = dispatch.mock.calls.map((call) => call[4]);
  expect(works).toEqual(times(size ** 3 / MOST_WORK, () => MOST_WORK));
  await gpu.finish();
  expect(submit).toHaveBeenCalledTimes(works.length);
  vi.restoreAllMocks();
});

test('a wait in Firefox submits until it is over', async () => {
  vi.useFakeTimers();
  let settle: (value: number) => void;
  const queue = { submit: vi.fn(() => settle(7)) };
  const waited = waitNudging(new Promise((resolve) => (settle = resolve)), queue);
  vi.advanceTimersToNextTimer();
  expect(await waited).toBe(7);
  expect([queue.submit.mock.calls, vi.getTimerCount()]).toEqual([[[[]]], 0]);
  vi.useRealTimers();
});
