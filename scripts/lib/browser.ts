// Finds or installs the browsers that the tests drive.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { messageOf } from '../../packages/core/src/errors.ts';
import { fromApt, installInto } from '../../packages/core/src/node/adapter/packages.ts';
import { cacheFolder, DEBIAN_CHROMIUM, findProgram } from '../../packages/core/src/node/adapter/places.ts';
import { node, say } from './steps.js';

const unpacked = join(cacheFolder(), 'chromium');
const LAUNCHER = 'launch';

/** Starts the unpacked browser with the libraries that were unpacked beside it. */
const launcherScript = (program: string) => `#!/bin/sh
here=$(dirname "$0")
triplet=$(uname -m)-linux-gnu
export LD_LIBRARY_PATH="$here/usr/lib/$triplet:$here/usr/lib/$triplet/pulseaudio:$here/lib/$triplet"
exec "$here/${program}" "$@"
`;

/** The path for Playwright's `executablePath`. */
export function findBrowser(): string | undefined {
  if (process.env.FOREWORD_BROWSER) return process.env.FOREWORD_BROWSER;
  return [
    findProgram('chromium', 'google-chrome', 'chromium-browser', 'microsoft-edge'),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:/Program Files/Google/Chrome/Application/chrome.exe',
    join(unpacked, LAUNCHER),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** Says whether there is apt to do it with. */
async function unpackFromDistribution(folder: string, packages: string[], program: string): Promise<boolean> {
  const unpack = fromApt(packages, { withDependencies: true });
  if (!unpack) return false;
  say(`unpacking the distribution's ${packages[0]} into ${folder}, for the browser tests`);
  await installInto(folder, async (target, scratch) => {
    await unpack(target, scratch);
    if (!existsSync(join(target, program))) throw new Error('Its package holds no browser.');
    await writeFile(join(target, LAUNCHER), launcherScript(program), { mode: 0o755 });
  });
  return true;
}

/** Says whether there is a browser afterwards. */
export async function installBrowser(): Promise<boolean> {
  if (!findBrowser()) {
    await unpackFromDistribution(unpacked, ['chromium', 'chromium-common'], `${DEBIAN_CHROMIUM}/chromium`).catch(
      (error) => say(`that failed. ${messageOf(error)}`),
    );
  }
  if (findBrowser()) return true;
  say("downloading Playwright's Chromium, for the browser tests");
  return node(['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
}

/** The path of an installed Firefox, or else of Debian's, which is unpacked the first time. */
export async function prepareFirefox(): Promise<string> {
  const folder = join(cacheFolder(), 'firefox');
  const path = findProgram('firefox-esr', 'firefox') ?? join(folder, LAUNCHER);
  if (existsSync(path)) return path;
  if (await unpackFromDistribution(folder, ['firefox-esr'], 'usr/lib/firefox-esr/firefox-esr')) return path;
  throw new Error('This test needs Firefox on PATH, or apt to unpack it.');
}
