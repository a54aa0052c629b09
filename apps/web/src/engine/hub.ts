// Imports a checkpoint from the Hugging Face hub, converting it here in the browser.

import { ModelError, messageOf, modelFiles, type Progress } from '@foreword/core';
import { importedModel, startConversion } from 'foreword/embed';
import { checkpointInBlobs, creditOf, fetchListing, HUB_URL, isRefusal, type Listing, parseHubId } from 'foreword/hub';
import type { Job } from '../jobs.ts';
import { addFolder, blobFolder, downloadCounter, sitePlugins, toBlob } from './shelf.ts';

export interface HubOffer {
  id: string;
  bytes: number;
  licence: string | undefined;
}

const hubUrl = HUB_MIRROR ?? HUB_URL;
const MAX_DOWNLOAD_BYTES = 3e9;
/** A larger checkpoint is stored as int8, and a smaller one as f16. */
const LARGE_BYTES = 1.5e9;
const SETTINGS_AND_VOCABULARIES =
  /^(config|tokenizer_config|(target_)?vocab)\.json$|\.spm$|^(spiece|sentencepiece\.bpe)\.model$/;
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

/** Imports a checkpoint as far as its weights. Some lack the pair, and some were published with a wrong vocabulary. */
async function canImport(
  id: string,
  listing: Listing,
  language: string | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const whole = checkpointInBlobs(id, listing, { hubUrl, signal });
  const reachedWeights = new Error('Only the weights are left');
  let transferFailure: unknown;
  const read = async (name: string) => {
    if (WEIGHTS.some((pattern) => pattern.test(name))) throw reachedWeights;
    return whole.read(name).catch((error) => {
      if (whole.files.includes(name)) transferFailure = error;
      throw error;
    });
  };
  const context = {
    pretrained: { name: id, files: whole.files, read },
    options: language ? { language } : {},
    signal,
    progress() {},
    log() {},
  };
  const outcome = await startConversion(context).catch((error) => error);
  if (transferFailure) throw transferFailure;
  return outcome === reachedWeights;
}

/** The first of these that the hub has, and that can be imported for the pair. */
export async function findOnHub({ signal }: Job, ids: string[], language?: string): Promise<HubOffer | undefined> {
  for (const id of ids) {
    const listing = await list(id, signal);
    if (listing && (await canImport(id, listing, language, signal))) {
      return { id, bytes: downloadBytes(listing), licence: listing.licence };
    }
  }
  return undefined;
}

/** `language` is a pair such as `fr-en`, which some checkpoints need. */
export async function importFromHub(job: Job<Progress>, source: string, language?: string) {
  const { signal, tell } = job;
  const id = parseHubId(source);
  if (!id) throw new ModelError('That is not a hub id, such as Helsinki-NLP/opus-mt-fr-en.');
  const listing = await list(id, signal);
  if (!listing) throw new ModelError(`The hub has no public model called ${id}.`);
  const total = downloadBytes(listing);
  if (total > MAX_DOWNLOAD_BYTES) throw new ModelError(`${id} is larger than the 3 GB that a browser can import.`);
  const pretrained = checkpointInBlobs(id, listing, { hubUrl, signal }, downloadCounter(job, total));
  const context = { pretrained, options: language ? { language } : {}, signal, progress: tell, log() {} };
  const storage = total > LARGE_BYTES ? 'int8' : 'f16';
  const origin = { licence: listing.licence, credit: creditOf(id, listing.commit) };
  const model = await importedModel(context, { ...origin, storage, plugins: await sitePlugins() }).catch((error) => {
    // The importers' advice names the command line's flag.
    throw new ModelError(`Cannot import ${id}: ${messageOf(error).replaceAll('--language', 'the language pair')}`);
  });
  // Speech has to be recognised as fast as it comes, and int8 is the fastest.
  if (model.info.input === 'audio') model.info.storage = 'int8';
  const files = new Map<string, Blob>();
  for await (const [file, bytes] of modelFiles(model)) files.set(file, toBlob(bytes));
  const name = id.split('/').at(-1)!;
  return addFolder(job, blobFolder(name, files), name);
}
