// The models that can be chosen: those that the site offers, and those stored in this browser.

import type { Manifest, Progress } from '@foreword/core';
import { signal } from '@preact/signals';
import { database, type ModelCard } from '../database.ts';
import type { CallOptions } from '../jobs.ts';
import { Action } from '../ui/action.tsx';
import { engine } from '../workers.ts';

export interface ListedModel extends ModelCard {
  isStored: boolean;
  isOwn: boolean;
}

/** `undefined` until the first listing is in. */
export const models = signal<ListedModel[]>();
export const listingProblem = signal<string>();

/** One import at a time, which goes on whichever view is open. */
export const hubImport = new Action();

let offered: Promise<ModelCard[]> | undefined;

async function fetchOffered(): Promise<ModelCard[]> {
  const response = await fetch('models/index.json', { cache: 'no-cache' });
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const listed: (Manifest & { name: string; bytes: number })[] = await response.json();
  return listed.map((model) => ({ ...model, key: `site:${model.name}` }));
}

export async function refreshModels(): Promise<void> {
  const report = (problem: string) => (error: Error) => {
    listingProblem.value = `${problem} (${error.message}).`;
    return [];
  };
  offered ??= fetchOffered().catch(
    report("The site's list of models could not be fetched, so only stored ones are shown"),
  );
  const site = await offered;
  const stored = await database()
    .then((store) => store.getAll('models'))
    .catch(report("The browser's storage is blocked. Allow site data for this page"));
  const cards = new Map([...site, ...stored.map(({ card }) => card), ...site].map((card) => [card.key, card]));
  models.value = Array.from(cards.values(), (card) => ({
    ...card,
    isOwn: card.key.startsWith('own:'),
    isStored: stored.some((model) => model.card.key === card.key && model.card.hash === card.hash),
  }));
}

/** For work that may have stored a model. From then on there is a use for the app offline, so it keeps itself too. */
export async function storing<T>(work: Promise<T>): Promise<T> {
  const result = await work;
  await refreshModels();
  navigator.serviceWorker?.register('service-worker.js').catch(() => {});
  return result;
}

export function importFromHub(id: string, language?: string): Promise<ModelCard | undefined> {
  void navigator.storage?.persist?.();
  return hubImport.run('Asking the hub', (options: CallOptions<Progress>) =>
    storing(engine('importFromHub', [id, language], options)),
  );
}

export async function removeModel(key: string): Promise<void> {
  await (await database()).delete('models', key);
  await refreshModels();
}
