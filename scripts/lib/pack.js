// Turns a built clone into tarballs, and into the self-contained command that an install from git gets.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { giveUp } from './prepare.js';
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
export function bundle() {
  const folder = join(root, 'bundle');
  rmSync(folder, { recursive: true, force: true });
  const tarballs = packAll(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true}\n');
  // The npm that is installing Foreword hands its own settings down, --global among them.
  const local = ['--global=false', '--location=project', '--prefix', folder];
  const options = [...local, '--ignore-scripts', '--no-audit', '--no-fund', '--no-bin-links', '--no-package-lock'];
  if (!run(process.execPath, [String(process.env.npm_execpath), 'install', ...options, ...tarballs])) {
    giveUp('the packed packages could not be installed; see above.');
  }
  for (const tarball of tarballs) rmSync(tarball);

  // Dawn comes built for five platforms, and npm would compress them all only to unpack them again.
  const builds = join(folder, 'node_modules/webgpu/dist');
  for (const name of readdirSync(builds).filter((name) => !name.startsWith(process.platform))) {
    rmSync(join(builds, name), { recursive: true });
  }
  writeFileSync(join(folder, 'foreword.mjs'), "#!/usr/bin/env node\nimport '@foreword/cli/bin/foreword.js';\n");
  return true;
}
