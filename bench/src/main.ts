// The benchmark's command line. Results go to stdout, and progress to stderr.
import { resolve } from 'node:path';
import { BACKENDS, type Gpu, messageOf } from '@foreword/core';
import { openGpu } from '@foreword/core/node';
import { Argument, Command, Option } from 'commander';
import { contenders, type Field } from './contenders.ts';
import { DECODE_STEP, measureDecodeStep, stepTable } from './decode-step.ts';
import { installPeers } from './install.ts';
import { OWN_NEWS } from './news.ts';
import { race, type Schedule } from './race.ts';
import { fastestPeer, jsonLine, summarise, table } from './report.ts';
import { WORKLOADS, type WorkloadName } from './workloads.ts';

const SCHEDULE = { warmUpRuns: 3, discardedRounds: 1, rounds: 5, roundMs: 500 };
/** For runs that take a peer seconds. */
const BRIEF_SCHEDULES: Record<string, Schedule> = {
  translation: { ...SCHEDULE, warmUpRuns: 2, discardedRounds: 0, rounds: 3 },
  news: { ...SCHEDULE, warmUpRuns: 1, discardedRounds: 0, rounds: 3 },
};
const NAMES = [...Object.keys(WORKLOADS), DECODE_STEP];

interface Options extends Field {
  json?: true;
  news: string;
  peers?: RegExp;
  rounds?: number;
}

/** npm runs scripts from the repository's root. */
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);

async function bench(gpu: Gpu, names: WorkloadName[], options: Options): Promise<void> {
  await installPeers();
  const { foreword, peers: all } = contenders(options);
  const peers = all.filter(({ name }) => options.peers?.test(name) ?? true);

  async function measure(name: WorkloadName) {
    console.error(`Measuring ${name}...`);
    const { problem, flop } = await WORKLOADS[name](gpu, options.news);
    const schedule = BRIEF_SCHEDULES[problem.kind] ?? SCHEDULE;
    const outcome = await race(problem, foreword, peers, { ...schedule, rounds: options.rounds ?? schedule.rounds });
    if (Object.keys(outcome.disagreed).length > 0) process.exitCode = 1;
    return { training: problem.kind.startsWith('train'), flop, outcome };
  }

  let matmul: ReturnType<typeof measure> | undefined;
  const measureMatmul = () => (matmul ??= measure('matmul'));
  for (const name of names) {
    const { training, flop, outcome } = await (name === 'matmul' ? measureMatmul() : measure(name));
    const yardstick = training ? await measureMatmul() : undefined;
    const peerMatmul = yardstick && fastestPeer(yardstick.outcome, yardstick.flop);
    const result = summarise({ workload: name, adapter: gpu.adapter.name }, flop, outcome, peerMatmul);
    console.log(options.json ? jsonLine(result) : table(result));
  }
}

await new Command('npm run bench --')
  .description('Times Foreword beside its peers.')
  .addArgument(new Argument('[workloads...]', 'all if none is named').choices(NAMES))
  .option('--json', 'print one JSON object for each workload')
  .option('--python <program>', 'a Python that has PyTorch', 'python3')
  .addOption(new Option('--backend <name>', "Foreword's").choices(BACKENDS))
  .option('--threads <n>', "Foreword's, on the CPU", Number)
  .option('--peers <pattern>', 'only those whose names match this regular expression', (text) => new RegExp(text))
  .option('--baseline <folder>', 'another clone of Foreword, set up, to enter as a peer', fromCaller)
  .option(
    '--news <file>',
    'English sentences for translate-news, of which the first 100 are used',
    fromCaller,
    OWN_NEWS,
  )
  .option('--rounds <n>', 'turns that each contender is timed for', Number)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(async (asked: string[], options: Options) => {
    const names = asked.length > 0 ? asked : NAMES;
    if (names.includes(DECODE_STEP)) {
      const result = await measureDecodeStep(options);
      console.log(options.json ? jsonLine(result) : stepTable(result));
    }
    const raced = names.filter((name) => name !== DECODE_STEP) as WorkloadName[];
    if (raced.length === 0) return;
    const gpu = await openGpu({ backend: options.backend, threads: options.threads });
    await bench(gpu, raced, options).finally(() => gpu.destroy());
  })
  .parseAsync()
  .catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 2;
  });
