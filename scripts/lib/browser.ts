// Finds or installs the Chromium that the browser tests drive.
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
const LAUNCHER_SCRIPT = `#!/bin/sh
here=$(dirname "$0")
triplet=$(uname -m)-linux-gnu
export LD_LIBRARY_PATH="$here/usr/lib/$triplet:$here/usr/lib/$triplet/pulseaudio:$here/lib/$triplet"
exec "$here/${DEBIAN_CHROMIUM}/chromium" "$@"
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

async function unpackFromDistribution(): Promise<void> {
  const unpack = fromApt(['chromium', 'chromium-common'], { withDependencies: true });
  if (!unpack) return;
  say(`unpacking the distribution's Chromium into ${unpacked}, for the browser tests`);
  await installInto(unpacked, async (target, scratch) => {
    await unpack(target, scratch);
    if (!existsSync(join(target, DEBIAN_CHROMIUM))) throw new Error('Its package holds no browser.');
    await writeFile(join(target, LAUNCHER), LAUNCHER_SCRIPT, { mode: 0o755 });
  }).catch((error) => say(`that failed. ${messageOf(error)}`));
}

/** Says whether there is a browser afterwards. */
export async function installBrowser(): Promise<boolean> {
  if (!findBrowser()) await unpackFromDistribution();
  if (findBrowser()) return true;
  say("downloading Playwright's Chromium, for the browser tests");
  return node(['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
}
