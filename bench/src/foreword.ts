// Foreword as a contender.
import { openGpu } from '@foreword/core/node';
import { prepareRun } from './runs.ts';
import { serve } from './serve.ts';

await serve(async (problem) => {
  const gpu = await openGpu(JSON.parse(process.env.FOREWORD_BENCH_DEVICE ?? '{}'));
  return prepareRun(gpu, problem, process.argv[2] === 'f32' ? 'f32' : 'int8');
});
