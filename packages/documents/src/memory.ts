// Reads a translation memory: TMX, a bilingual document, or a table.

import {
  type LineSource,
  languageTag,
  OtherLanguagesError,
  pairChooser,
  readTmxUnits,
  type TaggedUnit,
  UnreadableInputError,
  withoutTags,
} from '@foreword/text';
import { formatOf } from './document.ts';
import type { Segment, TextFormat } from './format.ts';
import { extensionOf, wholeText } from './whole-text.ts';

type Languages = readonly [source: string, target: string];

/** Markers are numbered as a document's are, so a segment with the same text and tags has the same `source`. */
export type MemoryUnit = Omit<Unit, 'languages' | 'date'>;
type Unit = TaggedUnit & Pick<Segment, 'context'>;

/**
 * Yields the pairs that have both sides. Of those with one source the last is the best, so one that is dated before an
 * earlier one is left out. Those in another region's variety of the target come last, and only for a source that the
 * memory lacks in the variety that was asked for.
 */
export async function* readMemory(file: LineSource, languages: Languages): AsyncGenerator<MemoryUnit> {
  const regions = new Map<string, string | undefined>();
  const regionOf = (tag: string) => {
    if (!regions.has(tag)) regions.set(tag, /-([A-Z]{2}|\d{3})$/.exec(languageTag(tag))?.[1]);
    return regions.get(tag);
  };
  const wanted = regionOf(languages[1]);
  const served = new Set<string>();
  const foreign: MemoryUnit[] = [];
  const dates = { own: new Map<string, number>(), foreign: new Map<string, number>() };
  for await (const units of unitsOf(file, languages)) {
    for (const { languages: own, date, ...unit } of units) {
      const { source, target, tags } = unit;
      if (source.trim() === '' || target.trim() === '') continue;
      const isForeign = wanted !== undefined && (regionOf(own[1]) ?? wanted) !== wanted;
      if (date) {
        const latest = isForeign ? dates.foreign : dates.own;
        const key = withoutTags(source, tags).normalize().replace(/\s+/g, ' ').trim();
        if (date < (latest.get(key) ?? 0)) continue;
        latest.set(key, date);
      }
      if (isForeign) foreign.push(unit);
      else {
        if (wanted) served.add(source);
        yield unit;
      }
    }
  }
  yield* foreign.filter(({ source }) => !served.has(source));
}

async function* unitsOf(file: LineSource, languages: Languages): AsyncGenerator<Unit[]> {
  const extension = extensionOf(file.name);
  if (extension === 'tmx') yield* readTmxUnits(file, languages);
  else if (formatOf(`.${extension}`) === 'xliff')
    yield await unitsOfDocument(file, languages, await import('./formats/xliff.ts'));
  else if (extension === 'po') yield await unitsOfDocument(file, languages, await import('./formats/po.ts'));
  else if (/^(?:tsv|tab|csv|txt|)$/.test(extension)) yield await unitsOfTable(file, languages);
  else throw new UnreadableInputError(`${file.name} is not a memory. Those are TMX, XLIFF, PO, TSV and CSV files.`);
}

/**
 * What the file marks as a draft or as machine translation is left out, and so is a mere copy of the source.
 * Messages with no context come last, since they suit any.
 */
async function unitsOfDocument(
  file: LineSource,
  wanted: Languages,
  { format }: { format: TextFormat },
): Promise<Unit[]> {
  const { segments, sourceLanguage, targetLanguage } = format.read(await wholeText(file), { name: file.name });
  const choose = pairChooser(wanted);
  // A side that the file does not name is whichever of the two the other side is not.
  const named = [wanted, wanted.toReversed()]
    .map((pair) => [sourceLanguage ?? pair[0]!, targetLanguage ?? pair[1]!])
    .find(choose);
  if (!named) {
    const own = `${sourceLanguage ? `from ${sourceLanguage} ` : ''}into ${targetLanguage}`;
    throw new OtherLanguagesError(
      `${file.name} translates ${own}, not between ${wanted.join(' and ')}.`,
      [sourceLanguage ?? [], targetLanguage ?? []].flat(),
    );
  }
  const [from, into] = choose(named)!;
  const languages = [named[from]!, named[into]!] as const;
  return segments
    .filter(({ source, target, confirmed, needs, count }, i) => {
      // Several forms of a plural have one source, and the last is the general one.
      const next = segments[i + 1];
      const isGeneral = count === undefined || next?.id !== segments[i]!.id || next.source !== source;
      return isGeneral && (confirmed || (!needs && target !== source));
    })
    .sort((a, b) => Number(!a.context) - Number(!b.context))
    .map(({ source, target, tags, context }) => ({
      ...(from === 0 ? { source, target, tags } : renumbered(target, source, tags)),
      ...(context && { context }),
      languages,
    }));
}

/** In the order of the side that is now the source. */
function renumbered(source: string, target: string, tags: TaggedUnit['tags']): MemoryUnit {
  const numberOf = (marker: string) => marker.replace(/\D/g, '');
  const own = new Set(tags.map(({ marker }) => marker));
  const numbers = [...new Set([...own].map(numberOf))];
  const order = [
    ...new Set([...(source.match(/<\/?\d+\/?>/g) ?? []).filter((marker) => own.has(marker)).map(numberOf), ...numbers]),
  ];
  const rename = (text: string) =>
    text.replace(/<\/?\d+\/?>/g, (marker) =>
      own.has(marker) ? marker.replace(/\d+/, (number) => numbers[order.indexOf(number)]!) : marker,
    );
  return {
    source: rename(source),
    target: rename(target),
    tags: tags.map((tag) => ({ ...tag, marker: rename(tag.marker) })),
  };
}

async function unitsOfTable(file: LineSource, languages: Languages): Promise<TaggedUnit[]> {
  const { readTable } = await import('@foreword/text/spreadsheet');
  const { rows, source, target } = readTable(await wholeText(file), file.name, languages);
  if (rows.length > 0 && !rows.some((row) => row[target])) {
    throw new UnreadableInputError(`${file.name} has no translations. A row is a source, a tab and its translation.`);
  }
  return rows.map((row) => ({ source: row[source] ?? '', target: row[target] ?? '', tags: [], languages }));
}
