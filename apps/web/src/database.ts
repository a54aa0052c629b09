// All that the app keeps in the browser. The page and both workers open the same database.

import type { ModelInfo } from '@foreword/core';
import type { SentencePair, Span, Translation, XliffSegment } from '@foreword/text';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { LanguagePair } from './languages.ts';

export interface ModelCard extends Omit<ModelInfo, 'settings'> {
  /** `site:<name>` for a model that the site offers, and `own:<hash>` for one that the user added. */
  key: string;
  name: string;
  hash: string;
  bytes: number;
}

export interface StoredModel {
  card: ModelCard;
  files: Map<string, Blob>;
}

export interface DocumentCard {
  id: string;
  name: string;
  languages: LanguagePair;
  segmentCount: number;
  created: number;
}

export interface Segment extends XliffSegment {
  /** Where a plain text has the source. */
  start?: number;
}

/** A document as it was opened. It never changes. */
export interface DocumentContent {
  format: 'text' | 'xliff';
  text: string;
  segments: Segment[];
}

/** The work done on one segment. */
export interface Edit extends Translation {
  /** Characters taken from suggestions and matches, less those deleted since. */
  taken: number;
  /** Keys spent on choosing and taking them. */
  spent: number;
  /** Words taken from a suggestion that the model was unsure of. */
  doubts: Span[];
}

export interface MemoryCard {
  id: string;
  name: string;
  languages: LanguagePair;
  unitCount: number;
}

interface Schema extends DBSchema {
  models: { key: string; value: StoredModel };
  documents: { key: string; value: DocumentCard };
  contents: { key: string; value: DocumentContent };
  edits: { key: [document: string, segment: number]; value: Edit & { document: string; segment: number } };
  memories: { key: string; value: MemoryCard };
  units: { key: string; value: SentencePair[] };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>('foreword', 1, {
    upgrade(created) {
      created.createObjectStore('models', { keyPath: 'card.key' });
      created.createObjectStore('documents', { keyPath: 'id' });
      created.createObjectStore('contents');
      created.createObjectStore('edits', { keyPath: ['document', 'segment'] });
      created.createObjectStore('memories', { keyPath: 'id' });
      created.createObjectStore('units');
    },
    terminated() {
      opened = undefined;
    },
  });
  return opened;
}

export const editsOf = (document: string) => IDBKeyRange.bound([document, 0], [document, Number.POSITIVE_INFINITY]);

/** Unlike `randomUUID`, this also works on a page that is not secure, where one can still translate by hand. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');
