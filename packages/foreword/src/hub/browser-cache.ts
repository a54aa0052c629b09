// A hub id as a model in a page or a worker: imported once, into the browser's Cache Storage.

import { ForewordError, ModelError, type ModelFolder, modelFiles } from '@foreword/core';
import { importedModel } from '../convert.ts';
import type { HostOptions } from '../host.ts';
import { checkpointInBlobs, creditOf, describeFailure, fetchListing, HUB_URL } from '../hub.ts';
import type { ImportCache } from './id.ts';

const CACHE = 'foreword-models';

/** Only a key in the cache. It is never fetched. */
const urlOf = (key: string, file: string) => new URL(`/${CACHE}/${key}/${file}`, location.href);

export async function browserCache(id: string, host: HostOptions): Promise<ImportCache<ModelFolder>> {
  const { signal = new AbortController().signal, progress = () => {}, log = () => {}, plugins } = host;
  const cache = await caches.open(CACHE);
  const folderOf = (key: string): ModelFolder => ({
    name: id,
    async read(file) {
      const response = await cache.match(urlOf(key, file));
      if (!response) throw new ModelError(`it has no ${file}.`);
      return new Uint8Array(await response.arrayBuffer());
    },
  });

  async function add(key: string, options: object): Promise<ModelFolder> {
    const connection = { hubUrl: (host.hubUrl ?? HUB_URL).replace(/\/+$/, ''), signal, log };
    const listing = await fetchListing(id, 'main', connection).catch((cause) => {
      throw new ModelError(`it is not a folder, and ${describeFailure(cause)}`, { cause });
    });
    let bytes = 0;
    const pretrained = checkpointInBlobs(id, listing, connection, (count) => {
      bytes += count;
      progress({ stage: 'Downloading (MB)', done: Math.ceil(bytes / 1e6) });
    });
    const origin = { licence: listing.licence, credit: creditOf(id, listing.commit) };
    const model = await importedModel(
      { pretrained, options, signal, progress, log },
      { ...origin, storage: 'int8', plugins },
    );
    // model.json comes last, so an import that is cut short is not found.
    for await (const [file, content] of modelFiles(model)) {
      await cache.put(urlOf(key, file), new Response(content as Uint8Array<ArrayBuffer>));
    }
    return folderOf(key);
  }

  return {
    find: async (key) => ((await cache.match(urlOf(key, 'model.json'))) ? folderOf(key) : undefined),
    add: (key, options) =>
      add(key, options).catch((cause) => {
        signal.throwIfAborted();
        throw cause instanceof ForewordError
          ? new ModelError(`Cannot import ${id}: ${cause.message}`, { cause })
          : cause;
      }),
  };
}
