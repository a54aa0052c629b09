// Streams sentence pairs from a TMX translation memory.

import { SaxesParser } from 'saxes';
import { MAX_DEPTH } from '../xliff/xml.ts';
import { UnreadableInputError } from './decode.ts';
import { type LineSource, parallelLines } from './parallel.ts';

export type SentencePair = [source: string, target: string];

/** These hold the original document's formatting codes, which are not text. */
const NATIVE_CODES = new Set(['bpt', 'ept', 'it', 'ph', 'ut']);
/** Of a segment, and from one tag to the next. The parser holds that much, so an unclosed comment must not run on. */
const MAX_CHARACTERS = 4_000_000;
const LANGUAGES_NAMED = 50;

export function isTmx({ name }: { name: string }): boolean {
  return /\.tmx(\.gz)?$/i.test(name);
}

/** The pairs in a list of files, where each TMX file stands alone and other files come as source then target. */
export async function* sentencePairs(
  files: readonly LineSource[],
  languages: readonly [source: string, target: string],
): AsyncGenerator<SentencePair> {
  const aligned = files.filter((file) => !isTmx(file));
  if (aligned.length % 2 !== 0) {
    throw new UnreadableInputError(
      `Parallel data is a source file then a target file, or a .tmx file, but ${aligned.at(-1)!.name} has no partner.`,
    );
  }
  for (let i = 0; i < aligned.length; i += 2)
    yield* parallelLines(aligned.slice(i, i + 2)) as AsyncIterable<SentencePair>;
  for (const file of files.filter(isTmx)) yield* readTmx(file, languages);
}

/**
 * Yields the units that have both languages; `fr` also matches `fr-CA`. White space is collapsed.
 * A memory that has no such unit is an error, which names the languages that it does have.
 */
export async function* readTmx(
  file: LineSource,
  languages: readonly [source: string, target: string],
): AsyncGenerator<SentencePair> {
  const parser = new SaxesParser();
  const ready: SentencePair[] = [];
  const seenLanguages = new Set<string>();
  const segments = new Map<string, string>();
  let language = '';
  let segment: string | undefined;
  let codeDepth = 0;
  let [depth, lastTagEnd, length, pairs] = [0, 0, 0, 0];

  const refusal = (reason: string) => new UnreadableInputError(`${file.name}, line ${parser.line}: ${reason}`);
  const tooLong = () => refusal(`a segment, tag or comment has over ${MAX_CHARACTERS} characters. Is it never closed?`);
  const segmentIn = (wanted: string) => {
    const tag = canonicalTag(wanted);
    return segments.get(tag) ?? [...segments].find(([own]) => own.startsWith(`${tag}-`))?.[1];
  };
  const addText = (text: string) => {
    if (segment !== undefined && codeDepth === 0) segment += text;
    if (segment && segment.length > MAX_CHARACTERS) throw tooLong();
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw refusal(`elements lie more than ${MAX_DEPTH} deep.`);
    lastTagEnd = parser.position;
    if (name === 'tu') segments.clear();
    // TMX 1.1 and 1.2 say `lang`.
    else if (name === 'tuv') language = canonicalTag(attributes['xml:lang'] ?? attributes.lang ?? '');
    else if (name === 'seg') segment = '';
    else if (NATIVE_CODES.has(name)) codeDepth++;
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    lastTagEnd = parser.position;
    if (NATIVE_CODES.has(name)) codeDepth--;
    if (name === 'seg') {
      if (!segments.has(language)) segments.set(language, (segment ?? '').replace(/[ \t\r\n]+/g, ' ').trim());
      if (seenLanguages.size < LANGUAGES_NAMED) seenLanguages.add(language);
      segment = undefined;
    }
    if (name === 'tu') {
      const [source, target] = languages.map(segmentIn);
      if (source !== undefined && target !== undefined) ready.push([source, target]);
    }
  });
  parser.on('error', ({ message }) => {
    throw refusal(`not well-formed TMX: ${message.replace(/^\d+:\d+: /, '')}`);
  });

  for await (const piece of file.pieces?.() ?? file) {
    const text = file.pieces ? piece : `${piece}\n`;
    parser.write(text);
    length += text.length;
    if (length - lastTagEnd > MAX_CHARACTERS) throw tooLong();
    pairs += ready.length;
    yield* ready.splice(0);
  }
  parser.close();
  if (pairs === 0) {
    const found = seenLanguages.size > 0 ? `Its languages are ${[...seenLanguages].join(', ')}` : 'It has no segments';
    throw new UnreadableInputError(`${file.name} has no unit in both ${languages.join(' and ')}. ${found}.`);
  }
}

function canonicalTag(tag: string): string {
  return tag.trim().toLowerCase().replaceAll('_', '-');
}
