// All of the user's work in one zip file, and back. Restoring only adds: nothing that is stored is replaced.

import { BlobReader, BlobWriter, type FileEntry, ZipReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { z } from 'zod';
import { type Content, database, newId, type StoredDocument } from '../database.ts';
import { unusedName } from '../names.ts';
import { Layout } from '../rows.ts';
import { DOCUMENT_STORES, putDocument, write } from '../stored-documents.ts';
import { readDocument } from './read-document.ts';
import { putGlossary, putMemory } from './resources.ts';

const MANIFEST = 'foreword-work.json';
const VERSION = 1;
const MAX_UNPACKED_BYTES = 2 ** 31;
const OPTIONS = { useWebWorkers: false };

const text = z.string();
const texts = z.array(text);
const count = z.int().nonnegative();
const named = { name: text, languages: z.tuple([text, text]) };
const tags = z.array(z.looseObject({ marker: text, xml: text, nests: z.boolean() }));
const status = { target: text, confirmed: z.boolean() };
const editSchema = z.looseObject({
  ...status,
  taken: z.number(),
  spent: z.number(),
  doubts: z.array(z.object({ text, start: count, end: count })),
  warnings: texts.optional(),
  dismissed: texts.optional(),
});
const documentSchema = z.object({
  card: z.looseObject({ ...named, id: text, segmentCount: count, created: z.number() }),
  content: z.object({
    format: z.enum(['xliff', 'po', 'json', 'markdown', 'html', 'subtitles', 'docx', 'text']),
    encoding: text.optional(),
    segments: z
      .array(z.looseObject({ ...status, id: text, source: text, locked: z.boolean(), tags, notes: texts }))
      .min(1),
    notes: texts,
    joiner: text,
    cuts: z.array(count).refine(([first]) => first === 0),
  }),
  edits: z.array(z.tuple([count, editSchema])),
});
const memorySchema = z.object({
  card: z.object({ ...named, created: z.number().optional() }),
  units: z.array(z.tuple([text, text, tags.optional(), text.optional()])),
});
const glossarySchema = z.object({
  ...named,
  terms: z.array(z.object({ source: text, targets: texts })),
  isOwn: z.boolean().optional(),
});
const manifestSchema = z.object({ version: z.int(), documents: count, memories: count, glossaries: count });

export type Counts = Record<'documents' | 'memories' | 'glossaries', number>;

async function storedDocuments(): Promise<StoredDocument[]> {
  const ids = await (await database()).getAllKeys('documents');
  return (await Promise.all(ids.map(readDocument))).filter((document) => document !== undefined);
}

/** `open` are documents with changes that could not be stored. They take the place of their stored copies. */
export async function saveWork(open: readonly StoredDocument[]): Promise<Blob> {
  const store = await database();
  const zip = new ZipWriter(new BlobWriter('application/zip'), OPTIONS);
  const add = (path: string, value: unknown) =>
    zip.add(path, new BlobReader(value instanceof Blob ? value : new Blob([JSON.stringify(value)])));

  const documents = [...new Map([...(await storedDocuments()), ...open].map((own) => [own.card.id, own])).values()];
  for (const [i, { card, content, edits }] of documents.entries()) {
    await add(`documents/${i}.json`, { card, content: { ...content, file: undefined }, edits: [...edits] });
    await add(`documents/${i}.original`, content.file);
  }
  const memories = await store.getAll('memories');
  for (const [i, card] of memories.entries()) {
    await add(`memories/${i}.json`, { card, units: (await store.get('units', card.id)) ?? [] });
  }
  const glossaries = await store.getAll('glossaries');
  for (const [i, glossary] of glossaries.entries()) await add(`glossaries/${i}.json`, glossary);
  const counts = { documents: documents.length, memories: memories.length, glossaries: glossaries.length };
  await add(MANIFEST, { version: VERSION, ...counts });
  return zip.close();
}

async function readWork(file: File) {
  const refusal = (reason: string) => new Error(`${file.name} ${reason}. Nothing was restored.`);
  const listed = await new ZipReader(new BlobReader(file), OPTIONS).getEntries().catch(() => []);
  const entries = new Map(listed.map((entry) => [entry.filename, entry as FileEntry]));
  if (!entries.has(MANIFEST)) throw refusal('is not a whole file that “Save all work” wrote');
  if (listed.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_UNPACKED_BYTES)
    throw refusal('unpacks to more than the limit of 2 GiB');

  async function read<Value>(path: string, parse: (blob: Blob) => Promise<Value> | Value): Promise<Value> {
    try {
      return await parse(await entries.get(path)!.getData(new BlobWriter(), { checkSignature: true }));
    } catch {
      throw refusal(`is damaged at ${path}`);
    }
  }
  const readJson = <Value>(path: string, schema: z.ZodType<Value>) =>
    read(path, async (blob) => schema.parse(JSON.parse(await blob.text())));
  if ((await readJson(MANIFEST, manifestSchema.pick({ version: true }))).version > VERSION)
    throw refusal('was saved by a newer version of the app');
  const counts = await readJson(MANIFEST, manifestSchema);

  async function readAll<Value>(folder: keyof Counts, schema: z.ZodType<Value>): Promise<Value[]> {
    const values = [];
    for (let i = 0; i < counts[folder]; i++) values.push(await readJson(`${folder}/${i}.json`, schema));
    return values;
  }
  const documents: StoredDocument[] = [];
  for (const [i, { card, content, edits }] of (await readAll('documents', documentSchema)).entries()) {
    const own: Content = { ...content, file: await read(`documents/${i}.original`, (blob) => blob) };
    documents.push({ card, content: own, edits: new Map(edits) });
  }
  return {
    documents,
    memories: await readAll('memories', memorySchema),
    glossaries: await readAll('glossaries', glossarySchema),
  };
}

/** The same for two documents with the same work in them. */
function fingerprint({ card, content, edits }: StoredDocument): string {
  const rows = new Layout(content).rows(edits).map(({ source, edit }) => [source, edit.target, edit.confirmed]);
  return JSON.stringify([card.created, card.languages, rows]);
}

/** A document that has changed since comes back as a copy beside it. Gives how many of each kind were new. */
export async function restoreWork(file: File): Promise<Counts> {
  const { documents, memories, glossaries } = await readWork(file);
  const present = await storedDocuments();
  const known = new Set(present.map(fingerprint));
  const fresh = documents.filter((document) => !known.has(fingerprint(document)));
  const names = present.map(({ card }) => card.name);
  const counts = { documents: fresh.length, memories: 0, glossaries: 0 };
  await write([...DOCUMENT_STORES, 'memories', 'units', 'glossaries'], async (writing) => {
    for (const document of fresh) {
      const card = { ...document.card, id: newId(), name: unusedName(document.card.name, names) };
      names.push(card.name);
      await Promise.all(putDocument(writing, { ...document, card }));
    }
    const isNew = async (requests: Promise<unknown>[]) => Number((await Promise.all(requests)).length > 0);
    for (const { card, units } of memories) counts.memories += await isNew(await putMemory(writing, card, units));
    for (const glossary of glossaries) counts.glossaries += await isNew(await putGlossary(writing, glossary));
    return [];
  });
  return counts;
}
