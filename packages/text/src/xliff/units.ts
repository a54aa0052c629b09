// What the units of XLIFF 1.x and 2.x have in common, and how they are found.

import { childElement, childElements, openingTag, type Splice, textOf, type XmlElement } from '../xml.ts';
import { wordsOf } from './inline.ts';
import type { Progress, Status } from './status.ts';

/** A translation that the file offers, such as a match from a memory. */
export interface Suggestion {
  source: string;
  target: string;
  percent?: number;
  origin?: string;
}

/** The elements whose content is one segment and its translation. */
export interface Slot {
  source: XmlElement;
  target: XmlElement | undefined;
  status: Status;
  notes: string[];
  suggestions: Suggestion[];
  /** It lies between segments. */
  isIgnorable?: boolean;
}

/** `content` is XML, and is left out where only the status changes. A copy of the source has no `progress`. */
export interface Change {
  content?: string;
  progress?: Progress;
}

export interface Unit {
  id: string;
  translate: boolean;
  maxLength: number | undefined;
  /** The original codes, by id. */
  data?: ReadonlyMap<string, string>;
  /** The ids in its targets that a match or a glossary's entry points at. */
  cited?: ReadonlySet<string>;
  slots: Slot[];
  /** There is a change for each slot that has one. `isConfirmed` says that all its segments now are. */
  write(changes: readonly (Change | undefined)[], isConfirmed: boolean): Splice[];
}

/** What a unit has from the elements around it and from its own. */
export interface Inherited {
  translate: boolean;
  notes: string[];
  /** Of its groups and its own, the innermost winning. */
  limit: XmlElement['attributes'];
}

const CONTAINERS = new Set(['file', 'body', 'group', 'bin-unit']);

export function findUnits(parent: XmlElement, around: Inherited): [XmlElement, Inherited][] {
  return childElements(parent).flatMap((element) => {
    const { localName, attributes } = element;
    const isUnit = localName === 'trans-unit' || localName === 'unit';
    if (!isUnit && !CONTAINERS.has(localName)) return [];
    const own = {
      translate: attributes.translate ? attributes.translate !== 'no' : around.translate,
      notes: localName === 'file' ? [] : [...around.notes, ...notesOf(element)],
      limit: attributes.maxwidth || attributes['size-unit'] ? { ...around.limit, ...attributes } : around.limit,
    };
    return isUnit ? [[element, own]] : findUnits(element, own);
  });
}

export function notesOf(element: XmlElement): string[] {
  const holder = childElement(element, 'notes') ?? childElement(element, 'header') ?? element;
  return childElements(holder, 'note').map((note) => textOf(note).trim());
}

/** An `<alt-trans>`, or a match of XLIFF 2. */
export function suggestionOf(element: XmlElement, ownSource: XmlElement): Suggestion | [] {
  const target = childElement(element, 'target');
  if (!target || wordsOf(target).trim() === '') return [];
  const { origin, similarity, matchQuality, 'match-quality': quality } = element.attributes;
  const percent = Number.parseFloat(quality ?? similarity ?? matchQuality ?? '');
  const source = wordsOf(childElement(element, 'source') ?? ownSource);
  return { source, target: wordsOf(target), ...(percent >= 0 && { percent }), ...(origin && { origin }) };
}

/** Puts a `<target>` after `source`, with the same indentation, prefix and treatment of space. */
export function addTarget(
  xml: string,
  source: XmlElement,
  content: string,
  own: XmlElement['attributes'] = {},
): Splice {
  const name = source.name.replace(/[^:]*$/, 'target');
  const inherited = Object.entries(source.attributes).filter(([key]) => /^(xml:space$|xmlns)/.test(key));
  const indentation = /(\r?\n[ \t]*)?$/.exec(xml.slice(Math.max(0, source.start - 200), source.start))![0];
  const tag = openingTag(name, { ...Object.fromEntries(inherited), ...own });
  return { start: source.end, end: source.end, text: `${indentation}${tag}${content}</${name}>` };
}
