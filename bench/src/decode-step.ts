// What one more token costs a beam search at OPUS-MT's size: the difference between a long search and a short one.
import { type DeviceChoice, type Gpu, InferenceTransformer, Random } from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import { tableLines } from '@foreword/text/table';
import { time } from './features/client.ts';
import { type Counts, openObserved } from './gpu/observed.ts';
import { median } from './race.ts';
import { OPUS_MT, randomWeights } from './translation.ts';

export const DECODE_STEP = 'decode-step';
const TOKENS = { source: 24, short: 4, long: 20 };

/** Gives a search of that many tokens, by a beam of 4, for each of `sentences` that have just been encoded. */
export function prepareSearch(gpu: Gpu, sentences = 1): (maxTokens: number) => Promise<void> {
  const model = new InferenceTransformer(gpu, OPUS_MT, randomWeights(OPUS_MT), { storage: 'int8' });
  const random = new Random(7);
  const token = () => 1 + random.integer(OPUS_MT.sourceVocabulary - 2);
  const sources = Array.from({ length: sentences }, () => Array.from({ length: TOKENS.source }, token));
  return async (maxTokens) => {
    const decoder = model.encode(sources);
    const requests = sources.map((_, sentence) => ({ sentence, maxTokens }));
    await decoder.search(requests, { width: 4 }).finally(() => decoder.dispose());
  };
}

/** On WebGPU, even with a software adapter, unless the CPU is asked for. That has no commands to count. */
export async function measureDecodeStep({ backend, threads, rounds = 3 }: DeviceChoice & { rounds?: number }) {
  const { gpu, counts = {} } =
    backend === 'cpu' ? { gpu: await openGpu({ backend, threads }), counts: undefined } : await openObserved();
  try {
    const search = prepareSearch(gpu);
    const costOf = async (maxTokens: number) => {
      const before: Record<string, number> = { ...counts };
      const ms = await time(() => search(maxTokens));
      return {
        ms,
        ...Object.fromEntries(Object.entries<number>(counts).map(([name, now]) => [name, now - before[name]!])),
      };
    };
    await search(TOKENS.short);
    const pairs: Record<string, number>[][] = [];
    for (let round = 0; round < rounds; round++) pairs.push([await costOf(TOKENS.short), await costOf(TOKENS.long)]);
    const each = (name: string) =>
      median(pairs.map(([short, long]) => long![name]! - short![name]!)) / (TOKENS.long - TOKENS.short);
    const commands: Partial<Counts> = Object.fromEntries(Object.keys(counts).map((name) => [name, each(name)]));
    return { workload: DECODE_STEP, adapter: gpu.adapter.name, ms: each('ms'), peers: {}, ...commands };
  } finally {
    gpu.destroy();
  }
}

export function stepTable({
  workload,
  adapter,
  peers: _,
  ...costs
}: Awaited<ReturnType<typeof measureDecodeStep>>): string {
  const rows = Object.entries(costs).map(([name, cost]) => [name, cost.toFixed(2)]);
  return [
    `${workload} on ${adapter}, for each token`,
    ...tableLines(rows, { rightFrom: 1 }).map((line) => `  ${line}`),
    '',
  ].join('\n');
}
