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
import { baseLanguage } from '@foreword/text';
import { loadPlugin } from 'foreword/embed';
import { DATA_CACHE, database, type ModelCard, type StoredModel } from '../database.ts';
import type { Job } from '../jobs.ts';
import { unusedName } from '../names.ts';

/** The workers' scripts lie in the site's `assets` folder. */
const SITE_URL = new URL(/* @vite-ignore */ '../', import.meta.url);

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

/** `givenName` is set if the model is stored under another name than it came with. */
export type AddedModel = ModelCard & { givenName?: string };

/** Files that are stored already keep their name, and two models never share one. */
export async function addFolder({ signal }: Job, folder: ModelFolder, name: string): Promise<AddedModel> {
  const model = await copy(folder, name, signal);
  signal.throwIfAborted();
  const own = (await (await database()).getAll('models'))
    .map(({ card }) => card)
    .filter(({ key }) => /^own:/.test(key));
  const names = own.map((card) => card.name);
  model.card.name = own.find(({ key }) => key === model.card.key)?.name ?? unusedName(name, names);
  await (await database()).put('models', model).catch((error) => {
    throw new ModelError(`The browser would not store ${name}. Free some space. ${messageOf(error)}`);
  });
  return { ...model.card, ...(model.card.name !== name && { givenName: name }) };
}

/** As an address bar reads it: what starts with a host needs no scheme. Any other path is the site's. */
function urlOf(address: string): URL {
  const host = /^(?:localhost|\[[\da-f:]+\]|[\w-]+(?:\.[\w-]+)+|[\w-]+(?=:\d))(?::\d+)?(?=\/|$)/i.exec(address)?.[0];
  const scheme = /^(?:localhost|127\.[\d.]+|\[::1\])(?::|$)/i.test(host ?? '') ? 'http://' : 'https://';
  const whole = host ? scheme + address : address;
  const url = URL.canParse(whole, SITE_URL) ? new URL(whole, SITE_URL) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new ModelError(
    'That is not a web address, such as https://example.org/my-model/. Add a local folder as a folder.',
  );
}

function folderName({ pathname, host }: URL): string {
  const name = /([^/]*)\/?$/.exec(pathname.replace(/\/model\.json$/, ''))![1] || host;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** A browser gives one error for every cause, but a request that reads no answer tells CORS from the others. */
async function whyUnreachable(url: URL, signal: AbortSignal): Promise<string> {
  if (SITE_URL.protocol === 'https:' && url.protocol === 'http:') return 'A secure page can fetch only by HTTPS.';
  const answer = await fetch(url, { method: 'HEAD', mode: 'no-cors', signal }).catch(() => undefined);
  if (answer) return `${url.host} does not let other sites read its files. It has to allow CORS.`;
  // An isolated page is refused that request too.
  return `${url.host} could not be reached${crossOriginIsolated ? ', or does not allow CORS' : ''}.`;
}

export async function addUrl(job: Job<Progress>, address: string): Promise<AddedModel> {
  const url = urlOf(address);
  const folder = await countedFolder(job, url).catch(async (error) => {
    let cause = error;
    while (cause?.cause) cause = cause.cause;
    throw cause instanceof TypeError ? new ModelError(await whyUnreachable(url, job.signal)) : error;
  });
  return addFolder(job, folder, folderName(url));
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

/** Those that this worker has asked for. It asks once, however many models use the dictionary. */
const dictionaryFiles = new Set<string>();

/** After a load, notes on a stored model what it needed of the dictionary. */
export async function noteDictionaryUse(key: string): Promise<void> {
  const noting = (await database()).transaction('models', 'readwrite');
  const model = await noting.store.get(key);
  const isDue = model && !model.dictionaryFiles && model.card.languages.some((tag) => baseLanguage(tag) === 'ja');
  await Promise.all([isDue && noting.store.put({ ...model, dictionaryFiles: [...dictionaryFiles] }), noting.done]);
}

/** Fetches a file of the Japanese dictionary once, and from then on has it offline. */
export async function fetchDictionaryFile(file: string): Promise<Response> {
  const url = new URL(`japanese-dictionary/${file}`, SITE_URL);
  dictionaryFiles.add(url.href);
  const cache = await caches.open(DATA_CACHE);
  const kept = await cache.match(url, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(url);
  const isPage = response.headers.get('Content-Type')?.startsWith('text/html');
  if (response.ok && !isPage) await cache.put(url, response.clone()).catch(() => {});
  return response;
}
