// Prints a line for each workload that is named: the device's time in each kernel, beside the time of the whole run.
import type { Gpu } from '@foreword/core';
import { DECODE_STEP, prepareSearch } from '../decode-step.ts';
import { time } from '../features/client.ts';
import { OWN_NEWS } from '../news.ts';
import { jsonLine } from '../report.ts';
import { prepareRun } from '../runs.ts';
import { WORKLOADS, type WorkloadName } from '../workloads.ts';
import { openObserved } from './observed.ts';

const SENTENCES: Record<string, number> = { [DECODE_STEP]: 1, 'decode-batch': 256 };
const TOKENS = 20;

async function prepare(gpu: Gpu, name: string): Promise<() => Promise<unknown>> {
  if (!SENTENCES[name]) return prepareRun(gpu, (await WORKLOADS[name as WorkloadName](gpu, OWN_NEWS)).problem);
  const search = prepareSearch(gpu, SENTENCES[name]);
  return () => search(TOKENS);
}

for (const workload of process.argv.slice(2)) {
  const { gpu, profile } = await openObserved();
  try {
    const run = await prepare(gpu, workload);
    const [firstMs, ms] = [await time(run), await time(run)];
    const kernels = [...(await profile(run))].sort(([, a], [, b]) => b.ms - a.ms);
    const deviceMs = kernels.reduce((sum, [, own]) => sum + own.ms, 0);
    console.log(
      jsonLine({ workload, adapter: gpu.adapter.name, firstMs, ms, deviceMs, kernels: Object.fromEntries(kernels) }),
    );
  } catch (error) {
    console.log(jsonLine({ workload, error: String(error) }));
    process.exitCode = 1;
  } finally {
    gpu.destroy();
  }
}
