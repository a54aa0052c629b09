// What the two test commands share: the set-up that tests need, and the run itself.
import { giveUp, prepare } from './prepare.js';
import { FROM_SOURCE, node } from './steps.js';

export async function prepareTests() {
  if (!(await prepare())) giveUp('the tests need a WebGPU adapter; see above.');
  if (!node([...FROM_SOURCE, 'scripts/install-browser.ts'])) giveUp('the tests need a browser; see above.');
}

/** Passes the user's arguments on. @param {string[]} options */
export function runVitest(...options) {
  const args = ['node_modules/vitest/vitest.mjs', 'run', ...options, ...process.argv.slice(2)];
  process.exitCode = node(args, { stdio: 'inherit' }) ? 0 : 1;
}
