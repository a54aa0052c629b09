// Reads a checkpoint from the Hugging Face hub, through a cache on disk that also serves when offline.
// The client's own cache is not used: it reports no progress, checks no hash and prints to stdout.

import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Context, ModelError } from '@foreword/core';
import { cacheFolder, replaceFile, unlessMissing } from '@foreword/core/node/internal';
import {
  type Connection,
  creditOf,
  describeFailure,
  downloadFile,
  fetchListing,
  HUB_URL,
  isRefusal,
  type Listing,
  listingSchema,
} from '../hub.ts';
import type { PretrainedSource } from './pretrained-source.ts';

type Reporting = Pick<Context, 'signal' | 'progress' | 'log'> & { hubUrl?: string };

const MEGABYTE = 1e6;

export async function openHub(id: string, revision: string, reporting: Reporting): Promise<PretrainedSource> {
  const folder = join(cacheFolder(), 'hub', id.replace('/', '@'));
  const connection = await connect(reporting);
  const listing = await listRevision(id, revision, folder, connection);
  const { commit, files, licence } = listing;
  return {
    name: id,
    files: files.map(({ path }) => path),
    licence,
    credit: creditOf(id, commit),
    async locate(name) {
      const path = join(folder, commit, name);
      if (existsSync(path)) return path;
      if (isOffline()) throw new ModelError(`HF_HUB_OFFLINE is set, and ${name} is not in the cache.`);
      const { size } = files.find((listed) => listed.path === name)!;
      await mkdir(dirname(path), { recursive: true });
      const chunks = withProgress(downloadFile(id, listing, name, connection), name, size, reporting);
      await replaceFile(path, chunks, { signal: reporting.signal });
      return path;
    },
  };
}

/** Every file then comes from this one commit, even if the branch moves meanwhile. */
async function listRevision(name: string, revision: string, folder: string, connection: Connection) {
  const saved = join(folder, `${encodeURIComponent(revision)}.json`);
  const cached = await unlessMissing(readFile(saved, 'utf8'));
  let listing: Listing;
  try {
    if (isOffline()) throw new ModelError('HF_HUB_OFFLINE is set, and the model is not in the cache.');
    listing = await fetchListing(name, revision, { ...connection, waits: cached === undefined });
  } catch (error) {
    connection.signal.throwIfAborted();
    if (cached === undefined || isRefusal(error))
      throw new ModelError(`it is not a folder, and ${describeFailure(error)}`, { cause: error });
    connection.log?.({ event: 'hub-offline', message: `Using the cached copy of ${name}, without the hub.` });
    return listingSchema.parse(JSON.parse(cached));
  }
  await mkdir(folder, { recursive: true });
  await replaceFile(saved, JSON.stringify(listing));
  return listing;
}

async function* withProgress(chunks: AsyncIterable<Uint8Array>, name: string, size: number, { progress }: Reporting) {
  const started = performance.now();
  let received = 0;
  for await (const chunk of chunks) {
    received += chunk.length;
    progress({
      stage: `Downloading ${name} (MB)`,
      done: Math.ceil(received / MEGABYTE),
      total: Math.ceil(size / MEGABYTE),
      secondsLeft: ((performance.now() - started) / 1000) * (size / received - 1),
    });
    yield chunk;
  }
}

/** The variables are those of the hub's Python client. */
async function connect({ signal, log, hubUrl: given }: Reporting): Promise<Connection> {
  const accessToken = process.env.HF_TOKEN?.trim() || undefined;
  // `fetch` refuses these too, but with a message that repeats the token.
  if (/[^ -~]/.test(accessToken ?? ''))
    throw new ModelError('HF_TOKEN holds a line break or a character beyond ASCII.');
  const hubUrl = (given || process.env.HF_ENDPOINT || HUB_URL).replace(/\/+$/, '');
  return { hubUrl, accessToken, signal, log, fetch: await fetchThroughProxy() };
}

/** Node's own `fetch` ignores the proxy variables. `undici` reads NO_PROXY itself. */
async function fetchThroughProxy(): Promise<typeof fetch | undefined> {
  const [httpProxy, httpsProxy] = ['http_proxy', 'https_proxy'].map((name) => {
    const value = [name, 'all_proxy'].flatMap((own) => process.env[own] || process.env[own.toUpperCase()] || [])[0];
    const url = value === undefined || value.includes('://') ? value : `http://${value}`;
    // The value may hold a password, so it stays out of the message.
    if (url && !URL.canParse(url)) throw new ModelError(`${name.toUpperCase()} is not a URL.`);
    return url;
  });
  if (!httpProxy && !httpsProxy) return undefined;
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy: httpProxy ?? '', httpsProxy: httpsProxy ?? '' });
  const send: typeof undici.fetch = (url, init) => undici.fetch(url, { ...init, dispatcher });
  return send as unknown as typeof fetch;
}

function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}
