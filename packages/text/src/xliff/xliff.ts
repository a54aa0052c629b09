// Reads XLIFF 1.x and 2.x, and writes translations back into the same text, which otherwise stays as it was.

import { baseLanguage } from '../language.ts';
import { UnreadableInputError } from '../lines/decode.ts';
import {
  applySplices,
  childElements,
  declaringUtf8,
  escapeText,
  NOT_XML,
  openingTag,
  parseXml,
  setAttributes,
} from '../xml.ts';
import { readInline, type Scope } from './inline.ts';
import type { Status } from './status.ts';
import { type InlineTag, splitAtTags } from './tags.ts';
import { changeOf, copyOf, type Flow, type Translation } from './targets.ts';
import { findUnits, notesOf, type Slot, type Suggestion, type Unit } from './units.ts';
import { commentsIn, tradosComments } from './vendors.ts';
import { transUnit } from './version1.ts';
import { unitOfVersion2 } from './version2.ts';

export interface XliffSegment extends Status {
  /** Its unit's name, which a unit's segments share. */
  id: string;
  source: string;
  target: string;
  tags: InlineTag[];
  /** Those of its groups, its own, and reviewers' comments. */
  notes: string[];
  /** The most characters that its unit's translation may have. */
  maxLength?: number;
  suggestions?: Suggestion[];
  /** It lies inside a code, or inside a unit that is otherwise not for translation. */
  embedded?: boolean;
}

export interface Xliff {
  version: string;
  sourceLanguage: string | undefined;
  targetLanguage: string | undefined;
  /** Those about a whole file. */
  notes: string[];
  /** Those that have text, in the file's order. */
  segments: XliffSegment[];
}

function readUnit(unit: Unit, file: Pick<Scope, 'xml' | 'isVersion2'>, segments: XliffSegment[]): Flow[] {
  const { id, translate, maxLength, data, cited } = unit;
  const scope: Scope = { ...file, translate, data, cited, annotations: [[], []] };

  function read(slot: Slot, isInCode: boolean): Flow {
    const inline = readInline(scope, slot.source, slot.target);
    const { source, tags, text } = inline;
    const embedded = isInCode || !translate;
    // A code that was only copied holds no translation yet.
    const target = isInCode && inline.target === source && !slot.status.confirmed ? '' : inline.target;
    const isSegment = !slot.isIgnorable && (text === 'free' || (text === 'kept' && !embedded));
    const index = isSegment ? segments.length : undefined;
    if (isSegment) {
      const { confirmed, locked, needs } = slot.status;
      const segment: XliffSegment = {
        id,
        source,
        target,
        tags,
        notes: slot.notes,
        confirmed,
        locked: locked || text === 'kept',
      };
      if (needs) segment.needs = needs;
      if (maxLength && !isInCode) segment.maxLength = maxLength;
      if (slot.suggestions.length > 0) segment.suggestions = slot.suggestions;
      if (embedded) segment.embedded = true;
      segments.push(segment);
    }
    const inner = inline.subflows.map((sub) => ({ ...sub, flow: read({ ...slot, ...sub, suggestions: [] }, true) }));
    return { slot, inline: target === inline.target ? inline : { ...inline, target }, index, inner };
  }
  return unit.slots.map((slot) => read(slot, false));
}

/** Reads the file once, for any number of writes. These leave the encoding that it declares as it is. */
export function openXliff(xml: string, name: string) {
  const root = parseXml(xml, name);
  const version = root.attributes.version ?? '1.2';
  if (root.localName !== 'xliff')
    throw new UnreadableInputError(`${name} is not XLIFF: it starts with <${root.name}>.`);
  if (!/^[12]\./.test(version)) throw new UnreadableInputError(`${name} is XLIFF ${version}; 1.x and 2.x can be read.`);
  const file = { xml, isVersion2: version.startsWith('2') };
  const holders = file.isVersion2 ? [root] : childElements(root, 'file');
  const keys = file.isVersion2 ? ['srcLang', 'trgLang'] : ['source-language', 'target-language'];
  const [sourceLanguage, targetLanguage] = keys.map((key) => {
    const stated = holders.flatMap(({ attributes }) => attributes[key] || []);
    if (new Set(stated.map(baseLanguage)).size <= 1) return stated[0];
    throw new UnreadableInputError(`${name} has more than one ${key}: ${[...new Set(stated)].join(', ')}. Split it.`);
  });

  const comments = tradosComments(root);
  const notes = childElements(root, 'file').flatMap((own) => [
    ...notesOf(own),
    ...commentsIn(childElements(own, 'header')[0], comments),
  ]);
  const segments: XliffSegment[] = [];
  const units = findUnits(root, { translate: true, notes: [], limit: {} })
    .flatMap(([unit, inherited]) =>
      unit.localName === 'unit' ? unitOfVersion2(xml, unit, inherited) : transUnit(xml, unit, inherited, comments),
    )
    .map((unit) => ({ unit, flows: readUnit(unit, file, segments) }));

  function write(translations: readonly (Translation | undefined)[], language: string | undefined): string {
    const changes = units.map(({ flows }) => flows.map((flow) => changeOf(file, flow, translations)));
    if (!changes.some((own) => own.some(Boolean))) return xml;
    const isConfirmed = ({ index = -1, inline, inner }: Flow): boolean =>
      (inline.text !== 'free' || ((translations[index] ?? segments[index])?.confirmed ?? true)) &&
      inner.every(({ flow }) => isConfirmed(flow));
    const splices = units.flatMap(({ unit, flows }, i) => {
      const isChanged = changes[i]!.some(Boolean);
      // Tools take a missing target to mean the source, but an empty one to mean nothing.
      const needsCopy = ({ target, isIgnorable }: Slot) => !isIgnorable && (isChanged || (unit.translate && target));
      const own = flows.map(
        (flow, j) => changes[i]![j] ?? (needsCopy(unit.slots[j]!) ? copyOf(file, flow) : undefined),
      );
      return own.some(Boolean) ? unit.write(own, flows.every(isConfirmed)) : [];
    });
    const unnamed = holders.filter(({ attributes }) => !attributes[keys[1]!]);
    const languages = unnamed.flatMap((holder) =>
      setAttributes(xml, holder, { [keys[1]!]: targetLanguage ?? language }),
    );
    return applySplices(xml, [...splices, ...languages]);
  }
  return { version, sourceLanguage, targetLanguage, notes, segments, write };
}

/** `name` is the file's, for messages. */
export function readXliff(xml: string, name = 'The file'): Xliff {
  const { write: _, ...xliff } = openXliff(xml, name);
  return xliff;
}

/**
 * `translations` go by the indices of `readXliff(xml).segments`, and may have holes. A locked segment never changes.
 * `targetLanguage` is written where the file names none. The result declares UTF-8, and has to be saved so.
 */
export function writeXliff(xml: string, translations: readonly (Translation | undefined)[], targetLanguage: string) {
  return declaringUtf8(openXliff(xml, 'The file').write(translations, targetLanguage));
}

/**
 * XLIFF 1.2 with a unit for each of `sources`, none of them blank. Characters that XML forbids become U+FFFD.
 * A source with markers comes with its tags, whose `xml` has to be XLIFF's.
 */
export function createXliff(
  name: string,
  sources: readonly (string | Pick<XliffSegment, 'source' | 'tags'>)[],
  sourceLanguage: string,
): string {
  const contentOf = (own: (typeof sources)[number]) =>
    (typeof own === 'string' ? [own] : splitAtTags(own.source, own.tags))
      .map((part) => (typeof part === 'string' ? escapeText(part) : part.xml))
      .join('');
  const file = { original: name, datatype: 'plaintext', 'source-language': sourceLanguage };
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
    `  ${openingTag('file', file)}`,
    '    <body>',
    ...sources.flatMap((source, i) => [
      `      <trans-unit id="${i + 1}" xml:space="preserve">`,
      `        <source>${contentOf(source)}</source>`,
      '      </trans-unit>',
    ]),
    '    </body>\n  </file>\n</xliff>\n',
  ];
  return lines.join('\n').replace(NOT_XML, '\ufffd');
}
