// Writes a document's translations out: in its own format, as XLIFF, as TMX or as lines of text.

import type { Segment, Translations } from '@foreword/documents';
import {
  createXliff,
  type InlineTag,
  readXliff,
  tagFault,
  tagKind,
  UnwritableSegmentError,
  withoutTags,
  writeTmx,
  writeXliff,
} from '@foreword/text';
import type { Edit, StoredDocument } from '../database.ts';
import { type LanguagePair, spacesSentences } from '../languages.ts';
import { isBlank, Layout, type Stretch, trimmed } from '../rows.ts';
import { counterparts } from './counterparts.ts';
import { reopen } from './open.ts';

export type ExportFormat = 'own' | 'xliff' | 'tmx' | 'text';

type Row = Stretch & { edit: Edit };
type Translation = NonNullable<Translations[number]>;

const targetOf = ({ edit }: Row) => (isBlank(edit.target) ? '' : trimmed(edit.target));
const statusOf = (rows: readonly Row[]) => ({
  confirmed: rows.every((row) => row.edit.confirmed && targetOf(row) !== ''),
  machine: rows.some(({ edit }) => edit.origin === 'machine'),
});

/** The white space before and after. */
function edgesOf(text: string): [string, string] {
  const inner = trimmed(text);
  const start = text.indexOf(inner);
  return [text.slice(0, start), text.slice(start + inner.length)];
}

/** The rows of each of the file's segments. Segments that the user has joined have theirs together. */
function groupsOf(layout: Layout, rows: readonly Row[]): Row[][] {
  const groups: Row[][] = [];
  for (const row of rows) {
    if (row.start === layout.offsets[row.index]) groups.push([row]);
    else groups.at(-1)!.push(row);
  }
  return groups;
}

/** What is untranslated keeps its source. The gaps stay, but for the space between sentences, which only some languages have. */
function textOf(layout: Layout, rows: readonly Row[], languages: LanguagePair): string {
  const [hasSpaces, needsSpaces] = languages.map(spacesSentences);
  const rawOf = ({ start, end }: Row) => layout.text.slice(start, end);
  const parts = rows.map((row, i) => {
    let gap = i === 0 ? '' : edgesOf(rawOf(rows[i - 1]!))[1] + edgesOf(rawOf(row))[0];
    const isTranslated = i > 0 && (needsSpaces ? targetOf(row) || targetOf(rows[i - 1]!) : targetOf(rows[i - 1]!));
    if (isTranslated && hasSpaces !== needsSpaces && /^ ?$/.test(gap)) gap = needsSpaces ? ' ' : '';
    return gap + (targetOf(row) || row.source);
  });
  return parts.join('');
}

/** `undefined` if the file has it so already. */
function translationOf(layout: Layout, rows: readonly Row[], languages: LanguagePair): Translation | undefined {
  const { start, index, segment, edit } = rows[0]!;
  const joins = layout.indexAt(rows.at(-1)!.end - 1) - index;
  const filed = layout.fileEdit(start);
  if (rows.length === 1 && joins === 0 && targetOf(rows[0]!) === filed.target) {
    return edit.confirmed === filed.confirmed ? undefined : { target: segment.target, confirmed: edit.confirmed };
  }
  if (!rows.some(targetOf)) return filed.target === '' ? undefined : { target: '', confirmed: false };
  const [before, after] = edgesOf(isBlank(segment.target) ? segment.source : segment.target);
  const text = textOf(layout, rows, languages);
  const target = before + (segment.source.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text) + after;
  return { target, joins, ...statusOf(rows) };
}

async function inOwnFormat({ card, content }: StoredDocument, layout: Layout, rows: readonly Row[]) {
  const document = await reopen(card.name, content, card.languages);
  const places = counterparts<Segment>(content.segments, document.segments, [
    ({ id, source }) => `${id}\n${source}`,
    ({ source }) => source,
  ]);
  const translations: (Translation | undefined)[] = [];
  /** The index of the first row of each translation. */
  const firstRows: number[] = [];
  let count = 0;
  for (const group of groupsOf(layout, rows)) {
    const translation = translationOf(layout, group, card.languages);
    const { index } = group[0]!;
    const [place, last] = [places[index], places[index + (translation?.joins ?? 0)]];
    if (translation) {
      const fault = group.map((row) => targetOf(row) && translation.target !== row.segment.target && faultOf(row));
      const faulty = fault.findIndex(Boolean);
      if (faulty >= 0) throw new UnwritableSegmentError(count + faulty, fault[faulty] as string);
      if (place === undefined || last === undefined)
        throw new UnwritableSegmentError(
          count,
          'this version does not find it in the file. TMX and text still have it',
        );
      translations[place] = { ...translation, joins: last - place };
      firstRows[place] = count;
    }
    count += group.length;
  }
  return document.write(translations).catch((error) => {
    throw atRow(error, firstRows);
  });
}

/** A writer's error names one of the file's segments. Only the row's number means something to the user. */
function atRow(error: unknown, rowIndices: readonly number[]): unknown {
  if (!(error instanceof UnwritableSegmentError)) return error;
  return new UnwritableSegmentError(rowIndices[error.index] ?? 0, error.message.replace(/^.*?: |\.$/g, ''));
}

const faultOf = (row: Row) => tagFault(targetOf(row), row.tags);

function asXliffTag(tag: InlineTag): InlineTag {
  const element = { opens: 'bx', closes: 'ex', alone: 'x' }[tagKind(tag)];
  const number = tag.marker.replace(/\D/g, '');
  const pairing = element === 'x' ? '' : ` rid="${number}"`;
  return { ...tag, xml: `<${element} id="${number}"${pairing}/>` };
}

function asXliff({ card }: StoredDocument, rows: readonly Row[]): string {
  const units = rows.map((row) => ({
    source: row.source,
    target: targetOf(row),
    tags: row.tags.map(asXliffTag),
    ...statusOf([row]),
  }));
  const xml = createXliff(card.name, units, card.languages[0]);
  // A unit with nothing but tags or space is no segment to XLIFF, so its segments are not counted as the rows are.
  const rowIndices = readXliff(xml).segments.map(({ id }) => Number(id) - 1);
  try {
    const translations = rowIndices.map((i) => units[i]);
    return writeXliff(xml, translations, card.languages[1]);
  } catch (error) {
    throw atRow(error, rowIndices);
  }
}

/** An `UnwritableSegmentError` has the index of a row. */
export async function exportDocument(document: StoredDocument, format: ExportFormat): Promise<Blob> {
  const { card, content, edits } = document;
  const layout = new Layout(content);
  const rows = layout.rows(edits);
  if (format === 'own') return new Blob([(await inOwnFormat(document, layout, rows)) as Uint8Array<ArrayBuffer>]);
  if (format === 'xliff') return new Blob([asXliff(document, rows)]);
  if (format === 'tmx') {
    const confirmed = rows.filter((row) => statusOf([row]).confirmed);
    const units = confirmed.map((row) => ({ source: row.source, target: targetOf(row), tags: row.tags }));
    return new Blob([writeTmx(units, card.languages)]);
  }
  const lines = groupsOf(layout, rows).map((group) =>
    withoutTags(textOf(layout, group, card.languages), group[0]!.segment.tags),
  );
  return new Blob(lines.map((line) => `${line}\n`));
}
