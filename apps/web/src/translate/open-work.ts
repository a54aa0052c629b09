// Which document this tab has open. Those that it has left stay in memory, with their undo steps and anything unsaved.

import { signal } from '@preact/signals';
import { removeDocument } from '../stored-documents.ts';
import { type News, onNews } from '../tabs.ts';
import { Action } from '../ui/action.tsx';
import { forget, stored } from '../ui/stored.ts';
import { desk, keepAppOffline } from '../workers.ts';
import { readResources } from './resources.ts';
import { placeSetting, Work } from './work.ts';

/** Empty when none is open. */
export const openDocumentId = stored('document', '', { perTab: true });
export const openWork = signal<Work>();
export const opening = new Action();
const works = signal<Work[]>([]);

export const unsavedWorks = () => works.value.filter(({ saver }) => saver.unsaved.value);

async function read(id: string): Promise<Work | undefined> {
  const missed: News[] = [];
  const stop = onNews((news) => missed.push(news));
  const [document] = await Promise.all([desk('readDocument', [id]), readResources()]).finally(stop);
  if (!document) return undefined;
  const known = works.peek().find(({ card }) => card.id === id);
  if (known) return known;
  const work = new Work(document);
  works.value = [...works.peek(), work];
  for (const news of missed) void work.saver.hear(news);
  keepAppOffline();
  return work;
}

/** Also tries again one that could not be opened. */
export function reopen(id: string): void {
  openDocumentId.value = '';
  openDocumentId.value = id;
}

export async function removeWork(id: string): Promise<void> {
  await removeDocument(id);
  for (const work of works.peek()) if (work.card.id === id) work.pretranslation.cancel();
  works.value = works.peek().filter(({ card }) => card.id !== id);
  forget(placeSetting(id));
}

openDocumentId.subscribe(async (id) => {
  opening.cancel();
  // Two documents may need two models, and the engine holds one for the editor.
  for (const work of works.peek()) if (id && work.card.id !== id) work.pretranslation.cancel();
  openWork.value = works.peek().find(({ card }) => card.id === id);
  if (!id || openWork.peek()) return;
  const work = await opening.run('Opening the document', () => read(id));
  if (work) openWork.value = work;
});

onNews((news) => {
  for (const { saver } of works.peek()) void saver.hear(news);
});

addEventListener('beforeunload', (event) => {
  if (unsavedWorks().length > 0) event.preventDefault();
});
