// Turns translations with markers into the XML of targets.

import { applySplices, escapeText, innerXml, NOT_XML, setContent, withAttributes } from '../xml.ts';
import { asCodePoint, type Inline, type Scope, type Subflow } from './inline.ts';
import type { Progress } from './status.ts';
import { type InlineTag, splitAtTags, tagFault, tagKind, UnwritableSegmentError } from './tags.ts';
import type { Change, Slot } from './units.ts';

export interface Translation {
  /** With markers for the segment's tags. */
  target: string;
  confirmed: boolean;
  /** A machine made it, and nobody has checked it. */
  machine?: boolean;
  /** What the markers stand for, if not for the tags that the segment has now. */
  tags?: InlineTag[];
}

/** A slot or a `<sub>` as it was read. */
export interface Flow {
  slot: Pick<Slot, 'source' | 'status'>;
  inline: Inline;
  /** Among the file's segments, if it is one. */
  index: number | undefined;
  inner: (Subflow & { flow: Flow })[];
}

type File = Pick<Scope, 'xml' | 'isVersion2'>;

function progressOf({ target, confirmed, machine }: Translation): Progress {
  return confirmed ? 'confirmed' : target === '' ? 'empty' : machine ? 'machine' : 'draft';
}

/** `undefined` if neither the flow's translation differs from the file's, nor that of a flow in one of its codes. */
export function changeOf(
  file: File,
  flow: Flow,
  translations: readonly (Translation | undefined)[],
): Change | undefined {
  const { slot, inline, index = -1 } = flow;
  if (slot.status.locked || (inline.text !== 'free' && flow.inner.length === 0)) return undefined;
  const changed = flow.inner.flatMap((sub) => {
    const change = changeOf(file, sub.flow, translations);
    return change ? { ...sub, ...change } : [];
  });
  const codes = new Map<string, string>();
  for (const { marker, code } of changed) {
    const splices = changed.flatMap(({ marker: own, place, content }) =>
      own === marker && content ? setContent(file.xml, place, content) : [],
    );
    codes.set(marker, applySplices(file.xml, splices, code.start, code.end));
  }
  const given = inline.text === 'free' ? translations[index] : undefined;
  const isReworded = given && (given.target !== inline.target || given.machine);
  const isChanged = given && (isReworded || given.confirmed !== slot.status.confirmed);
  if (!isChanged && changed.length === 0) return undefined;
  const progress = isChanged ? progressOf(given) : changed[0]!.progress;
  if (!isReworded && changed.length === 0) return { progress };
  // A translation inside a code needs a target around it.
  const target = (given ?? inline).target || (changed.length > 0 ? inline.source : '');
  return { progress, content: contentOf(file, target, (given?.target && given.tags) || inline.tags, index, codes) };
}

/** What has nothing to translate, such as a picture alone, has its source for a target. */
export function copyOf({ xml }: File, { slot, inline }: Flow): Change | undefined {
  const isDue = inline.text !== 'free' && inline.source !== '' && inline.target === '' && !slot.status.locked;
  return isDue && !slot.status.confirmed ? { content: innerXml(xml, slot.source) } : undefined;
}

function contentOf(
  { isVersion2 }: File,
  target: string,
  tags: readonly InlineTag[],
  index: number,
  codes: ReadonlyMap<string, string>,
): string {
  const fault = target !== '' && tagFault(target, tags);
  if (fault) throw new UnwritableSegmentError(index, fault);
  function forbidden(character: string): string {
    if (isVersion2) return asCodePoint(character);
    throw new UnwritableSegmentError(
      index,
      `XLIFF 1.2 cannot hold the character U+${asCodePoint(character).slice(9, 13)}`,
    );
  }
  const uses = new Map<InlineTag, number>();
  return splitAtTags(target, tags)
    .map((part) => {
      if (typeof part === 'string') return escapeText(part).replace(NOT_XML, forbidden);
      const use = uses.set(part, (uses.get(part) ?? 0) + 1).get(part)!;
      const xml = codes.get(part.marker) ?? part.xml;
      return use > 1 && isVersion2 && tagKind(part) !== 'closes' ? asCopy(xml, use) : xml;
    })
    .join('');
}

/** In XLIFF 2, a code's copy has an id of its own, and shares the original's data or else names it. */
function asCopy(xml: string, use: number): string {
  const id = /\sid\s*=\s*["']([^"']*)/.exec(xml)?.[1];
  const isCode = /^<(?:\w+:)?p[hc]\s/.test(xml);
  return id
    ? withAttributes(xml, { id: `${id}-${use}`, ...(isCode && !xml.includes(' dataRef') && { copyOf: id }) })
    : xml;
}
