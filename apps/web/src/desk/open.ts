// Reads a user's file as a document, and cuts its paragraphs into sentences.

import {
  DOCUMENT_EXTENSIONS,
  type Document,
  type FormatName,
  formatOf,
  MAX_DOCUMENT_BYTES,
  openDocument,
  type Segment,
} from '@foreword/documents';
import { declaredEncoding, languageFit, markedEncoding, splitSentences } from '@foreword/text';
import type { Content } from '../database.ts';
import { type LanguagePair, spacesSentences, validTag } from '../languages.ts';
import { cutTest, hasText, Layout, MAX_ROW_LENGTH } from '../rows.ts';

const MAX_ROWS = 50_000;
const HEAD_BYTES = 4096;
const ROOT_ELEMENT = /^\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(\w+)[\s>/]/;
/** In the others, a segment is a sentence already, or a message that belongs together. */
const HAS_PARAGRAPHS: FormatName[] = ['text', 'markdown', 'html', 'docx'];

export interface Opening {
  /** Those chosen on the start page. Either may be empty. */
  languages: LanguagePair;
  /** The user has chosen them for this very file. */
  isAnswer?: boolean;
  encoding?: string | undefined;
  /** Its name has no extension, whatever it ends in. */
  isPasted?: boolean;
}

/** The page answers this error by asking for the languages. It has a guess at each, or none. */
export class LanguagesError extends Error {
  override name = 'LanguagesError';
  readonly languages: LanguagePair;

  constructor(name: string, languages: LanguagePair) {
    super(`Which languages is ${name} to be translated between?`);
    this.languages = languages;
  }
}

async function formatFor(file: File, isPasted = false): Promise<FormatName> {
  const { name } = file;
  const bytes = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  const head = new TextDecoder(markedEncoding(bytes)).decode(bytes);
  const root = ROOT_ELEMENT.exec(head)?.[1];
  if (root === 'xliff') return 'xliff';
  const kind = { tmx: 'translation memory', martif: 'glossary', tbx: 'glossary' }[root?.toLowerCase() ?? ''];
  if (typeof kind === 'string') throw new Error(`${name} is a ${kind}. Open a document, and load it there.`);
  if (head.startsWith('{\\rtf')) throw new Error(`${name} is RTF, which cannot be opened. Save it as .docx.`);
  const format = isPasted || !/.\.\w+$/.test(name) ? 'text' : formatOf(name);
  if (format) return format;
  const what = root === 'resources' ? 'is Android XML, which cannot be opened' : 'is in no format that can be opened';
  throw new Error(`${name} ${what}. These can: ${DOCUMENT_EXTENSIONS.join(' ')}.`);
}

/** A text that was never a file may name an encoding too. A byte-order mark overrules that. */
export function textFile(name: string, text: string): Blob {
  const bytes = new TextEncoder().encode(text);
  return new Blob([declaredEncoding(bytes, name) ? '\ufeff' : '', bytes]);
}

async function copyOf(file: File, format: FormatName, isPasted = false): Promise<Blob> {
  // A `File` would go on pointing at the user's disk, where it may change.
  if (!isPasted) return new Blob([await file.arrayBuffer()]);
  if (format !== 'xliff') return textFile(file.name, await file.text());
  return new Blob([(await import('@foreword/text/xml')).declaringUtf8(await file.text())]);
}

export async function reopen(
  name: string,
  { file, format, encoding }: Pick<Content, 'file' | 'format' | 'encoding'>,
  [from, to]: LanguagePair,
): Promise<Document> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return openDocument(name, bytes, { format, encoding, from: from || undefined, to: to || undefined, everyLine: true });
}

/** A bilingual file's own languages win. Nothing is taken from the chosen pair if the file contradicts half of it. */
function languagesOf(document: Document, { languages: chosen, isAnswer }: Opening): LanguagePair {
  const own = [document.sourceLanguage, document.targetLanguage].map((tag) => (validTag(tag) ? tag : undefined));
  const fits = own.every((tag, side) => !tag || languageFit(tag, chosen[side]!) > 0);
  const [source = '', target = ''] = own.map((tag, side) => {
    if (isAnswer) return (document.isBilingual && tag) || chosen[side];
    return tag ?? (fits ? chosen[side] : '');
  });
  if (!source || !target || (source === target && !(own[0] && own[1]))) {
    throw new LanguagesError(document.name, [source, source === target ? '' : target]);
  }
  return [source, target];
}

/** A picture or some code by itself is no sentence, and stays with its neighbour. */
function sentenceStarts(segment: Segment, language: string): number[] {
  const sentences = splitSentences(segment.source, language)
    .filter(({ text }) => hasText(text, segment.tags))
    .slice(1);
  return sentences.length === 0 ? [] : sentences.map(({ start }) => start).filter(cutTest(segment));
}

/** `startsOf` gives the offsets in a segment at which more rows start. */
export function contentOf(
  file: Pick<Content, 'file' | 'format' | 'encoding'>,
  { segments, notes = [] }: Pick<Document, 'segments' | 'notes'>,
  language: string,
  startsOf: (segment: Segment) => number[] = () => [],
): Content {
  const content = { ...file, segments, notes, joiner: spacesSentences(language) ? ' ' : '', cuts: [] };
  const cuts = new Layout(content).offsets.flatMap((offset, i) =>
    [0, ...startsOf(segments[i]!)].map((start) => offset + start),
  );
  return { ...content, cuts };
}

export async function openFile(file: File, opening: Opening): Promise<{ content: Content; languages: LanguagePair }> {
  const { name } = file;
  if (file.size > MAX_DOCUMENT_BYTES)
    throw new Error(`${name} is larger than the limit of ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB.`);
  const format = await formatFor(file, opening.isPasted);
  const own = { file: await copyOf(file, format, opening.isPasted), format, encoding: opening.encoding };
  let document = await reopen(name, own, opening.languages);
  if (document.segments.length === 0) throw new Error(`${name} has nothing to translate.`);
  const tooMany = new Error(`${name} has more than the limit of ${MAX_ROWS} segments.`);
  if (document.segments.length > MAX_ROWS) throw tooMany;
  const languages = languagesOf(document, opening);
  // The languages decide where sentences end, and which forms a plural has.
  if (format !== 'xliff' && `${languages}` !== `${opening.languages}`) document = await reopen(name, own, languages);

  const cutsSentences = HAS_PARAGRAPHS.includes(format);
  const content = contentOf(own, document, languages[0], (segment) =>
    cutsSentences ? sentenceStarts(segment, languages[0]) : [],
  );
  if (content.cuts.length > MAX_ROWS) throw tooMany;
  const layout = new Layout(content);
  const long = layout
    .ranges(new Map())
    .findIndex(([start, end]) => layout.stretch(start, end).source.length > MAX_ROW_LENGTH);
  if (long >= 0) throw new Error(`${name}: segment ${long + 1} is over the limit of ${MAX_ROW_LENGTH} characters.`);
  return { content, languages };
}
