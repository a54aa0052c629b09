// The worker that reads and writes files and searches translation memories.

import { lineSource, readTmx, type SentencePair, type Translation } from '@foreword/text';
import { type DocumentCard, type DocumentContent, database, editsOf, newId } from '../database.ts';
import { type Job, serve } from '../jobs.ts';
import { type LanguagePair, pairKey } from '../languages.ts';
import { type ExportFormat, exportDocument, parseDocument } from './documents.ts';
import { Memory, type Tagged, type Unit } from './memory.ts';
import { readText } from './read-file.ts';

const MAX_DOCUMENT_MEGABYTES = 30;
const MAX_MEMORY_MEGABYTES = 200;

/** The memory of the pair last asked about. */
let held: { pair: string; memory: Promise<Memory> } | undefined;

async function gatherMemory(pair: string): Promise<Memory> {
  const store = await database();
  const memory = new Memory();
  const isOfPair = ({ languages }: { languages: LanguagePair }) => pairKey(languages) === pair;
  for (const { id, name } of (await store.getAll('memories')).filter(isOfPair)) {
    for (const [i, [source, target]] of ((await store.get('units', id)) ?? []).entries()) {
      memory.set(`${id} ${i}`, { source, target, tags: [], origin: name });
    }
  }
  const documents = (await store.getAll('documents')).filter(isOfPair);
  for (const { id, name } of documents.sort((a, b) => a.created - b.created)) {
    const edits = new Map((await store.getAll('edits', editsOf(id))).map((edit) => [edit.segment, edit]));
    for (const [i, segment] of ((await store.get('contents', id))?.segments ?? []).entries()) {
      const { target, confirmed } = edits.get(i) ?? segment;
      if (confirmed) memory.set(`${id} ${i}`, { source: segment.source, tags: segment.tags, target, origin: name });
    }
  }
  return memory;
}

function memoryOf(languages: LanguagePair): Promise<Memory> {
  const pair = pairKey(languages);
  if (held?.pair !== pair) held = { pair, memory: gatherMemory(pair) };
  return held.memory;
}

const tasks = {
  async addDocument(_job: Job, file: File, chosen: LanguagePair, encoding?: string): Promise<DocumentCard> {
    const text = await readText(file, MAX_DOCUMENT_MEGABYTES, encoding);
    const { content, languages } = parseDocument(file.name, text, chosen);
    const card = {
      id: newId(),
      name: file.name,
      languages,
      segmentCount: content.segments.length,
      created: Date.now(),
    };
    const saving = (await database()).transaction(['documents', 'contents'], 'readwrite');
    const puts = [saving.objectStore('documents').put(card), saving.objectStore('contents').put(content, card.id)];
    await Promise.all([...puts, saving.done]);
    return card;
  },

  async removeDocument(_job: Job, id: string) {
    const removing = (await database()).transaction(['documents', 'contents', 'edits'], 'readwrite');
    void removing.objectStore('documents').delete(id);
    void removing.objectStore('contents').delete(id);
    void removing.objectStore('edits').delete(editsOf(id));
    await removing.done;
  },

  async exportDocument(_job: Job, format: ExportFormat, ...document: [DocumentCard, DocumentContent, Translation[]]) {
    return new Blob([exportDocument(...document, format)]);
  },

  async addMemory(_job: Job, file: File, languages: LanguagePair, encoding?: string) {
    const text = await readText(file, MAX_MEMORY_MEGABYTES, encoding);
    const lines = lineSource(file.name, [text]);
    const units: SentencePair[] = [];
    for await (const unit of readTmx(lines, languages)) {
      if (unit[0] && unit[1]) units.push(unit);
    }
    const card = { id: newId(), name: file.name, languages, unitCount: units.length };
    const saving = (await database()).transaction(['memories', 'units'], 'readwrite');
    await Promise.all([
      saving.objectStore('memories').put(card),
      saving.objectStore('units').put(units, card.id),
      saving.done,
    ]);
    held = undefined;
  },

  async removeMemory(_job: Job, id: string) {
    const removing = (await database()).transaction(['memories', 'units'], 'readwrite');
    void removing.objectStore('memories').delete(id);
    void removing.objectStore('units').delete(id);
    await removing.done;
    held = undefined;
  },

  /** Documents may have come or gone since the memory was gathered. */
  forgetMemory() {
    held = undefined;
  },

  /** With no unit, the segment is no longer confirmed. */
  async remember(_job: Job, { id, languages }: DocumentCard, segment: number, unit: Unit | undefined) {
    (await memoryOf(languages)).set(`${id} ${segment}`, unit);
  },

  async findMatches({ signal }: Job, { id, languages }: DocumentCard, segment: number, wanted: Tagged) {
    const memory = await memoryOf(languages);
    // Lets aborts arrive, so that moving quickly through segments does not queue up searches.
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    return memory.find(wanted, `${id} ${segment}`);
  },
};

export type DeskTasks = typeof tasks;
serve(tasks);
