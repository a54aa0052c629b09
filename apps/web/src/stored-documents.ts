// Puts whole documents into the database, and takes them out.

import type { IDBPTransaction, StoreNames } from 'idb';
import { database, keysOf, type Schema, type StoredDocument } from './database.ts';
import { announce } from './tabs.ts';

export const DOCUMENT_STORES = ['documents', 'files', 'rows', 'contents', 'edits'] as const;

export type Writing = IDBPTransaction<Schema, StoreNames<Schema>[], 'readwrite'>;

/** All of `work`'s requests take effect, or none. It gives them, so that none fails unheard. */
export async function write(
  stores: readonly StoreNames<Schema>[],
  work: (writing: Writing) => Promise<unknown>[] | Promise<Promise<unknown>[]>,
): Promise<void> {
  const writing = (await database()).transaction([...stores], 'readwrite');
  try {
    await Promise.all([writing.done, Promise.resolve(work(writing)).then((requests) => Promise.all(requests))]);
  } catch (error) {
    const isFull = (writing.error ?? (error as Error))?.name === 'QuotaExceededError';
    throw isFull ? new Error("The browser's storage is full. Free some space, or remove a model or a memory.") : error;
  }
}

const deleteReleased = (writing: Writing, id: string) => [
  writing.objectStore('contents').delete(id),
  writing.objectStore('edits').delete(keysOf(id)),
];

export function putDocument(writing: Writing, { card, content, edits }: StoredDocument): Promise<unknown>[] {
  return [
    writing.objectStore('documents').put(card),
    writing.objectStore('files').put(content, card.id),
    ...Array.from(edits, ([start, edit]) => writing.objectStore('rows').put({ document: card.id, start, edit })),
    ...deleteReleased(writing, card.id),
  ];
}

export async function storeDocument(document: StoredDocument): Promise<void> {
  await write(DOCUMENT_STORES, (writing) => putDocument(writing, document));
  announce({ kind: 'documents' });
}

export async function removeDocument(id: string): Promise<void> {
  await write(DOCUMENT_STORES, (writing) => [
    writing.objectStore('documents').delete(id),
    writing.objectStore('files').delete(id),
    writing.objectStore('rows').delete(keysOf(id)),
    ...deleteReleased(writing, id),
  ]);
  announce({ kind: 'documents' });
}
