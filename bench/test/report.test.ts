// What is counted, and how it is printed.
import { expect, test } from 'vitest';
import { testGpu } from '../../packages/core/test/gpu.ts';
import { jsonLine, summarise, table } from '../src/report.ts';
import { trainWorkload, WORKLOADS } from '../src/workloads.ts';

const title = { workload: 'matmul', adapter: 'test' };
const outcome = {
  ms: 3,
  peers: { 'slow-webgpu': 30, 'fast-webgpu': 12, 'pytorch-cpu': 1 },
  skipped: { 'pytorch-cuda': 'no device' },
  disagreed: {},
};

test('the speed-up is over the fastest WebGPU peer, and PyTorch stands beside it', () => {
  const result = summarise(title, 1e8, outcome);
  expect(JSON.parse(jsonLine(result))).toEqual({ ...title, ...outcome, gflops: 33.33, speedup: 4 });
  expect(table(result)).toMatch(/pytorch-cpu +1\.00 ms +100\.0 GFLOP\/s\n +pytorch-cuda +could not run: no device/);
});

test("training is set against a peer's matmul rate, and no speed-up is claimed without a WebGPU peer", () => {
  const training = { ...outcome, peers: { 'pytorch-cpu': 1 } };
  expect(summarise(title, 6e7, training, { name: 'fast-webgpu', gflops: 8 }).speedup).toBe(2.5);
  expect(summarise(title, 6e7, training).speedup).toBeUndefined();
});

test('inference counts 2 FLOP for each use of a weight', () => {
  expect(WORKLOADS.matmul().flop).toBe(268_435_456);
  expect(WORKLOADS['bigru-1']().flop).toBe(2 * 30 * 2 * 768 * (64 + 256 + 512 + 256));
});

test.each([
  { encoder: 'bigru', perToken: 24 * (3 + 4) + 8 * 5 + 5 * 2, perSentence: 8 * 7 },
  { encoder: 'gru', perToken: 12 * (3 + 4) + 4 * 5 + 5 * 2 + 4 * 7, perSentence: 0 },
] as const)('$encoder training counts no padding, biases or embeddings', async ({ encoder, perToken, perSentence }) => {
  const sizes = { embeddingSize: 3, hiddenSize: 4, layers: 1, attentionSize: 5, views: 2, tokens: 50, classes: 7 };
  const { problem, flop } = await trainWorkload(await testGpu(), { ...sizes, encoder, residual: false }, 200, [20]);
  const lengths = (problem as any).batches[0].map(({ ids }: any) => ids.length) as number[];
  const tokens = lengths.reduce((sum, length) => sum + length);
  expect(tokens).toBeLessThan(200);
  expect(flop).toBe(6 * (perToken * tokens + perSentence * lengths.length));
});
