// Converts a document of database 1. That version cut a text at every line's end, and numbered the work by segment.
// In XLIFF it knew no locks and no embedded segments, and it gave some tags other markers.

import { readXliff, tagFault, withoutTags, writeXliff, type XliffSegment } from '@foreword/text';
import { declaringUtf8 } from '@foreword/text/xml';
import type { DocumentCard, Edit, ReleasedContent, StoredDocument } from '../database.ts';
import { Layout } from '../rows.ts';
import { counterparts } from './counterparts.ts';
import { contentOf, reopen, textFile } from './open.ts';

type Edits = ReadonlyMap<number, Edit>;

/** Each sentence becomes a row that starts at the same character, not counting white space. */
async function fromText(card: DocumentCard, { text, segments }: ReleasedContent, edits: Edits) {
  const file = { file: textFile(card.name, text), format: 'text', encoding: 'utf-8' } as const;
  const content = contentOf(file, await reopen(card.name, file, card.languages), card.languages[0]);
  const characters = new Layout(content).text.matchAll(/\S/g);
  const starts = segments.map(({ source }) =>
    Array.from(source.matchAll(/\S/g), () => characters.next().value!.index).at(0),
  );
  const cuts = [...new Set([...content.cuts, ...starts.filter((start) => start !== undefined)])];
  return {
    content: { ...content, cuts: cuts.sort((a, b) => a - b) },
    edits: new Map(Array.from(edits, ([index, edit]) => [starts[index]!, edit])),
  };
}

/** Written into the file with its old tags and read again, a translation has today's markers. */
function withNewMarkers(xml: string, old: ReleasedContent['segments'], edits: Edits, places: (number | undefined)[]) {
  const translations = [];
  for (const [index, { target }] of edits) {
    const [{ tags }, place] = [old[index]!, places[index]];
    const isSound = tags.length > 0 && target !== '' && !tagFault(target, tags);
    // Marked as a machine's, it is written even where it looks unchanged.
    if (isSound && place !== undefined) translations[place] = { target, tags, confirmed: false, machine: true };
  }
  try {
    const { segments } = readXliff(writeXliff(xml, translations, 'und'));
    return translations.map((_, place) => segments[place]?.target);
  } catch {
    // XLIFF cannot hold one of them. The checks flag any marker that is now wrong.
    return [];
  }
}

function fromXliff(card: DocumentCard, { text, segments: old }: ReleasedContent, edits: Edits) {
  const xml = declaringUtf8(text);
  const { segments, notes } = readXliff(xml, card.name);
  const unitOf = ({ id, embedded = false }: Omit<XliffSegment, 'locked'>) => `${embedded} ${id}`;
  const places = counterparts<Omit<XliffSegment, 'locked'>>(old, segments, [
    (segment) => `${unitOf(segment)}\n${withoutTags(segment.source, segment.tags)}`,
    unitOf,
  ]);
  const targets = withNewMarkers(xml, old, edits, places);
  const content = contentOf({ file: new Blob([xml]), format: 'xliff' }, { segments, notes }, card.languages[0]);
  const converted = new Map<number, Edit>();
  for (const [index, edit] of edits) {
    const place = places[index] ?? -1;
    const segment = segments[place];
    const target = targets[place] ?? edit.target;
    if (segment && !segment.locked) {
      converted.set(content.cuts[place]!, { ...edit, target, doubts: target === edit.target ? edit.doubts : [] });
    } else if (edit.target !== '' && edit.target !== old[index]!.target) {
      // The file does not let it be changed, but the user's words are not to be lost.
      if (segment) segment.notes = [...segment.notes, `You had written: ${edit.target}`];
      else notes.push(`For “${old[index]!.source}” you had written: ${edit.target}`);
    }
  }
  return { content, edits: converted };
}

export async function fromReleased(
  card: DocumentCard,
  content: ReleasedContent,
  edits: Edits,
): Promise<StoredDocument> {
  const converted = content.format === 'text' ? await fromText(card, content, edits) : fromXliff(card, content, edits);
  return { card: { ...card, segmentCount: converted.content.cuts.length }, ...converted };
}
