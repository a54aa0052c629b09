// The stored memories and glossaries as the page knows them, kept up with every tab's changes.

import { Glossary } from '@foreword/translation/resources';
import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { database, type MemoryCard, type StoredGlossary } from '../database.ts';
import { type LanguagePair, pairFit } from '../languages.ts';
import { onNews } from '../tabs.ts';
import { desk } from '../workers.ts';

export const memories = signal<MemoryCard[]>([]);
export const glossaries = signal<StoredGlossary[]>([]);
/** It changes whenever the desk's memory does. */
export const memoryVersion = signal(0);

export const serving = <Card extends { languages: LanguagePair }>(cards: readonly Card[], languages: LanguagePair) =>
  cards.filter((card) => pairFit(languages, card.languages) > 0);

export function glossaryFor(languages: LanguagePair): ReadonlySignal<Glossary> {
  return computed(() => new Glossary(serving(glossaries.value, languages).flatMap(({ terms }) => terms)));
}

export async function readResources(): Promise<void> {
  const store = await database();
  [memories.value, glossaries.value] = await Promise.all([store.getAll('memories'), store.getAll('glossaries')]);
}

onNews((news) => {
  if (news.kind === 'memories' || news.kind === 'glossaries') readResources().catch(() => {});
  if (news.kind === 'memories' || news.kind === 'documents' || news.kind === 'confirmed') {
    // A failure shows at the next search.
    desk('hear', [news]).catch(() => {});
    memoryVersion.value++;
  }
});
