// Where programs, browsers and Foreword's own downloads are kept. The set-up script reads this on every start, so it
// imports nothing but Node's modules.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

function userCache(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** The folder for all that Foreword installs. Deleting it is safe. */
export function cacheFolder(): string {
  return resolve(process.env.FOREWORD_CACHE || join(userCache(), 'foreword'));
}

/** The path of the first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Shells that run these as functions, with nothing on PATH, export the real program's path. */
export function condaClient(): string | undefined {
  return findProgram('micromamba', 'mamba', 'conda') ?? (process.env.MAMBA_EXE || process.env.CONDA_EXE);
}

/** The paths inside a folder, or none if it cannot be read. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Where Debian's packages put Chromium, from the root of the file system. */
export const DEBIAN_CHROMIUM = 'usr/lib/chromium';

/** Folders that may hold a Chromium of some make, which comes with SwiftShader and a Vulkan loader. */
export function browserFolders(): string[] {
  const playwright = process.env.PLAYWRIGHT_BROWSERS_PATH || join(userCache(), 'ms-playwright');
  return [
    join('/', DEBIAN_CHROMIUM),
    '/usr/lib/chromium-browser',
    '/usr/lib64/chromium-browser',
    '/opt/google/chrome',
    '/opt/microsoft/msedge',
    '/opt/brave.com/brave',
    '/snap/chromium/current/usr/lib/chromium-browser',
    ...entriesOf(playwright).flatMap(entriesOf),
  ];
}
