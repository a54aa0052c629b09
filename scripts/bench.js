// `npm run bench -- [workloads…]`: does any set-up that is missing, then runs the bench package.
import { join } from 'node:path';
import { giveUp, prepare } from './lib/prepare.js';
import { preparePython } from './lib/python.js';
import { FROM_SOURCE, node, root, say } from './lib/steps.js';

if (!(await prepare())) giveUp('the benchmark needs a WebGPU adapter; see above.');
const python = await preparePython();
if (python) process.env.FOREWORD_PYTHON = python;
else say('PyTorch could not be installed, so it may be missing from the results.');
const args = [...FROM_SOURCE, 'src/main.ts', ...process.argv.slice(2)];
process.exitCode = node(args, { cwd: join(root, 'bench'), stdio: 'inherit' }) ? 0 : 1;
