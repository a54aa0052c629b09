// Cuts a text or an XLIFF file into segments, and writes translations back out in each format.

import {
  createXliff,
  readXliff,
  splitSentences,
  type Translation,
  withoutTags,
  writeTmx,
  writeXliff,
} from '@foreword/text';
import type { DocumentCard, DocumentContent, Segment } from '../database.ts';
import { type LanguagePair, spacesSentences } from '../languages.ts';

export type ExportFormat = 'text' | 'xliff' | 'tmx';

const MAX_SEGMENTS = 50_000;
const MAX_SEGMENT_LENGTH = 10_000;
const XLIFF_NAME = /\.(\w*xliff|xlf\d?)$/i;
const ROOT_ELEMENT = /^\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(xliff|tmx)[\s>]/;

/** An XLIFF file's own languages win over the `chosen` ones. */
export function parseDocument(name: string, text: string, chosen: LanguagePair) {
  const root = ROOT_ELEMENT.exec(text)?.[1];
  if (root === 'tmx') throw new Error(`${name} is a translation memory. Open a text, and load the memory beside it.`);
  const xliff = root === 'xliff' || XLIFF_NAME.test(name) ? readXliff(text, name) : undefined;
  const languages: LanguagePair = [xliff?.sourceLanguage ?? chosen[0], xliff?.targetLanguage ?? chosen[1]];
  const segments = xliff?.segments ?? sentencesOf(text, languages[0]);
  if (segments.length === 0) throw new Error(`${name} has nothing to translate.`);
  if (segments.length > MAX_SEGMENTS) throw new Error(`${name} has more than the limit of ${MAX_SEGMENTS} segments.`);
  const long = segments.findIndex(({ source }) => source.length > MAX_SEGMENT_LENGTH);
  if (long >= 0) throw new Error(`${name}: segment ${long + 1} is over the limit of ${MAX_SEGMENT_LENGTH} characters.`);
  const content: DocumentContent = { format: xliff ? 'xliff' : 'text', text, segments };
  return { content, languages };
}

function sentencesOf(text: string, language: string): Segment[] {
  const segments: Segment[] = [];
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (segments.length > MAX_SEGMENTS) break;
    for (const { text: source, start } of splitSentences(line, language)) {
      segments.push({
        id: '',
        source,
        start: index + start,
        target: '',
        confirmed: false,
        locked: false,
        tags: [],
        notes: [],
      });
    }
  }
  return segments;
}

/** There is one translation for each segment. */
export function exportDocument(
  { name, languages }: Pick<DocumentCard, 'name' | 'languages'>,
  content: DocumentContent,
  translations: readonly Translation[],
  format: ExportFormat,
): string {
  const units = content.segments.map((segment, i) => ({ ...segment, ...translations[i] }));
  if (format === 'tmx') {
    return writeTmx(
      units.filter(({ confirmed }) => confirmed),
      languages,
    );
  }
  if (format === 'xliff') {
    const sources = units.map(({ source }) => source);
    const xml = content.format === 'xliff' ? content.text : createXliff(name, sources, languages[0]);
    return writeXliff(xml, content.format === 'xliff' ? asReadNow(content, translations) : translations, languages[1]);
  }
  if (content.format === 'text') return inPlaceOfSources(content.text, units, languages);
  return units.map(({ source, target, tags }) => `${withoutTags(target || source, tags)}\n`).join('');
}

/** The first release found no embedded segments and knew no locks, and it numbered some tags in another way. */
function asReadNow({ text, segments }: DocumentContent, translations: readonly Translation[]) {
  const changes = segments.map(({ target, confirmed, tags }, i) => {
    const own = translations[i];
    return own && (own.target !== target || own.confirmed !== confirmed) ? { ...own, tags } : undefined;
  });
  if (segments[0]?.locked !== undefined) return changes;
  const next = changes.values();
  return readXliff(text).segments.map(({ embedded }) => (embedded ? undefined : next.next().value));
}

/** Keeps the text's lines and spacing, but for the space between sentences, which only some languages have. */
function inPlaceOfSources(text: string, segments: readonly Segment[], languages: LanguagePair): string {
  const [hasSpaces, needsSpaces] = languages.map(spacesSentences);
  let from = 0;
  const parts = segments.map(({ source, target, start = 0 }, i) => {
    let gap = text.slice(from, start);
    from = start + source.length;
    if (target && i > 0 && hasSpaces !== needsSpaces && /^ ?$/.test(gap)) gap = needsSpaces ? ' ' : '';
    return gap + (target || source);
  });
  return parts.join('') + text.slice(from);
}
