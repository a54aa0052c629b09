// The worker that reads and writes files and searches the translation memory.

import '../worker-policy.ts';
import type { Term } from '@foreword/core';
import { type DocumentCard, database, newId, type StoredDocument } from '../database.ts';
import { type Job, serve } from '../jobs.ts';
import { type LanguagePair, pairFit } from '../languages.ts';
import { unusedName } from '../names.ts';
import { storeDocument } from '../stored-documents.ts';
import type { News } from '../tabs.ts';
import type { ExportFormat } from './export.ts';
import { PairMemory, type Query } from './memory.ts';
import { type Opening, openFile } from './open.ts';
import { readDocument } from './read-document.ts';
import { mergedTerms, putGlossary, putMemory, removeMemory, removeTerms, storeIfNew } from './resources.ts';

/** The readers' advice names the command line's flag. The page answers this error by asking for the encoding. */
function askingForEncoding(error: Error): never {
  if (!error.message.includes('--encoding')) throw error;
  const message = error.message.replace(/Name its encoding.*/s, 'Choose its encoding.');
  throw Object.assign(new Error(message), { name: 'EncodingError' });
}

const resourceFiles = () => import('./resource-files.ts');

/** The memory of the pair last asked about. Its documents are read again once `hasDocuments` is false. */
let held: { key: string; memory: Promise<PairMemory>; hasDocuments: boolean } | undefined;

async function readFiles(card: DocumentCard): Promise<PairMemory> {
  const store = await database();
  const cards = (await store.getAll('memories')).filter(({ languages }) => pairFit(card.languages, languages) > 0);
  const files = cards.map(async (own) => ({ card: own, units: (await store.get('units', own.id)) ?? [] }));
  return new PairMemory(card, await Promise.all(files));
}

async function withDocuments(memory: PairMemory, card: DocumentCard): Promise<PairMemory> {
  const cards = (await (await database()).getAll('documents')).filter(
    ({ id, languages, isSample }) => pairFit(card.languages, languages) > 0 && (!isSample || id === card.id),
  );
  // One that cannot be read says so when it is opened.
  const documents = await Promise.all(cards.map(({ id }) => readDocument(id).catch(() => undefined)));
  memory.setDocuments(documents.filter((document) => document !== undefined));
  return memory;
}

async function memoryFor(card: DocumentCard, { signal }: Job): Promise<PairMemory> {
  const key = `${card.languages} ${card.isSample && card.id}`;
  if (held?.key !== key) held = { key, memory: readFiles(card), hasDocuments: false };
  if (!held.hasDocuments)
    held = { key, memory: held.memory.then((memory) => withDocuments(memory, card)), hasDocuments: true };
  const memory = await held.memory.catch((error) => {
    held = undefined;
    throw error;
  });
  // Lets aborts arrive, so that moving quickly through segments does not queue up searches.
  await new Promise((resolve) => setTimeout(resolve));
  signal.throwIfAborted();
  return memory;
}

const tasks = {
  async addDocument(_job: Job, file: File, opening: Opening, isSample?: boolean): Promise<DocumentCard> {
    const { content, languages } = await openFile(file, opening).catch(askingForEncoding);
    const names = (await (await database()).getAll('documents')).map(({ name }) => name);
    const card = {
      id: newId(),
      name: unusedName(file.name, names),
      languages,
      segmentCount: content.cuts.length,
      created: Date.now(),
      ...(isSample && { isSample }),
    };
    await storeDocument({ card, content, edits: new Map() });
    if (held) held.hasDocuments = false;
    return card;
  },

  readDocument: (_job: Job, id: string) => readDocument(id),

  exportDocument: async (_job: Job, document: StoredDocument, format: ExportFormat) =>
    (await import('./export.ts')).exportDocument(document, format),

  /** This and the next two say whether it was new. */
  async addMemory(_job: Job, file: File, languages: LanguagePair, encoding?: string) {
    const units = await (await resourceFiles()).readUnits(file, languages, encoding).catch(askingForEncoding);
    return storeIfNew((writing) => putMemory(writing, { name: file.name, languages, created: Date.now() }, units));
  },

  async addGlossary(_job: Job, file: File, languages: LanguagePair, encoding?: string) {
    const terms = await (await resourceFiles()).readTerms(file, languages, encoding).catch(askingForEncoding);
    return storeIfNew((writing) => putGlossary(writing, { name: file.name, languages, terms }));
  },

  addTerm: (_job: Job, languages: LanguagePair, term: Term) =>
    storeIfNew((writing) => putGlossary(writing, { name: 'Your terms', languages, terms: [term], isOwn: true })),

  removeMemory: (_job: Job, id: string) => removeMemory(id),
  removeTerms: (_job: Job, id: string, source?: string) => removeTerms(id, source),

  exportGlossary: async (_job: Job, terms: Term[], languages: LanguagePair, format: 'csv' | 'tbx') =>
    new Blob([(await resourceFiles()).writeGlossary(mergedTerms(terms), languages, format)]),

  /** The page passes news on, so that it is heard before the questions that follow from it. */
  async hear(_job: Job, news: News) {
    if (news.kind === 'memories') held = undefined;
    else if (news.kind === 'documents' && held) held.hasDocuments = false;
    else if (news.kind === 'confirmed') (await held?.memory)?.confirm(news.document, news.rows);
  },

  async lookUp(job: Job, card: DocumentCard, queries: Query[], withExamples: boolean) {
    const memory = await memoryFor(card, job);
    return queries.map((query) => ({
      matches: memory.matches(card.id, query),
      examples: withExamples ? memory.examples(query) : [],
    }));
  },

  searchMemory: async (job: Job, card: DocumentCard, phrase: string) => (await memoryFor(card, job)).search(phrase),

  saveWork: async (_job: Job, open: StoredDocument[]) => (await import('./backup.ts')).saveWork(open),
  restoreWork: async (_job: Job, file: File) => (await import('./backup.ts')).restoreWork(file),
};

export type DeskTasks = typeof tasks;
serve(tasks);
