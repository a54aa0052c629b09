// Stores memories and glossaries. What is stored already is not stored again.

import type { Term } from '@foreword/core';
import { database, type MemoryCard, newId, type StoredGlossary, type Unit } from '../database.ts';
import type { LanguagePair } from '../languages.ts';
import { unusedName } from '../names.ts';
import { type Writing, write } from '../stored-documents.ts';

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const inPair = <Card extends { languages: LanguagePair }>(cards: Card[], languages: LanguagePair) =>
  cards.filter((card) => isSame(card.languages, languages));
const namesOf = (cards: readonly { name: string }[]) => cards.map(({ name }) => name);

/** Each gives its requests, and none if there is nothing new. */
export async function putMemory(writing: Writing, card: Omit<MemoryCard, 'id' | 'unitCount'>, units: Unit[]) {
  const others = inPair(await writing.objectStore('memories').getAll(), card.languages);
  for (const { id, unitCount } of others) {
    if (unitCount === units.length && isSame(await writing.objectStore('units').get(id), units)) return [];
  }
  const own = { ...card, id: newId(), name: unusedName(card.name, namesOf(others)), unitCount: units.length };
  return [writing.objectStore('memories').put(own), writing.objectStore('units').put(units, own.id)];
}

/** A pair has one glossary of the user's own terms, which more of them join. */
export async function putGlossary(writing: Writing, glossary: Omit<StoredGlossary, 'id'>) {
  const store = writing.objectStore('glossaries');
  const others = inPair(await store.getAll(), glossary.languages);
  const own = glossary.isOwn && others.find(({ isOwn }) => isOwn);
  if (own) {
    const terms = mergedTerms([...own.terms, ...glossary.terms]);
    return isSame(terms, own.terms) ? [] : [store.put({ ...own, terms })];
  }
  if (others.some(({ terms }) => isSame(terms, glossary.terms))) return [];
  return [store.put({ ...glossary, id: newId(), name: unusedName(glossary.name, namesOf(others)) })];
}

/** One entry for each source, with all its targets. */
export function mergedTerms(terms: readonly Term[]): Term[] {
  const merged = new Map<string, Set<string>>();
  for (const { source, targets } of terms) merged.set(source, new Set([...(merged.get(source) ?? []), ...targets]));
  return Array.from(merged, ([source, targets]) => ({ source, targets: [...targets] }));
}

/** Says whether it was new. */
export async function storeIfNew(put: (writing: Writing) => Promise<Promise<unknown>[]>): Promise<boolean> {
  let isNew = false;
  await write(['memories', 'units', 'glossaries'], async (writing) => {
    const requests = await put(writing);
    isNew = requests.length > 0;
    return requests;
  });
  return isNew;
}

export function removeMemory(id: string): Promise<void> {
  return write(['memories', 'units'], (writing) => [
    writing.objectStore('memories').delete(id),
    writing.objectStore('units').delete(id),
  ]);
}

/** With a `source`, only that term goes. */
export async function removeTerms(id: string, source?: string): Promise<void> {
  const store = (await database()).transaction('glossaries', 'readwrite').store;
  const glossary = await store.get(id);
  const terms = glossary?.terms.filter((term) => source !== undefined && term.source !== source) ?? [];
  await Promise.all([terms.length > 0 ? store.put({ ...glossary!, terms }) : store.delete(id), store.transaction.done]);
}
