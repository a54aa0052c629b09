// Brings models into the browser's storage, and reads them from there. Nothing is kept before it has been checked.

import {
  ModelError,
  type ModelFolder,
  messageOf,
  openModel,
  type Progress,
  readManifest,
  urlFolder,
} from '@foreword/core';
import { loadPlugin } from 'foreword/embed';
import { database, type ModelCard, type StoredModel } from '../database.ts';
import type { Job } from '../jobs.ts';

/** The workers' scripts lie in the site's `assets` folder. */
const SITE_URL = new URL('../', location.href);

export const sitePlugins = async () => (await import('virtual:foreword-plugins')).default;

export function blobFolder(name: string, files: Promise<Map<string, Blob>> | Map<string, Blob>): ModelFolder {
  return {
    name,
    async read(file, maxBytes) {
      const blob = (await files).get(file);
      if (!blob) throw new ModelError(`it has no ${file}.`);
      if (blob.size > maxBytes) throw new ModelError(`${file} is longer than the ${maxBytes} bytes that it may have.`);
      return new Uint8Array(await blob.arrayBuffer());
    },
  };
}

export const toBlob = (bytes: Uint8Array) => new Blob([bytes as Uint8Array<ArrayBuffer>]);

/** Counts bytes as they arrive, and tells the page at each hundredth. */
export function downloadCounter({ tell }: Job<Progress>, total: number): (count: number) => void {
  let done = 0;
  let told = Number.NEGATIVE_INFINITY;
  return (count) => {
    done += count;
    if (done - told < total / 100 && done < total) return;
    told = done;
    tell({ stage: 'Downloading', done: Math.min(done, total), total });
  };
}

const sizeOf = (files: Record<string, { bytes: number }>) =>
  Object.values(files).reduce((sum, { bytes }) => sum + bytes, 0);

/** Reads all of a folder, checking its hashes and that its plugin is here. */
async function copy(folder: ModelFolder, name: string, signal: AbortSignal, key?: string): Promise<StoredModel> {
  const files = new Map<string, Blob>();
  const recording: ModelFolder = {
    name: folder.name,
    async read(file, ...rest) {
      const bytes = await folder.read(file, ...rest);
      files.set(file, toBlob(bytes));
      return bytes;
    },
  };
  const { info, hash, weightStream } = await openModel(recording, signal);
  for await (const _ of weightStream!()) signal.throwIfAborted();
  await loadPlugin(info.plugin, await sitePlugins());
  const { settings: _settings, files: listing, ...described } = await readManifest(blobFolder(name, files));
  return { card: { ...described, key: key ?? `own:${hash}`, name, bytes: sizeOf(listing) }, files };
}

async function countedFolder(job: Job<Progress>, url: URL): Promise<ModelFolder> {
  const { files } = await readManifest(urlFolder(url), job.signal);
  return urlFolder(url, downloadCounter(job, sizeOf(files)));
}

export async function addFolder({ signal }: Job, folder: ModelFolder, name: string): Promise<ModelCard> {
  const model = await copy(folder, name, signal);
  signal.throwIfAborted();
  await (await database()).put('models', model).catch((error) => {
    throw new ModelError(`The browser would not store ${name}. Free some space. ${messageOf(error)}`);
  });
  return model.card;
}

export async function addUrl(job: Job<Progress>, address: string): Promise<ModelCard> {
  const url = new URL(address, SITE_URL);
  const name = url.pathname
    .replace(/\/(model\.json)?$/, '')
    .split('/')
    .at(-1);
  return addFolder(job, await countedFolder(job, url), name || url.host);
}

/** The site's copy if it differs from the stored one, and the stored one if the site cannot be reached. */
async function siteFiles(job: Job<Progress>, name: string): Promise<Map<string, Blob>> {
  const key = `site:${name}`;
  const url = new URL(`models/${encodeURIComponent(name)}/`, SITE_URL);
  const stored = await (await database()).get('models', key);
  if (stored) {
    const offered = await readManifest(urlFolder(url), AbortSignal.timeout(3000)).catch(() => undefined);
    if (!offered || offered.hash === stored.card.hash) return stored.files;
  }
  const model = await copy(await countedFolder(job, url), name, job.signal, key);
  // With no room to keep it, it still runs, and the list of models shows that it is not stored.
  await (await database()).put('models', model).catch(() => {});
  return model.files;
}

export function siteFolder(job: Job<Progress>, name: string): ModelFolder {
  return blobFolder(name, siteFiles(job, name));
}

export async function folderOf(job: Job<Progress>, key: string): Promise<ModelFolder> {
  const siteName = /^site:(.*)/.exec(key)?.[1];
  if (siteName) return blobFolder(siteName, await siteFiles(job, siteName));
  const stored = await (await database()).get('models', key);
  if (!stored) throw new ModelError('The model is no longer stored in this browser. Add it again.');
  return blobFolder(stored.card.name, stored.files);
}

/** Fetches a file of the site once, and from then on has it offline. */
export async function fetchAndKeep(path: string): Promise<Response> {
  const url = new URL(path, SITE_URL);
  const cache = await caches.open('foreword-data');
  const kept = await cache.match(url, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(url);
  const isPage = response.headers.get('Content-Type')?.startsWith('text/html');
  if (response.ok && !isPage) await cache.put(url, response.clone()).catch(() => {});
  return response;
}
