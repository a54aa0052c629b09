// The benchmark's command line. Results go to stdout, and progress to stderr.
import { type Gpu, messageOf } from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import { Argument, Command } from 'commander';
import { contenders } from './contenders.ts';
import { installPeers } from './install.ts';
import { race } from './race.ts';
import { fastestWebGpuPeer, jsonLine, summarise, table } from './report.ts';
import { WORKLOADS, type WorkloadName } from './workloads.ts';

const SCHEDULE = { warmUpRuns: 3, discardedRounds: 1, rounds: 5, roundMs: 500 };
/** For runs that take a peer seconds. */
const BRIEF_SCHEDULE = { ...SCHEDULE, warmUpRuns: 2, discardedRounds: 0, rounds: 3 };
const NAMES = Object.keys(WORKLOADS) as WorkloadName[];

interface Options {
  json?: true;
  python: string;
}

async function bench(gpu: Gpu, names: WorkloadName[], options: Options): Promise<void> {
  await installPeers();
  const { foreword, peers } = contenders(options.python);

  async function measure(name: WorkloadName) {
    console.error(`Measuring ${name}...`);
    const { problem, flop } = await WORKLOADS[name](gpu);
    const outcome = await race(problem, foreword, peers, problem.kind === 'translation' ? BRIEF_SCHEDULE : SCHEDULE);
    if (Object.keys(outcome.disagreed).length > 0) process.exitCode = 1;
    return { training: problem.kind === 'train', flop, outcome };
  }

  let matmul: ReturnType<typeof measure> | undefined;
  const measureMatmul = () => (matmul ??= measure('matmul'));
  for (const name of names.length > 0 ? names : NAMES) {
    const { training, flop, outcome } = await (name === 'matmul' ? measureMatmul() : measure(name));
    const yardstick = training ? await measureMatmul() : undefined;
    const peerMatmul = yardstick && fastestWebGpuPeer(yardstick.outcome, yardstick.flop);
    const result = summarise({ workload: name, adapter: gpu.adapter.name }, flop, outcome, peerMatmul);
    console.log(options.json ? jsonLine(result) : table(result));
  }
}

await new Command('npm run bench --')
  .description('Times Foreword beside its peers on one adapter.')
  .addArgument(new Argument('[workloads...]', 'all if none is named').choices(NAMES))
  .option('--json', 'print one JSON object for each workload')
  .option('--python <program>', 'a Python that has PyTorch', 'python3')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(async (names: WorkloadName[], options: Options) => {
    const gpu = await openGpu();
    await bench(gpu, names, options).finally(() => gpu.destroy());
  })
  .parseAsync()
  .catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 2;
  });
