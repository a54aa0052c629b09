// `npm run bench:gpu`: gets the most from a short stay on a GPU. Each part writes its results as it goes, and has a share
// of the time, so that one which hangs costs only that.
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleBench } from './lib/bench-bundle.js';
import { CLI, giveUp, prepareAdapter, prepareBuild } from './lib/prepare.js';
import { FROM_SOURCE, node, say } from './lib/steps.js';

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        out: { type: 'string', default: 'gpu-results' },
        minutes: { type: 'string', default: '25' },
        rehearse: { type: 'boolean' },
        bundle: { type: 'string' },
      },
    });
  } catch (error) {
    giveUp(`${error}\nUsage: npm run bench:gpu -- [workloads…] [--out DIR] [--minutes N] [--rehearse] [--bundle FILE]`);
  }
}

const { values: options, positionals: named } = readArguments();
/** @param {string} path */
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? '.', path);
if (!(Number(options.minutes) > 0)) giveUp(`--minutes takes a number above 0, not "${options.minutes}".`);

await prepareBuild();
if (!(await prepareAdapter())) giveUp('there is no WebGPU adapter; see above.');
if (options.bundle !== undefined) {
  await bundleBench(fromCaller(options.bundle));
  process.exit();
}
const hasGpu = () => node([CLI, 'predict', 'tagger-en', '--require-gpu'], { stdio: ['ignore', 'ignore', 2] });
if (!options.rehearse && !hasGpu()) giveUp('this needs a hardware GPU, or --rehearse; see above.');

const out = fromCaller(options.out);
/** The goals are stated for the first ones. */
const USUAL = [
  'decode-step',
  'translate-news',
  'correct',
  'translate',
  'stream',
  'matmul',
  'bigru-64',
  'train-transformer',
];
const workloads = named.length > 0 ? named : options.rehearse ? ['decode-step', 'matmul'] : USUAL;
const vitest = ['node_modules/vitest/vitest.mjs', 'run'];
const [rehearse, rounds] = options.rehearse ? [['--rehearse'], ['--rounds', '1']] : [[], []];
const PARTS = [
  { file: 'adapter.txt', share: 0.5, args: [CLI, 'doctor', '--backend', 'webgpu'] },
  { file: 'kernel-tests.txt', share: 3, args: [...vitest, 'packages/core', '-t', 'hardware kernels'] },
  { file: 'plugin-tests.txt', share: 3, args: [...vitest, 'hardware.test'] },
  {
    file: 'profiles.jsonl',
    share: 3,
    args: [...FROM_SOURCE, 'bench/src/gpu/profile.ts', ...workloads, ...(workloads === USUAL ? ['decode-batch'] : [])],
  },
  {
    file: 'tiles.jsonl',
    share: 3,
    args: [...FROM_SOURCE, 'bench/src/gpu/tiles.ts', '--copy', join(out, 'tuned-tiles.ts'), ...rehearse],
  },
  {
    file: 'peers.jsonl',
    share: 10,
    args: ['scripts/bench.js', ...workloads, '--json', '--backend', 'webgpu', ...rounds],
  },
];

process.env.NO_COLOR = '1';
mkdirSync(out, { recursive: true });
const end = Date.now() + 60_000 * Number(options.minutes);
for (const [at, { file, share, args }] of PARTS.entries()) {
  const sharesLeft = PARTS.slice(at).reduce((sum, part) => sum + part.share, 0);
  const timeout = Math.max(1, Math.round(((end - Date.now()) * share) / sharesLeft));
  say(`writing ${join(out, file)}, in at most ${Math.round(timeout / 1000)} s`);
  // Added to, so that a second run loses nothing of the first.
  const results = openSync(join(out, file), 'a');
  const passed = node(args, { stdio: ['ignore', results, file.endsWith('.txt') ? results : 2], timeout });
  closeSync(results);
  if (passed) continue;
  say(`that part failed or ran out of time; see ${file}`);
  process.exitCode = 1;
}
