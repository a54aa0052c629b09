// Brings a clone from nothing to a working `foreword`: packages and build. Tests and benchmarks need an adapter too.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensure, fingerprint, node, root, run, say } from './steps.js';

export const CLI = join(root, 'apps/cli/bin/foreword.js');

/**
 * Exit status 2 is the command's own for "could not start".
 * @param {string} message
 * @returns {never}
 */
export function giveUp(message) {
  say(message);
  process.exit(2);
}

/** The packages and apps that make up the product, as paths from the root with forward slashes. */
export function packageFolders() {
  return ['apps', 'packages', 'packages/plugins']
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
    .concat('studies')
    .filter((folder) => existsSync(join(root, folder, 'package.json')));
}

/** @param {string[]} names */
function inEveryPackage(...names) {
  return ['.', 'bench', 'examples/next-word', ...packageFolders()].flatMap((folder) =>
    names.map((name) => join(root, folder, name)),
  );
}

/** @param {string} step */
function stampOf(step) {
  return join(root, '.setup', step);
}

function requireNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) giveUp(`Node 20.19 or later is needed; this is ${process.version}.`);
}

function install() {
  const declared = [...inEveryPackage('package.json'), join(root, 'pnpm-lock.yaml'), join(root, 'pnpm-workspace.yaml')];
  return ensure({
    stamp: stampOf('install'),
    state: () => fingerprint(declared) + inEveryPackage('node_modules').filter(existsSync).join(),
    work() {
      const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
      say(`installing packages with ${packageManager}`);
      const options = ['--frozen-lockfile', '--reporter=append-only', '--config.confirm-modules-purge=false'];
      // npm fetches pnpm into its own cache, so nothing is installed globally.
      const npx = ['--yes', `--package=${packageManager}`, '--', 'pnpm', 'install', ...options];
      return run('npx', npx, { shell: process.platform === 'win32' });
    },
  });
}

function build() {
  const watched = [...inEveryPackage('src', 'dist', 'package.json', 'tsconfig.json'), join(root, 'tsconfig.base.json')];
  return ensure({
    stamp: stampOf('build'),
    state: () => fingerprint([...watched, join(root, 'pnpm-lock.yaml')]),
    work() {
      say('building');
      // tsc leaves the output of deleted sources behind. turbo restores what has not changed from its cache.
      for (const output of inEveryPackage('dist')) rmSync(output, { recursive: true, force: true });
      return node(['node_modules/turbo/bin/turbo', 'run', 'build', '--output-logs=errors-only', '--ui=stream']);
    },
  });
}

/** Where downloads, programs and browsers are, as the built library sees it. */
export function places() {
  return import('../../packages/core/dist/node/adapter/places.js');
}

/** Says whether there is a WebGPU adapter, having installed a software one if need be. */
export async function prepareAdapter() {
  const { browserFolders, cacheFolder, condaClient, entriesOf } = await places();
  const chosenDrivers = [process.env.VK_DRIVER_FILES, process.env.VK_ICD_FILENAMES];
  return ensure({
    stamp: stampOf('adapter'),
    state: () =>
      JSON.stringify([entriesOf(cacheFolder()), browserFolders().filter(existsSync), condaClient(), chosenDrivers]),
    work() {
      say('looking for a WebGPU adapter');
      return node([CLI, 'doctor', '--fix', '--quiet', '--backend', 'webgpu']);
    },
  });
}

/** Installs and builds, or exits. */
export async function prepareBuild() {
  requireNode();
  if (!(await install())) giveUp('the packages could not be installed; see above.');
  if (!(await build())) giveUp('the build failed; see above.');
}
