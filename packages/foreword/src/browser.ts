// How a page or a worker finds its GPU, models and assets.

import { download, type ModelFolder, urlFolder } from '@foreword/core';
import { openGpu } from '@foreword/core/browser';
import type { Platform } from './host.ts';
import { importOnce, ownedHubId } from './hub/id.ts';
import { starterNames } from './starters.ts';

export const browserPlatform: Platform = {
  openGpu,
  locate(source) {
    const isStarter = typeof source === 'string' && starterNames.includes(source);
    return isStarter ? starterFolder(source) : urlFolder(new URL(source, location.href));
  },
  async fromHub(source, host) {
    const id = ownedHubId(source);
    if (!id || (id === source && (await isServed(source, host.signal)))) return undefined;
    return importOnce(id, host.language, await (await import('./hub/browser-cache.ts')).browserCache(id, host));
  },
  readAsset: (url, signal) => download(url, Number.POSITIVE_INFINITY, signal),
};

/** Whether the page's own site has such a folder. Many sites answer with their page for a file that they lack. */
async function isServed(path: string, signal?: AbortSignal): Promise<boolean> {
  if (path.endsWith('/model.json')) return true;
  const response = await fetch(new URL(`${path}/model.json`, location.href), { signal }).catch(() => undefined);
  await response?.body?.cancel();
  return response !== undefined && response.status !== 404 && !response.headers.get('Content-Type')?.includes('html');
}

function starterFolder(name: string): ModelFolder {
  return { name, read: (file, maxBytes, signal) => download(starterUrl(name, file), maxBytes, signal) };
}

function starterUrl(name: string, file: string): URL {
  // Vite's dev server moves this module as it pre-bundles, and keeps only a `new URL` of a fixed file pointing home.
  if ((import.meta as { env?: { DEV?: boolean } }).env?.DEV) {
    const home = new URL('../package.json', import.meta.url);
    // A build for development has inlined or renamed that file.
    if (home.pathname.endsWith('/package.json')) return new URL(`models/${name}/${file}`, home);
  }
  // A build recognises exactly this form, and copies the files that it could name.
  return new URL(`../models/${name}/${file}`, import.meta.url);
}
