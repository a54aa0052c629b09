// Runs set-up steps only when their inputs have changed. Like all that runs before the install, it needs only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string} message */
export function say(message) {
  console.error(`foreword: ${message}`);
}

/**
 * Runs a program from the repository root, and says whether it succeeded. Stdin and stdout belong to the user's
 * command, so by default the program gets no input and all its output goes to stderr.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: ['ignore', 2, 2],
    env: {
      ...process.env,
      // turbo looks for pnpm on PATH.
      PATH: join(root, 'node_modules/.bin') + delimiter + process.env.PATH,
      // `npm start --silent` would otherwise hide the reason for a failed install.
      npm_config_loglevel: undefined,
      TURBO_TELEMETRY_DISABLED: '1',
    },
    ...options,
  });
  if (error) say(`could not run ${program}: ${error.message}`);
  return status === 0;
}

/**
 * Runs a JavaScript program. Going through Node needs no shell, as the shims in .bin do on Windows.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function node(args, options) {
  return run(process.execPath, args, options);
}

/** Node's arguments for running TypeScript against the workspace's sources. */
export const FROM_SOURCE = ['--import', 'tsx', '--conditions=foreword-source'];

/**
 * Changes when a file among or under these paths is added, removed or written. Missing paths are left out.
 * @param {string[]} paths
 */
export function fingerprint(paths) {
  const hash = createHash('sha256');
  /** @param {string} path */
  const add = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name));
    else if (stats) hash.update(`${path} ${stats.size} ${stats.mtimeMs}\n`);
  };
  paths.forEach(add);
  return hash.digest('hex');
}

/** @param {string} lock */
function isHeld(lock) {
  try {
    const holder = readFileSync(lock, 'utf8');
    // An empty file is one whose maker has yet to write its id.
    return holder ? process.kill(Number(holder), 0) : Date.now() - statSync(lock).mtimeMs < 5000;
  } catch {
    return false;
  }
}

/**
 * Waits until no living process holds `lock`, and takes it: both ends of a pipeline may be setting up at once.
 * @param {string} lock
 */
async function acquire(lock) {
  mkdirSync(dirname(lock), { recursive: true });
  for (let waits = 0; ; waits++) {
    try {
      return writeFileSync(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
    }
    if (waits === 10) say(`waiting for another set-up, which holds ${lock}`);
    if (isHeld(lock)) await sleep(200);
    else rmSync(lock, { force: true });
  }
}

/**
 * Does `work` unless `stamp` shows that it last succeeded and left the same `state`. Says whether all is well.
 * @param {{ stamp: string, state: () => string, work: () => boolean | Promise<boolean> }} step
 */
export async function ensure({ stamp, state, work }) {
  const isDone = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === state();
  // A benchmark's bundle comes set up, and is moved to where nothing could be fetched again.
  if (process.env.FOREWORD_BUNDLED || isDone()) return true;
  const lock = `${stamp}.lock`;
  await acquire(lock);
  try {
    if (isDone()) return true;
    rmSync(stamp, { force: true });
    if (!(await work())) return false;
    writeFileSync(stamp, state());
    return true;
  } finally {
    rmSync(lock, { force: true });
  }
}
