// `npm run bench:features -- <stem>`: does any set-up that is missing, then times the built packages as users get them.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { prepareBuild } from './lib/prepare.js';
import { root } from './lib/steps.js';

await prepareBuild();
const args = [
  '--import',
  import.meta.resolve('tsx'),
  join(root, 'bench/src/features/main.ts'),
  ...process.argv.slice(2),
];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit', cwd: process.env.INIT_CWD }).status ?? 1;
