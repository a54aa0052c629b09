// The `prepare` script, by which `npm install git+…` gets the command and the library: npm knows nothing of pnpm's workspace,
// so the packages go into bundle/, which is all that the root package ships.
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bundle } from './lib/pack.js';
import { packageFolders, prepareBuild } from './lib/prepare.js';
import { ensure, fingerprint, root } from './lib/steps.js';

/**
 * With --global, the `npm install` that npm runs inside its temporary clone is global too, and puts a link to the clone
 * where the package is about to be unpacked. The command would vanish with the clone (seen with npm 11.19).
 */
function removeLinkToClone() {
  const {
    npm_config_global_prefix: prefix = '',
    npm_package_name: name = '',
    _PACOTE_NO_PREPARE_: isInner,
  } = process.env;
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (isInner || !basename(root).startsWith('git-clone') || !existsSync(target)) return;
  if (realpathSync(target) !== realpathSync(root)) return;
  rmSync(target);
  mkdirSync(target);
}

// pnpm runs this after every install in a clone, where nothing needs it.
if (process.env.npm_execpath?.endsWith('npm-cli.js')) {
  removeLinkToClone();
  for (const setting of ['global', 'location', 'prefix']) delete process.env[`npm_config_${setting}`];
  await prepareBuild();
  const watched = ['bundle/foreword.mjs', ...packageFolders().map((folder) => `${folder}/dist`)];
  // npm runs it twice.
  const state = () => fingerprint(watched.map((path) => join(root, path)));
  await ensure({ stamp: join(root, '.setup/bundle'), state, work: bundle });
}
