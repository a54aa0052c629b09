// `npm run test:oracles`: makes the committed oracle outputs again, and fails if one was stale.
// Then it runs the `*.oracles.test.ts` files, which need other programs.
import { readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readFixtures, staleFixtures } from './lib/fixtures.js';
import { giveUp } from './lib/prepare.js';
import { root, run, say } from './lib/steps.js';
import { prepareOracleTests, runVitest } from './lib/vitest.js';

const python = await prepareOracleTests();
const committed = readFixtures(root);
for (const name of readdirSync(join(root, 'oracles')).filter((file) => file.endsWith('.py'))) {
  say(`running oracles/${name}`);
  if (!run(python, [join('oracles', name)])) giveUp(`oracles/${name} failed.`);
}
const made = readFixtures(root);
const stale = staleFixtures(committed, made);
for (const [path, bytes] of committed)
  if (!made.get(path)?.equals(bytes) && stale.length === 0) writeFileSync(path, bytes);
if (stale.length > 0) {
  giveUp(
    `these were stale, and have been made again: ${stale.map((path) => relative(root, path)).join(', ')}. Check and commit them.`,
  );
}
runVitest('--mode=oracles');
