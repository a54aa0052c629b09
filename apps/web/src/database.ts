// All that the app keeps in the browser. The page and its workers open the same database.

import type { ModelInfo, Term } from '@foreword/core';
import type { FormatName, Segment } from '@foreword/documents';
import type { InlineTag, Span } from '@foreword/text';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { LanguagePair } from './languages.ts';
import { announce, tellHere } from './tabs.ts';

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
  /** The URLs in `DATA_CACHE` that it needs. Known once a model for Japanese has been loaded. */
  dictionaryFiles?: string[];
}

export const DATA_CACHE = 'foreword-data';

export interface DocumentCard {
  id: string;
  name: string;
  languages: LanguagePair;
  /** The rows that it was opened with. */
  segmentCount: number;
  created: number;
  /** Its translations are kept out of other documents' matches. */
  isSample?: boolean;
}

/** A document as it was opened. It never changes. `rows.ts` tells how it is cut into the editor's rows. */
export interface Content {
  format: FormatName;
  file: Blob;
  encoding?: string | undefined;
  /** The file's own, which may be whole paragraphs. */
  segments: Segment[];
  notes: string[];
  /** A position is an offset into the segments' sources, joined with this. */
  joiner: string;
  /** The positions at which rows start, until the user joins or splits them. */
  cuts: number[];
}

/** The work done on one row. */
export interface Edit {
  target: string;
  confirmed: boolean;
  /** Characters taken from suggestions and matches, less those deleted since. */
  taken: number;
  /** Keys spent on choosing and taking them. */
  spent: number;
  /** Words taken from a suggestion that the model was unsure of. */
  doubts: Span[];
  confirmedAt?: number | undefined;
  /** What filled it in, as long as the user has neither edited nor confirmed it. */
  origin?: 'machine' | 'memory' | 'repetition' | undefined;
  /** What the model's own repairs left in doubt. */
  warnings?: string[] | undefined;
  /** The flags that the user has waved away. */
  dismissed?: string[] | undefined;
  /** No row starts here: the one before runs on. */
  isJoined?: boolean | undefined;
}

export interface StoredDocument {
  card: DocumentCard;
  content: Content;
  /** By position. */
  edits: Map<number, Edit>;
}

export interface MemoryCard {
  id: string;
  name: string;
  languages: LanguagePair;
  unitCount: number;
  created?: number;
}

export type Unit = [source: string, target: string, tags?: InlineTag[], context?: string];

export interface StoredGlossary {
  id: string;
  name: string;
  languages: LanguagePair;
  terms: Term[];
  /** It has the terms that the user added one by one. */
  isOwn?: boolean;
}

/** A document as database 1 had it. `desk/released.ts` converts it when it is first read. */
export interface ReleasedContent {
  format: 'text' | 'xliff';
  text: string;
  segments: Omit<Segment, 'locked'>[];
}

export interface Schema extends DBSchema {
  models: { key: string; value: StoredModel };
  documents: { key: string; value: DocumentCard };
  files: { key: string; value: Content };
  rows: { key: [document: string, start: number]; value: { document: string; start: number; edit: Edit } };
  memories: { key: string; value: MemoryCard };
  units: { key: string; value: Unit[] };
  glossaries: { key: string; value: StoredGlossary };
  contents: { key: string; value: ReleasedContent };
  edits: { key: [document: string, segment: number]; value: Edit & { document: string; segment: number } };
}

type Database = IDBPDatabase<Schema>;

export const OUTDATED = 'A newer version of the app has opened your work. Reload this page to go on.';

let opened: Promise<Database> | undefined;

async function open(): Promise<Database> {
  const store = await openDB<Schema>('foreword', 2, {
    upgrade(created, version) {
      if (version < 1) {
        created.createObjectStore('models', { keyPath: 'card.key' });
        created.createObjectStore('documents', { keyPath: 'id' });
        created.createObjectStore('contents');
        created.createObjectStore('edits', { keyPath: ['document', 'segment'] });
        created.createObjectStore('memories', { keyPath: 'id' });
        created.createObjectStore('units');
      }
      created.createObjectStore('files');
      created.createObjectStore('rows', { keyPath: ['document', 'start'] });
      created.createObjectStore('glossaries', { keyPath: 'id' });
      announce({ kind: 'database', state: 'open' });
    },
    blocked: () => announce({ kind: 'database', state: 'blocked' }),
    blocking(_version, wanted) {
      store.close();
      opened = undefined;
      if (wanted !== null) tellHere({ kind: 'database', state: 'outdated' });
    },
    terminated() {
      opened = undefined;
    },
  });
  return store;
}

export function database(): Promise<Database> {
  opened ??= open().catch((error) => {
    opened = undefined;
    if (error.name !== 'VersionError') throw error;
    tellHere({ kind: 'database', state: 'outdated' });
    throw new Error(OUTDATED);
  });
  return opened;
}

/** All of a document's keys in `rows` or `edits`. */
export const keysOf = (document: string) => IDBKeyRange.bound([document, 0], [document, Number.POSITIVE_INFINITY]);

/** Unlike `randomUUID`, this also works on a page that is not secure, where one can still translate by hand. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');
