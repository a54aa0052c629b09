// `npm run bench -- [workloads…]`: does any set-up that is missing, then runs the bench package.
import { spawnSync } from 'node:child_process';
import { prepareAdapter, prepareBuild } from './lib/prepare.js';
import { preparePython } from './lib/python.js';
import { FROM_SOURCE } from './lib/steps.js';

await prepareBuild();
// Without one, the WebGPU peers are reported as unable to run.
await prepareAdapter();
const args = process.argv.slice(2);
const hasNoPeers = args[0] === 'decode-step' && (args[1] ?? '--').startsWith('--');
if (!hasNoPeers && !args.some((arg) => /^(--python|--help|-h)\b/.test(arg))) {
  const python = await preparePython();
  if (python) args.unshift('--python', python);
}
const { status } = spawnSync(process.execPath, [...FROM_SOURCE, 'bench/src/main.ts', ...args], { stdio: 'inherit' });
process.exitCode = status ?? 1;
