// The models that can be chosen: those that the site offers, and those stored in this browser.

import type { Manifest, Progress } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { signal } from '@preact/signals';
import { DATA_CACHE, database, type ModelCard, type StoredModel } from '../database.ts';
import type { AddedModel } from '../engine/shelf.ts';
import type { CallOptions } from '../jobs.ts';
import { Action } from '../ui/action.tsx';
import { downloader, engine, keepAppOffline } from '../workers.ts';

export interface ListedModel extends ModelCard {
  isStored: boolean;
  /** All that it needs is stored too. */
  isOffline: boolean;
  isOwn: boolean;
}

/** `undefined` until the first listing is in. */
export const models = signal<ListedModel[]>();
export const listingProblem = signal<string>();

/** One import at a time, which goes on whichever view is open. */
export const hubImport = new Action();

/** How long the stored models wait for the site's list. */
const PATIENCE_MS = 3000;

let offered: Promise<ModelCard[]> | undefined;

async function fetchOffered(): Promise<ModelCard[]> {
  const response = await fetch('models/index.json', { cache: 'no-cache' });
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const listed: (Manifest & { name: string; bytes: number })[] = await response.json();
  return listed.map((model) => ({ ...model, key: `site:${model.name}` }));
}

/** Only loading it shows whether a model for Japanese uses the dictionary. */
const mayUseDictionary = ({ languages }: ModelCard) => languages.some((tag) => baseLanguage(tag) === 'ja');

/** Whether the starters that the model depends on are stored, and the dictionary. `cached` has URLs. */
function hasAllItNeeds(model: StoredModel, stored: StoredModel[], cached: string[], depth = 0): boolean {
  const { card, dictionaryFiles } = model;
  const hasStarter = (name: string) =>
    stored.some((own) => own.card.key === `site:${name}` && hasAllItNeeds(own, stored, cached, depth + 1));
  return (
    depth <= stored.length &&
    Object.keys(card.dependencies ?? {}).every(hasStarter) &&
    (dictionaryFiles?.every((url) => cached.includes(url)) ?? !mayUseDictionary(card))
  );
}

async function cachedUrls(): Promise<string[]> {
  return (await (await caches.open(DATA_CACHE)).keys()).map(({ url }) => url);
}

/** Late lists are taken up when they come. */
function withPatience(list: Promise<ModelCard[]>): Promise<ModelCard[]> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve([]);
      offered = Promise.resolve([]);
      void list.then(() => {
        offered = list;
        return refreshModels();
      });
    }, PATIENCE_MS);
    void list.then(resolve).then(() => clearTimeout(timer));
  });
}

export async function refreshModels(): Promise<void> {
  const report = (problem: string) => (error: Error) => {
    listingProblem.value = `${problem} (${error.message}).`;
    return [];
  };
  offered ??= withPatience(
    fetchOffered().catch(report("The site's list of models could not be fetched, so only stored ones are shown")),
  );
  const site = await offered;
  const stored = await database()
    .then((store) => store.getAll('models'))
    .catch(report("The browser's storage is blocked. Allow site data for this page"));
  const cards = new Map([...site, ...stored.map(({ card }) => card), ...site].map((card) => [card.key, card]));
  const cached = await cachedUrls().catch(() => []);
  models.value = Array.from(cards.values(), (card) => {
    const own = stored.find((model) => model.card.key === card.key && model.card.hash === card.hash);
    const isOffline = own !== undefined && hasAllItNeeds(own, stored, cached);
    return { ...card, isOwn: card.key.startsWith('own:'), isStored: own !== undefined, isOffline };
  });
}

/** For work that may have stored a model. From then on there is a use for the app offline, so it keeps itself too. */
export async function storing<T>(work: Promise<T>): Promise<T> {
  const result = await work.finally(refreshModels);
  keepAppOffline();
  return result;
}

export const isOffline = (key: string) => models.peek()?.some((model) => model.key === key && model.isOffline);

/** Also fetches what the new model needs of the site. If that fails the model stays, without its badge. */
export async function adding(work: Promise<AddedModel>, options: CallOptions<Progress>): Promise<AddedModel> {
  const card = await storing(work);
  if (!isOffline(card.key)) await storing(engine('keepOffline', [card.key], options)).catch(() => {});
  return card;
}

export function importFromHub(id: string, language?: string): Promise<AddedModel | undefined> {
  void navigator.storage?.persist?.();
  return hubImport.run('Asking the hub', (options: CallOptions<Progress>) =>
    adding(downloader('importFromHub', [id, language], options), options),
  );
}

export async function removeModel(key: string): Promise<void> {
  await (await database()).delete('models', key);
  await refreshModels();
}
