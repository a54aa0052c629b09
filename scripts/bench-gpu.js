// `npm run bench:gpu`: on a machine with a GPU, sets up, tests the kernels, tries other tiles, and times the peers.
import { CLI, giveUp, prepareAdapter, prepareBuild } from './lib/prepare.js';
import { FROM_SOURCE, node, say } from './lib/steps.js';

await prepareBuild();
const hasGpu =
  (await prepareAdapter()) && node([CLI, 'predict', 'tagger-en', '--require-gpu'], { stdio: ['ignore', 'ignore', 2] });
if (!hasGpu) giveUp('this needs a hardware GPU; see above.');

// Only the figures go to stdout.
const STAGES = [
  {
    name: 'the kernel tests',
    args: ['node_modules/vitest/vitest.mjs', 'run', 'packages/core', 'packages/plugins/smt'],
    out: 2,
  },
  { name: 'the search for tiles', args: [...FROM_SOURCE, 'bench/src/tuning/main.ts'], out: 1 },
  { name: 'the peers', args: ['scripts/bench.js', '--json', ...process.argv.slice(2)], out: 1 },
];
for (const { name, args, out } of STAGES) {
  say(`running ${name}`);
  if (node(args, { stdio: ['ignore', out, 2] })) continue;
  say(`${name} failed; see above`);
  process.exitCode = 1;
}
