// Streams sentence pairs from a TMX translation memory.

import { SaxesParser } from 'saxes';
import { pairChooser } from '../languages/varieties.ts';
import { type Code, type InlineTag, tagOf, withMarkers, withoutTags } from '../xliff/tags.ts';
import { MAX_DEPTH } from '../xml.ts';
import { OtherLanguagesError, UnreadableInputError } from './decode.ts';
import type { LineSource } from './parallel.ts';
import { piecesOf } from './streams.ts';

export type SentencePair = [source: string, target: string];

/** A source and its translation, with markers that mean the same tags in both. */
export interface TaggedUnit {
  source: string;
  target: string;
  tags: InlineTag[];
  /** As the unit names them. */
  languages: readonly [source: string, target: string];
  /** When the translation was made or last changed, as the number YYYYMMDDhhmmss. */
  date?: number;
}

type TmxCode = Code & { attributes: Record<string, string | undefined> };
type Variant = (string | TmxCode)[];

/** These hold the original document's formatting codes, which are not text. */
const NATIVE_CODES = new Map<string, Code['role']>([
  ['bpt', 'opens'],
  ['ept', 'closes'],
  ['it', 'alone'],
  ['ph', 'alone'],
  ['ut', 'alone'],
]);
/** Of a segment, and from one tag to the next. The parser holds that much, so an unclosed comment must not run on. */
const MAX_CHARACTERS = 4_000_000;
const LANGUAGES_NAMED = 50;

/** 0 for an element that has none. */
function dateOf({ changedate, creationdate }: Record<string, string | undefined>): number {
  return Number((changedate || creationdate || '').replace(/\D/g, '').padEnd(14, '0').slice(0, 14));
}

export function isTmx({ name }: { name: string }): boolean {
  return /\.tmx(\.gz)?$/i.test(name);
}

/** Yields the units that have both languages, without their codes. White space is collapsed. */
export async function* readTmx(
  file: LineSource,
  languages: readonly [source: string, target: string],
): AsyncGenerator<SentencePair> {
  const plain = (text: string, tags: InlineTag[]) =>
    withoutTags(text, tags)
      .replace(/[ \t\r\n]+/g, ' ')
      .trim();
  for await (const units of readTmxUnits(file, languages)) {
    yield* units.map(({ source, target, tags }): SentencePair => [plain(source, tags), plain(target, tags)]);
  }
}

/**
 * Yields the units that have both languages, in groups as they arrive, each in its closest varieties.
 * A memory that has no such unit is an error, which names the languages that it does have.
 */
export async function* readTmxUnits(
  file: LineSource,
  languages: readonly [source: string, target: string],
): AsyncGenerator<TaggedUnit[]> {
  const parser = new SaxesParser();
  const choose = pairChooser(languages);
  const ready: TaggedUnit[] = [];
  const seenLanguages = new Set<string>();
  let tags: string[] = [];
  let variants: Variant[] = [];
  let dates: number[] = [];
  let [language, unitDate, date] = ['', 0, 0];
  let segment: Variant | undefined;
  let [depth, codeDepth, lastTagEnd, segmentStart, length, count] = [0, 0, 0, 0, 0, 0];

  const refusal = (reason: string) => new UnreadableInputError(`${file.name}, line ${parser.line}: ${reason}`);
  const tooLong = () => refusal(`a segment, tag or comment has over ${MAX_CHARACTERS} characters. Is it never closed?`);
  const addText = (text: string) => {
    if (codeDepth === 0) segment?.push(text);
    else if (segment) (segment.at(-1) as TmxCode).xml += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw refusal(`elements lie more than ${MAX_DEPTH} deep.`);
    lastTagEnd = parser.position;
    const role = NATIVE_CODES.get(name);
    if (role) {
      if (codeDepth++ === 0)
        segment?.push({ role, attributes, identity: '', xml: '', nests: false, breaks: role === 'alone' });
    } else if (name === 'tu') [tags, variants, dates, unitDate] = [[], [], [], dateOf(attributes)];
    // TMX 1.1 and 1.2 say `lang`.
    else if (name === 'tuv') [language, date] = [attributes['xml:lang'] ?? attributes.lang ?? '', dateOf(attributes)];
    else if (name === 'seg' && codeDepth === 0) [segment, segmentStart] = [[], lastTagEnd];
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    lastTagEnd = parser.position;
    if (NATIVE_CODES.has(name)) codeDepth--;
    else if (name === 'seg' && segment) {
      if (lastTagEnd - segmentStart > MAX_CHARACTERS) throw tooLong();
      tags.push(language);
      variants.push(segment);
      dates.push(date);
      if (seenLanguages.size < LANGUAGES_NAMED) seenLanguages.add(language);
      segment = undefined;
    } else if (name === 'tu') {
      const [from, into] = choose(tags) ?? [];
      if (from === undefined || into === undefined) return;
      const unit = unitOf(variants[from]!, variants[into]!, [tags[from]!, tags[into]!]);
      if (unitDate || dates[into]) unit.date = Math.max(unitDate, dates[into]!);
      ready.push(unit);
    }
  });
  parser.on('error', ({ message }) => {
    throw refusal(`not well-formed TMX: ${message.replace(/^\d+:\d+: /, '')}`);
  });

  for await (const text of piecesOf(file)) {
    parser.write(text);
    length += text.length;
    if (length - (segment ? segmentStart : lastTagEnd) > MAX_CHARACTERS) throw tooLong();
    count += ready.length;
    if (ready.length > 0) yield ready.splice(0);
  }
  parser.close();
  if (count === 0) {
    const found = seenLanguages.size > 0 ? `Its languages are ${[...seenLanguages].join(', ')}` : 'It has no segments';
    throw new OtherLanguagesError(
      `${file.name} has no unit in both ${languages.join(' and ')}. ${found}.`,
      seenLanguages,
    );
  }
}

function unitOf(source: Variant, target: Variant, languages: TaggedUnit['languages']): TaggedUnit {
  const isPlain = (variant: Variant) => variant.every((part) => typeof part === 'string');
  if (isPlain(source) && isPlain(target))
    return { source: source.join(''), target: target.join(''), tags: [], languages };
  const { texts, codes } = withMarkers(identified(source), identified(target));
  return { source: texts[0]!, target: texts[1]!, tags: Array.from(codes, (entry) => tagOf(...entry)), languages };
}

/** `x` ties a code to its copy in another language, and `i` to its other half. With no `x`, its content does. */
function identified(variant: Variant): Variant {
  const counts = new Map<string, number>();
  const opened = new Map<string | undefined, string>();
  for (const code of variant) {
    if (typeof code === 'string') continue;
    const { x, i } = code.attributes;
    const key = `${code.role} ${x ?? (code.xml || i)}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    code.identity = (code.role === 'closes' && opened.get(i)) || `${key} ${counts.get(key)}`;
    if (code.role === 'opens') opened.set(i, code.identity);
  }
  return variant;
}
