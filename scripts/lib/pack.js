// Turns a built clone into tarballs, and into the self-contained command and library that an install from git gets.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { giveUp, packageFolders } from './prepare.js';
import { node, root, run, say } from './steps.js';

/**
 * Packs every published package into `folder`, and gives the tarballs' paths.
 * @param {string} folder
 */
export function packAll(folder) {
  const tarballs = () =>
    readdirSync(folder)
      .filter((name) => /^foreword-.*\.tgz$/.test(name))
      .map((name) => join(folder, name));
  mkdirSync(folder, { recursive: true });
  for (const stale of tarballs()) rmSync(stale);
  say(`packing into ${folder}`);
  const filters = ['--filter', './apps/*', '--filter', './packages/**', '--filter', './studies'];
  const pack = ['node_modules/pnpm/bin/pnpm.cjs', ...filters, 'pack', '--pack-destination', folder];
  if (!node(pack, { stdio: ['ignore', 'ignore', 2] })) giveUp('packing failed; `pnpm -r pack` shows why.');
  return tarballs();
}

/** Installs the tarballs, with all that they need, into `bundle/`. */
export async function bundle() {
  const folder = join(root, 'bundle');
  rmSync(folder, { recursive: true, force: true });
  const tarballs = packAll(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}\n');
  // The npm that is installing Foreword hands its own settings down, --global among them.
  const local = ['--global=false', '--location=project', '--prefix', folder];
  const options = [...local, '--ignore-scripts', '--no-audit', '--no-fund', '--no-bin-links', '--no-package-lock'];
  if (!run(process.execPath, [String(process.env.npm_execpath), 'install', ...options, ...tarballs])) {
    giveUp('the packed packages could not be installed; see above.');
  }
  for (const tarball of tarballs) rmSync(tarball);

  await addDawnForGpu(folder);
  writeFileSync(join(folder, 'foreword.mjs'), "#!/usr/bin/env node\nimport '@foreword/cli/bin/foreword.js';\n");
  writeEntries(join(folder, 'entries'));
  return true;
}

/**
 * An install from git is built where it will run, so a machine with a GPU needs no further step.
 * @param {string} folder
 */
async function addDawnForGpu(folder) {
  const { mayHaveGpu } = await import('../../packages/core/dist/node/adapter/advice.js');
  if (!mayHaveGpu()) return;
  const { unpackDawn } = await import('../../packages/core/dist/node/adapter/install.js');
  const unpacked = join(folder, 'dawn');
  await unpackDawn(unpacked);
  cpSync(join(unpacked, 'node_modules'), join(folder, 'node_modules'), { recursive: true, force: false });
  rmSync(unpacked, { recursive: true });
}

/**
 * `exports` may not point into node_modules, so each entry gets a file that passes it on. The library keeps its names,
 * and `@foreword/text/node`, which a project cannot reach in here, becomes `foreword/text/node`.
 * @param {string} folder
 */
function writeEntries(folder) {
  for (const own of packageFolders().filter((path) => path.startsWith('packages/'))) {
    const { name, exports } = JSON.parse(readFileSync(join(root, own, 'package.json'), 'utf8'));
    for (const specifier of Object.keys(exports).map((entry) => name + entry.slice(1))) {
      const path = join(folder, specifier.replace(/^@?foreword\/?/, '') || 'index');
      const hasDefault = specifier === 'foreword/vite' || (own.startsWith('packages/plugins/') && specifier === name);
      const lines = ['*', ...(hasDefault ? ['{ default }'] : [])].map(
        (what) => `export ${what} from '${specifier}';\n`,
      );
      mkdirSync(dirname(path), { recursive: true });
      for (const extension of ['.js', '.d.ts']) writeFileSync(path + extension, lines.join(''));
    }
  }
}
