// `npm run test:oracles`: makes the committed oracle outputs again, for `npm test` to compare with,
// and runs the `*.oracles.test.ts` files, which need other programs.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { giveUp } from './lib/prepare.js';
import { root, run, say } from './lib/steps.js';
import { prepareOracleTests, runVitest } from './lib/vitest.js';

const python = await prepareOracleTests();
for (const name of readdirSync(join(root, 'oracles')).filter((file) => file.endsWith('.py'))) {
  say(`running oracles/${name}`);
  if (!run(python, [join('oracles', name)])) giveUp(`oracles/${name} failed.`);
}
runVitest('--mode=oracles');
