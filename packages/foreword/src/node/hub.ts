// Reads a checkpoint from the Hugging Face hub, through a cache on disk that also serves when offline.
// The client's own cache is not used: it reports no progress, checks no hash and prints to stdout.

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Context, ForewordError, ModelError, messageOf } from '@foreword/core';
import { cacheFolder, replaceFile, unlessMissing } from '@foreword/core/node';
import { z } from 'zod';
import { creditOf, fetchListing, HUB_URL, HubApiError, isRefusal, type Listing, listingSchema } from '../hub.ts';
import { type PretrainedSource, refuseLargeFile } from './pretrained-source.ts';

type Reporting = Pick<Context, 'signal' | 'progress' | 'log'>;

const MEGABYTE = 1e6;

export async function openHub(id: string, revision: string, reporting: Reporting): Promise<PretrainedSource> {
  const folder = join(cacheFolder(), 'hub', id.replace('/', '@'));
  const { commit, files, licence } = await listRevision(id, revision, folder, reporting);
  return {
    name: id,
    files: files.map(({ path }) => path),
    licence,
    credit: creditOf(id, commit),
    async locate(name) {
      const path = join(folder, commit, name);
      if (existsSync(path)) return path;
      if (isOffline()) throw new ModelError(`HF_HUB_OFFLINE is set, and ${name} is not in the cache.`);
      const file = files.find((listed) => listed.path === name)!;
      refuseLargeFile(name, file.size);
      await download(`${id}/resolve/${commit}/${name}`, file, path, reporting).catch((error) => {
        reporting.signal.throwIfAborted();
        throw new ModelError(`${name} could not be downloaded: ${describeFailure(error)}`, { cause: error });
      });
      return path;
    },
  };
}

/** Every file then comes from this one commit, even if the branch moves meanwhile. */
async function listRevision(name: string, revision: string, folder: string, { signal, log }: Reporting) {
  const saved = join(folder, `${encodeURIComponent(revision)}.json`);
  let listing: Listing;
  try {
    if (isOffline()) throw new ModelError('HF_HUB_OFFLINE is set, and the model is not in the cache.');
    listing = await fetchListing(name, revision, { ...connection(), signal });
  } catch (error) {
    signal.throwIfAborted();
    const cached = isRefusal(error) ? undefined : await unlessMissing(readFile(saved, 'utf8'));
    if (cached === undefined)
      throw new ModelError(`it is not a folder, and ${describeFailure(error)}`, { cause: error });
    log({ event: 'hub-offline', message: `Using the cached copy of ${name}, without the hub.` });
    return listingSchema.parse(JSON.parse(cached));
  }
  await mkdir(folder, { recursive: true });
  await replaceFile(saved, JSON.stringify(listing));
  return listing;
}

async function download(
  route: string,
  file: Listing['files'][number],
  destination: string,
  { signal, progress }: Reporting,
): Promise<void> {
  const { hubUrl, accessToken } = connection();
  // `fetch` drops the token when the hub redirects to its file servers.
  const headers = accessToken ? { authorization: `Bearer ${accessToken}` } : undefined;
  const response = await fetch(`${hubUrl}/${route}`, { headers, signal });
  if (!response.ok || !response.body) throw new ModelError(describeStatus(response.status));
  const { size, lfs } = file;
  const hash = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  const started = performance.now();
  let received = 0;
  async function* checked(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      received += chunk.length;
      if (received > size) break;
      hash.update(chunk);
      progress({
        stage: `Downloading ${file.path} (MB)`,
        done: Math.ceil(received / MEGABYTE),
        total: Math.ceil(size / MEGABYTE),
        secondsLeft: ((performance.now() - started) / 1000) * (size / received - 1),
      });
      yield chunk;
    }
    if (received !== size || hash.digest('hex') !== (lfs ?? file).oid) {
      throw new ModelError('what arrived is not the file that the hub describes. Try again.');
    }
  }

  await mkdir(dirname(destination), { recursive: true });
  await replaceFile(destination, checked(response.body), { signal });
}

/** The variables are those of the hub's Python client. */
function connection() {
  return {
    hubUrl: process.env.HF_ENDPOINT?.replace(/\/+$/, '') || HUB_URL,
    accessToken: process.env.HF_TOKEN?.trim() || undefined,
  };
}

function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

function describeFailure(error: unknown): string {
  if (error instanceof ForewordError) return error.message;
  if (error instanceof z.ZodError) return "the hub's answer is not a model's description.";
  if (error instanceof HubApiError) return describeStatus(error.statusCode);
  return `the transfer failed (${messageOf((error instanceof Error && error.cause) || error)}).`;
}

function describeStatus(status: number): string {
  const advice = status <= 404 ? 'Check the name and revision; a private model needs HF_TOKEN.' : 'Try later.';
  return `the hub answered with HTTP status ${status}. ${advice}`;
}
