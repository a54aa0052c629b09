// What the test commands share: the set-up that tests need, and the run itself.
import { giveUp, prepareAdapter, prepareBuild } from './prepare.js';
import { preparePython } from './python.js';
import { FROM_SOURCE, node } from './steps.js';

export async function prepareTests() {
  await prepareBuild();
  if (!(await prepareAdapter())) giveUp('the tests need a WebGPU adapter; see above.');
  if (!node([...FROM_SOURCE, 'scripts/install-browser.ts'])) giveUp('the tests need a browser; see above.');
}

/** Gives the path of the oracles' Python, which tests find in FOREWORD_PYTHON. */
export async function prepareOracleTests() {
  await prepareTests();
  const python = (await preparePython()) ?? giveUp('the oracles need Python 3.11 or later, with venv; see above.');
  process.env.FOREWORD_PYTHON = python;
  return python;
}

/** Passes the user's arguments on. @param {string[]} options */
export function runVitest(...options) {
  const args = ['node_modules/vitest/vitest.mjs', 'run', ...options, ...process.argv.slice(2)];
  process.exitCode = node(args, { stdio: 'inherit' }) ? 0 : 1;
}
