// Imports a checkpoint from the Hugging Face hub, converting it here in the browser.

import { download, ModelError, messageOf, type Progress, packModel } from '@foreword/core';
import { convertPretrained } from 'foreword/embed';
import { creditOf, fetchListing, HUB_URL, isRefusal, type Listing, parseHubId } from 'foreword/hub';
import type { Job } from '../jobs.ts';
import { addFolder, blobFolder, downloadCounter, sitePlugins, toBlob } from './shelf.ts';

export interface HubOffer {
  id: string;
  bytes: number;
  licence: string | undefined;
}

const hubUrl = HUB_MIRROR ?? HUB_URL;
const MAX_DOWNLOAD_BYTES = 1.5e9;
const SETTINGS_AND_VOCABULARIES = /^(config|tokenizer_config|(target_)?vocab)\.json$|\.spm$|^spiece\.model$/;
const WEIGHTS = [/^model.*\.safetensors/, /^pytorch_model.*\.bin/];

/** What an importer will read. A checkpoint often holds its weights in several formats. */
function downloadBytes({ files }: Listing): number {
  const weights = WEIGHTS.find((pattern) => files.some(({ path }) => pattern.test(path)));
  const needed = files.filter(({ path }) => SETTINGS_AND_VOCABULARIES.test(path) || weights?.test(path));
  return needed.reduce((sum, { size }) => sum + size, 0);
}

async function list(id: string, signal: AbortSignal): Promise<Listing | undefined> {
  try {
    return await fetchListing(id, 'main', { hubUrl, signal });
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw new ModelError(`The Hugging Face hub could not be reached (${messageOf(error)}).`);
  }
}

/** The first of these that the hub has. */
export async function findOnHub({ signal }: Job, ids: string[]): Promise<HubOffer | undefined> {
  for (const id of ids) {
    const listing = await list(id, signal);
    if (listing) return { id, bytes: downloadBytes(listing), licence: listing.licence };
  }
  return undefined;
}

async function isIntact(bytes: Uint8Array, { oid, lfs }: Listing['files'][number]): Promise<boolean> {
  const hashed = lfs ? bytes : await new Blob([`blob ${bytes.length}\0`, toBlob(bytes)]).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest(lfs ? 'SHA-256' : 'SHA-1', hashed as BufferSource));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('') === (lfs?.oid ?? oid);
}

/** `language` is a pair such as `fr-en`, which some checkpoints need. */
export async function importFromHub(job: Job<Progress>, source: string, language?: string) {
  const { signal, tell } = job;
  const id = parseHubId(source);
  if (!id) throw new ModelError('That is not a hub id, such as Helsinki-NLP/opus-mt-fr-en.');
  const listing = await list(id, signal);
  if (!listing) throw new ModelError(`The hub has no public model called ${id}.`);
  const total = downloadBytes(listing);
  if (total > MAX_DOWNLOAD_BYTES) throw new ModelError(`${id} is larger than the 1.5 GB that a browser can import.`);
  const count = downloadCounter(job, total);

  async function read(name: string): Promise<Uint8Array> {
    const file = listing!.files.find(({ path }) => path === name);
    if (!file) throw new ModelError(`it has no ${name}.`);
    const bytes = await download(
      new URL(`${hubUrl}/${id}/resolve/${listing!.commit}/${name}`),
      file.size,
      signal,
      count,
    );
    if (!(await isIntact(bytes, file)))
      throw new ModelError(`${name} is not the file that the hub describes. Try again.`);
    if (WEIGHTS.some((pattern) => pattern.test(name))) tell({ stage: 'Converting', done: 0 });
    return bytes;
  }

  const pretrained = { name: id, files: listing.files.map(({ path }) => path), read };
  const context = { pretrained, options: language ? { language } : {}, signal, progress: tell, log() {} };
  const model = await convertPretrained(context, await sitePlugins()).catch((error) => {
    // The importers' advice names the command line's flag.
    throw new ModelError(`Cannot import ${id}: ${messageOf(error).replaceAll('--language', 'the language pair')}`);
  });
  const info = {
    licence: listing.licence,
    credit: creditOf(id, listing.commit),
    ...model.info,
    storage: 'f16' as const,
  };
  const files = Array.from(await packModel({ ...model, info }), ([name, bytes]) => [name, toBlob(bytes)] as const);
  const name = id.split('/').at(-1)!;
  return addFolder(job, blobFolder(name, new Map(files)), name);
}
