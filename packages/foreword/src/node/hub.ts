// Reads a checkpoint from the Hugging Face hub, through a cache on disk that also serves when offline.
// The client's own cache is not used: it reports no progress, checks no hash and prints to stdout.

import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Context, ModelError, messageOf } from '@foreword/core';
import { cacheFolder, unlessMissing } from '@foreword/core/node';
import { downloadFile, fileDownloadInfo, HubApiError, modelInfo } from '@huggingface/hub';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { type PretrainedSource, refuseLargeFile } from './pretrained-source.ts';

type Reporting = Pick<Context, 'signal' | 'progress' | 'log'>;

/** These become paths in the cache, so none may name another folder. */
const PLAIN_FILE = /^\w[\w.-]*$/;
export const HUB_ID = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const MEGABYTE = 1e6;

const listingSchema = z.object({
  sha: z.string().regex(/^[0-9a-f]{40}$/),
  filePaths: z.array(z.string()).transform((files) => files.filter((file) => PLAIN_FILE.test(file))),
  cardData: z.object({ license: z.string().optional().catch(undefined) }).nullish(),
});

export async function openHub(id: string, revision: string, reporting: Reporting): Promise<PretrainedSource> {
  const folder = join(cacheFolder(), 'hub', id.replace('/', '@'));
  const { sha, filePaths, cardData } = await listRevision(id, revision, folder, reporting);
  return {
    name: id,
    files: filePaths,
    licence: cardData?.license,
    credit: `${id} on the Hugging Face hub, at commit ${sha}`,
    async locate(file) {
      const path = join(folder, sha, file);
      if (existsSync(path)) return path;
      if (isOffline()) throw new ModelError(`HF_HUB_OFFLINE is set, and ${file} is not in the cache.`);
      await download({ repo: id, revision: sha, path: file }, path, reporting).catch((error) => {
        reporting.signal.throwIfAborted();
        throw new ModelError(`${file} could not be downloaded: ${describeFailure(error)}`, { cause: error });
      });
      return path;
    },
  };
}

/** Every file then comes from this one commit, even if the branch moves meanwhile. */
async function listRevision(name: string, revision: string, folder: string, { signal, log }: Reporting) {
  const saved = join(folder, `${encodeURIComponent(revision)}.json`);
  let listing: z.output<typeof listingSchema>;
  try {
    if (isOffline()) throw new ModelError('HF_HUB_OFFLINE is set, and the model is not in the cache.');
    const additionalFields = ['sha' as const, 'filePaths' as const, 'cardData' as const];
    listing = listingSchema.parse(await modelInfo({ ...connection(signal), name, revision, additionalFields }));
  } catch (error) {
    signal.throwIfAborted();
    const refused = error instanceof HubApiError && [401, 403, 404].includes(error.statusCode);
    const cached = refused ? undefined : await unlessMissing(readFile(saved, 'utf8'));
    if (cached === undefined)
      throw new ModelError(`it is not a folder, and ${describeFailure(error)}`, { cause: error });
    log({ event: 'hub-offline', message: `Using the cached copy of ${name}, without the hub.` });
    return listingSchema.parse(JSON.parse(cached));
  }
  await mkdir(folder, { recursive: true });
  await writeFileAtomic(saved, JSON.stringify(listing));
  return listing;
}

async function download(
  file: { repo: string; revision: string; path: string },
  destination: string,
  { signal, progress }: Reporting,
): Promise<void> {
  const request = { ...connection(signal), ...file };
  const downloadInfo = await fileDownloadInfo(request);
  if (!downloadInfo) throw new ModelError('the hub lists it, but does not have it.');
  const { size, etag } = downloadInfo;
  refuseLargeFile(file.path, size);
  const blob = await downloadFile({ ...request, downloadInfo, xet: false });
  const hash = createHash('sha256');
  const started = performance.now();
  let received = 0;
  async function* measure(chunks: AsyncIterable<Uint8Array>) {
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
  }

  const partial = `${destination}.${randomUUID()}.partial`;
  await mkdir(dirname(destination), { recursive: true });
  try {
    await pipeline(measure(blob!.stream()), createWriteStream(partial, { flush: true }), { signal });
    // The tag of a large file is its SHA-256.
    const expected = /\b[0-9a-f]{64}\b/.exec(etag)?.[0];
    if (received !== size || (expected && expected !== hash.digest('hex'))) {
      throw new ModelError('what arrived is not the file that the hub describes. Try again.');
    }
    await rename(partial, destination);
  } finally {
    await rm(partial, { force: true });
  }
}

/** The variables are those of the hub's Python client. */
function connection(signal: AbortSignal) {
  return {
    hubUrl: process.env.HF_ENDPOINT?.replace(/\/+$/, '') || undefined,
    accessToken: process.env.HF_TOKEN?.trim() || undefined,
    fetch: ((url, init) => fetch(url, { ...init, signal })) as typeof fetch,
  };
}

function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

function describeFailure(error: unknown): string {
  if (error instanceof ModelError) return error.message;
  if (error instanceof z.ZodError) return "the hub's answer is not a model's description.";
  if (!(error instanceof HubApiError)) {
    return `the request to the hub failed (${messageOf((error instanceof Error && error.cause) || error)}).`;
  }
  const advice =
    error.statusCode <= 404 ? 'Check the name and revision; a private model needs HF_TOKEN.' : 'Try later.';
  return `the hub answered with HTTP status ${error.statusCode}. ${advice}`;
}
