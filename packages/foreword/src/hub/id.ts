// Tells hub ids from other names of models, without loading the hub's client.

import { UnnamedLanguagesError } from '@foreword/core';

/** An id becomes a path in the cache, so neither part may name another folder. */
const HUB_ID = /^(\w[\w.-]*\/)?\w[\w.-]*$/;

/** The id in an id or in the URL of a model's page. */
export function parseHubId(source: string): string | undefined {
  return HUB_ID.exec(source.replace(/^https:\/\/huggingface\.co\/(.*?)\/?$/, '$1'))?.[0];
}

/** Where a model is expected, an id needs its owner, so that a misspelt starter's name is not sent to the hub. */
export function ownedHubId(source: string): string | undefined {
  const id = parseHubId(source);
  return id?.includes('/') ? id : undefined;
}

/** Where a platform keeps the models that hub ids were imported as. */
export interface ImportCache<Found> {
  find(key: string): Promise<Found | undefined>;
  /** Imports the model as int8, with these options for its importer. */
  add(key: string, options: { language?: string }): Promise<Found>;
}

/** One import serves all of a checkpoint's pairs. Only one that does not name them is imported for a pair. */
export async function importOnce<Found>(id: string, language: string | undefined, cache: ImportCache<Found>) {
  const pairKey = language && `${id}@${encodeURIComponent(language)}`;
  const found = (await cache.find(id)) ?? (pairKey ? await cache.find(pairKey) : undefined);
  if (found) return found;
  return cache.add(id, {}).catch((error: Error) => {
    if (pairKey && [error, error.cause].some((own) => own instanceof UnnamedLanguagesError)) {
      return cache.add(pairKey, { language });
    }
    throw error;
  });
}
