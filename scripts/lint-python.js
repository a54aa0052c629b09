// `npm run lint:python`: checks the oracles and peers with ruff.
import { giveUp, prepareBuild } from './lib/prepare.js';
import { preparePython } from './lib/python.js';
import { run } from './lib/steps.js';

await prepareBuild();
const python = (await preparePython()) ?? giveUp('ruff needs Python 3.11 or later, with venv; see above.');
const passed = [['check'], ['format', '--check']].map((args) => run(python, ['-m', 'ruff', ...args]));
process.exitCode = passed.every(Boolean) ? 0 : 1;
