// Unpacks conda-forge's and the distribution's packages into a folder, with no root.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { condaClient, entriesOf, findProgram } from './places.ts';

/** Fills the folder `target`, which does not exist yet, and may leave anything in `scratch`. */
export type Unpack = (target: string, scratch: string) => Promise<void>;

/** Output is kept from the terminal, and a failure's message carries the program's stderr. */
async function run(program: string, args: string[], cwd: string, environment: Record<string, string> = {}) {
  const running = promisify(execFile)(program, args, {
    cwd,
    env: { ...process.env, ...environment },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  running.child.stdin?.end();
  await running;
}

/** Replaces `folder` only when the new contents are complete, so an interrupted download is never used. */
export async function installInto(folder: string, unpack: Unpack): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.partial-`);
  try {
    const target = join(scratch, 'target');
    await unpack(target, scratch);
    await rm(folder, { recursive: true, force: true });
    await rename(target, folder);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Undefined where there is no conda-style client. */
export function fromConda(...specs: string[]): Unpack | undefined {
  const client = condaClient();
  if (!client) return undefined;
  return (target, scratch) => {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    return run(client, ['create', '--yes', '--quiet', '--prefix', target, ...channel, ...specs], scratch, {
      CONDA_PKGS_DIRS: join(scratch, 'packages'),
    });
  };
}

/** With the user's own npm, and so from their registry. No package's script is run. */
export function fromNpm(...specifiers: string[]): Unpack {
  return async (target) => {
    await mkdir(target);
    await writeFile(join(target, 'package.json'), '{"private": true}\n');
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-bin-links', '--no-package-lock'];
    const args = ['install', '--global=false', '--prefix', target, '--include=optional', ...quietly, ...specifiers];
    // On Windows npm is a batch file, which only a shell could start.
    const script = join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
    await (existsSync(script) ? run(process.execPath, [script, ...args], target) : run('npm', args, target));
  };
}

/** Undefined where there is no apt. `withDependencies` adds those that the system lacks. */
export function fromApt(names: string[], { withDependencies = false } = {}): Unpack | undefined {
  const apt = findProgram('apt-get');
  if (!apt) return undefined;
  return async (target, scratch) => {
    // The system's package lists may be absent or stale, and only root can refresh them.
    const lists = join(scratch, 'lists');
    const archives = join(scratch, 'archives');
    for (const folder of [lists, archives]) await mkdir(join(folder, 'partial'), { recursive: true });
    const settings = [`Dir::State::Lists=${lists}`, `Dir::Cache=${scratch}`, 'Debug::NoLocking=1'];
    const options = ['--quiet', '--yes', ...settings.flatMap((setting) => ['--option', setting])];
    const fetch = withDependencies
      ? ['install', '--download-only', '--reinstall', '--no-install-recommends']
      : ['download'];
    await run(apt, [...options, 'update'], archives);
    await run(apt, [...options, ...fetch, ...names], archives);
    for (const archive of entriesOf(archives).filter((path) => path.endsWith('.deb'))) {
      await run('dpkg-deb', ['--extract', archive, target], scratch);
    }
  };
}
