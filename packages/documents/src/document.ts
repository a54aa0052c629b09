// Opens a document in the format that its extension names. Each format is loaded when it is first needed.

import { tagFault, UnreadableInputError, UnwritableSegmentError } from '@foreword/text';
import { decodeDocument } from './encoding.ts';
import type { Contents, Reading, TextFormat } from './format.ts';

const EXTENSIONS = {
  xliff: ['xlf', 'xliff', 'sdlxliff', 'mqxliff', 'mxliff'],
  po: ['po', 'pot'],
  json: ['json', 'arb'],
  markdown: ['md', 'markdown'],
  html: ['html', 'htm', 'xhtml'],
  subtitles: ['srt', 'vtt'],
  docx: ['docx'],
  text: ['txt', 'text'],
};
export type FormatName = keyof typeof EXTENSIONS;

const TEXT_FORMATS: Record<Exclude<FormatName, 'docx'>, () => Promise<{ format: TextFormat }>> = {
  xliff: () => import('./formats/xliff.ts'),
  po: () => import('./formats/po.ts'),
  json: () => import('./formats/json.ts'),
  markdown: () => import('./formats/markdown.ts'),
  html: () => import('./formats/html.ts'),
  subtitles: () => import('./formats/subtitles.ts'),
  text: () => import('./formats/text.ts'),
};

/** With their dots. */
export const DOCUMENT_EXTENSIONS: readonly string[] = Object.values(EXTENSIONS).flatMap((own) =>
  own.map((extension) => `.${extension}`),
);
/** Of a file, and of the text that a .docx unpacks to. */
export const MAX_DOCUMENT_BYTES = 128 * 2 ** 20;

export function formatOf(name: string): FormatName | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  return (Object.keys(EXTENSIONS) as FormatName[]).find((format) => EXTENSIONS[format].includes(extension));
}

export interface OpenOptions extends Omit<Reading, 'name'> {
  /** For a file that does not state its own. */
  encoding?: string | undefined;
  /** In place of the one that the name implies. */
  format?: FormatName | undefined;
  maxBytes?: number | undefined;
}

/** `write` throws an `UnwritableSegmentError` for a translation whose tags are at fault, and never changes a locked segment. */
export interface Document<Content = Uint8Array> extends Contents<Promise<Content>> {
  name: string;
  format: FormatName;
}

/** A document that is given as a string is written as one. */
export function openDocument(name: string, content: Uint8Array, options?: OpenOptions): Promise<Document>;
export function openDocument(name: string, content: string, options?: OpenOptions): Promise<Document<string>>;
export async function openDocument(
  name: string,
  content: Uint8Array | string,
  options: OpenOptions = {},
): Promise<Document<Uint8Array | string>> {
  const { format = formatOf(name), from, to, everyLine, encoding, maxBytes = MAX_DOCUMENT_BYTES } = options;
  if (!format)
    throw new UnreadableInputError(`${name} is in no format that can be translated: ${DOCUMENT_EXTENSIONS.join(' ')}.`);
  if (content.length > maxBytes)
    throw new UnreadableInputError(`${name} is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);
  const reading = { name, from, to, everyLine };

  async function read(): Promise<Contents<Promise<Uint8Array> | Uint8Array | string>> {
    if (format === 'docx') {
      if (typeof content === 'string') throw new TypeError('A .docx has to be given as bytes.');
      return (await import('./formats/docx.ts')).readDocx(content, reading, maxBytes);
    }
    const { format: own } = await TEXT_FORMATS[format!]();
    const { text, encode } =
      typeof content === 'string'
        ? { text: content.replace(/^\ufeff/, ''), encode: (written: string) => /^\ufeff?/.exec(content)![0] + written }
        : await decodeDocument(content, name, encoding, own.declareUtf8);
    const contents = own.read(text, reading);
    return { ...contents, write: (translations) => encode(contents.write(translations)) };
  }
  const contents = await read();
  return {
    ...contents,
    name,
    format,
    async write(translations) {
      const allowed = contents.segments.map(({ target, tags, locked }, i) => {
        const translation = locked ? undefined : translations[i];
        const fault = translation?.target.trim() && translation.target !== target && tagFault(translation.target, tags);
        if (fault) throw new UnwritableSegmentError(i, fault);
        return translation;
      });
      return contents.write(allowed);
    },
  };
}
