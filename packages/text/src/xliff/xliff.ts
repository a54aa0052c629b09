// Reads XLIFF 1.x and 2.x, and writes translations back into the same text, which otherwise stays as it was.

import { baseLanguage } from '../language.ts';
import { UnreadableInputError } from '../lines/decode.ts';
import { readInline } from './inline.ts';
import { type InlineTag, splitAtTags, tagFault, withoutTags } from './tags.ts';
import { findUnits } from './units.ts';
import { applySplices, childElements, escapeText, NOT_XML, openingTag, parseXml, setAttributes } from './xml.ts';

export interface Translation {
  /** With markers for the segment's tags. */
  target: string;
  confirmed: boolean;
}

export interface XliffSegment extends Translation {
  /** Its unit's name, which a unit's segments share. */
  id: string;
  source: string;
  tags: InlineTag[];
  notes: string[];
}

export interface Xliff {
  version: string;
  sourceLanguage: string | undefined;
  targetLanguage: string | undefined;
  /** Those that have text to translate, in the file's order. */
  segments: XliffSegment[];
}

/** A translation that the format cannot hold. */
export class UnwritableSegmentError extends Error {
  override name = 'UnwritableSegmentError';
  readonly index: number;

  constructor(index: number, reason: string) {
    super(`Segment ${index + 1} cannot be written: ${reason}.`);
    this.index = index;
  }
}

function open(xml: string, name: string) {
  const root = parseXml(xml, name);
  const version = root.attributes.version ?? '1.2';
  if (root.localName !== 'xliff')
    throw new UnreadableInputError(`${name} is not XLIFF: it starts with <${root.name}>.`);
  if (!/^[12]\./.test(version)) throw new UnreadableInputError(`${name} is XLIFF ${version}; 1.x and 2.x can be read.`);
  const isVersion2 = version.startsWith('2');
  const holders = isVersion2 ? [root] : childElements(root, 'file');
  const keys = isVersion2 ? ['srcLang', 'trgLang'] : ['source-language', 'target-language'];
  const [sourceLanguage, targetLanguage] = keys.map((key) => {
    const stated = holders.flatMap(({ attributes }) => attributes[key] || []);
    if (new Set(stated.map(baseLanguage)).size <= 1) return stated[0];
    throw new UnreadableInputError(`${name} has more than one ${key}: ${[...new Set(stated)].join(', ')}. Split it.`);
  });

  let count = 0;
  const units = findUnits(xml, root).map((unit) => {
    const slots = unit.slots.map(({ source, target }) => {
      const inline = readInline(xml, source, target);
      if (withoutTags(inline.source, inline.tags).trim() === '') return undefined;
      const confirmed = unit.confirmed && inline.target !== '';
      return { index: count++, segment: { id: unit.id, notes: unit.notes, confirmed, ...inline } };
    });
    return { write: unit.write, slots };
  });
  return { version, isVersion2, holders, targetKey: keys[1]!, sourceLanguage, targetLanguage, units };
}

/** `name` is the file's, for messages. */
export function readXliff(xml: string, name = 'The file'): Xliff {
  const { version, sourceLanguage, targetLanguage, units } = open(xml, name);
  const segments = units.flatMap(({ slots }) => slots.flatMap((slot) => slot?.segment ?? []));
  return { version, sourceLanguage, targetLanguage, segments };
}

/**
 * `translations` go by the indices of `readXliff(xml).segments`, and may have holes. `targetLanguage` is written where
 * the file names none. The result declares UTF-8, and has to be saved so.
 */
export function writeXliff(xml: string, translations: readonly (Translation | undefined)[], targetLanguage: string) {
  const { isVersion2, holders, targetKey, units } = open(xml, 'The file');
  const splices = units.flatMap(({ write, slots }) => {
    const contents = slots.map((slot) => {
      const given = slot && translations[slot.index];
      if (!given || (given.target === slot.segment.target && given.confirmed === slot.segment.confirmed))
        return undefined;
      return contentOf(given.target, slot.segment.tags, slot.index, isVersion2);
    });
    if (contents.every((content) => content === undefined)) return [];
    return write(
      contents,
      slots.every((slot) => !slot || (translations[slot.index] ?? slot.segment).confirmed),
    );
  });
  const unnamed = splices.length > 0 ? holders.filter(({ attributes }) => !attributes[targetKey]) : [];
  const languages = unnamed.flatMap((holder) => setAttributes(holder, { [targetKey]: targetLanguage }));
  return applySplices(xml, [...splices, ...languages]).replace(
    /^(\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i,
    '$1UTF-8',
  );
}

function contentOf(target: string, tags: readonly InlineTag[], index: number, isVersion2: boolean): string {
  const fault = tagFault(target, tags);
  if (fault) throw new UnwritableSegmentError(index, fault);
  function asCodePoint(character: string): string {
    const hex = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    if (isVersion2) return `<cp hex="${hex}"/>`;
    throw new UnwritableSegmentError(index, `XLIFF 1.2 cannot hold the character U+${hex}`);
  }
  return splitAtTags(target, tags)
    .map((part) => (typeof part === 'string' ? escapeText(part).replace(NOT_XML, asCodePoint) : part.xml))
    .join('');
}

/** XLIFF 1.2 with a unit for each of `sources`, none of them blank. Characters that XML forbids become U+FFFD. */
export function createXliff(name: string, sources: readonly string[], sourceLanguage: string): string {
  const file = { original: name, datatype: 'plaintext', 'source-language': sourceLanguage };
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
    `  ${openingTag('file', file)}`,
    '    <body>',
    ...sources.flatMap((source, i) => [
      `      <trans-unit id="${i + 1}" xml:space="preserve">`,
      `        <source>${escapeText(source)}</source>`,
      '      </trans-unit>',
    ]),
    '    </body>\n  </file>\n</xliff>\n',
  ];
  return lines.join('\n').replace(NOT_XML, '\ufffd');
}
