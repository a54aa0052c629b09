// Reads a stored document, converting it first if an earlier release wrote it.

import { database, keysOf, type StoredDocument } from '../database.ts';
import { DOCUMENT_STORES, putDocument, write } from '../stored-documents.ts';

export async function readDocument(id: string): Promise<StoredDocument | undefined> {
  const reading = (await database()).transaction(DOCUMENT_STORES);
  const [card, content, rows, released, releasedEdits] = await Promise.all([
    reading.objectStore('documents').get(id),
    reading.objectStore('files').get(id),
    reading.objectStore('rows').getAll(keysOf(id)),
    reading.objectStore('contents').get(id),
    reading.objectStore('edits').getAll(keysOf(id)),
  ]);
  const edits = new Map(rows.map(({ start, edit }) => [start, edit]));
  if (!card || content || !released) return card && content && { card, content, edits };

  const { fromReleased } = await import('./released.ts');
  const bySegment = new Map(releasedEdits.map(({ document: _, segment, ...edit }) => [segment, edit]));
  const converted = await fromReleased(card, released, bySegment);
  for (const [start, edit] of edits) converted.edits.set(start, edit);
  // Another tab may have been quicker. With no room, the old records stay and it is converted again next time.
  await write(DOCUMENT_STORES, async (writing) =>
    (await writing.objectStore('contents').getKey(id)) ? putDocument(writing, converted) : [],
  ).catch(() => {});
  return converted;
}
