// Turns the content of a source and its target into text with markers, which mean the same tags in both.

import { type InlineTag, MARKER } from './tags.ts';
import { isSelfClosing, textOf, type XmlElement } from './xml.ts';

/** Their content is text to translate. Any other element is a code, and is kept whole. */
const SPANNING = new Set(['g', 'mrk', 'pc']);
/** Codes that end what another began. */
const OPENER_OF = new Map([
  ['ept', 'bpt'],
  ['ex', 'bx'],
  ['ec', 'sc'],
  ['em', 'sm'],
]);
const OPENERS = new Set(OPENER_OF.values());

interface Code extends Omit<InlineTag, 'marker'> {
  /** The same for both halves of a pair, and for a source's code and its copy in the target. */
  identity: string;
  role: 'opens' | 'closes' | 'alone';
}

function flatten(xml: string, content: XmlElement | undefined): (string | Code)[] {
  const parts: (string | Code)[] = [];
  const counts = new Map<string, number>();
  function visit(node: XmlElement | string): void {
    if (typeof node === 'string') return void parts.push(node);
    const { localName, attributes, start, contentStart, contentEnd, end } = node;
    // XLIFF 2's way to write a character that XML forbids.
    const codePoint = localName === 'cp' ? Number.parseInt(attributes.hex ?? '', 16) : -1;
    if (codePoint >= 0 && codePoint <= 0x10ffff) return void parts.push(String.fromCodePoint(codePoint));

    const opener = OPENER_OF.get(localName);
    const id =
      attributes.startRef ?? attributes.rid ?? attributes.id ?? attributes.mid ?? xml.slice(start, contentStart);
    const own = `${localName} ${id}`;
    counts.set(own, (counts.get(own) ?? 0) + 1);
    const identity = `${opener ?? localName} ${id} ${counts.get(own)}`;
    if (SPANNING.has(localName) && !isSelfClosing(node)) {
      parts.push({ identity, role: 'opens', nests: true, xml: xml.slice(start, contentStart) });
      node.children.forEach(visit);
      parts.push({ identity, role: 'closes', nests: true, xml: xml.slice(contentEnd, end) });
    } else {
      const role = opener ? 'closes' : OPENERS.has(localName) ? 'opens' : 'alone';
      parts.push({ identity, role, nests: false, xml: xml.slice(start, end) });
    }
  }
  content?.children.forEach(visit);
  return unpairHalves(parts);
}

/** A code whose partner is in another segment stands alone here. */
function unpairHalves(parts: (string | Code)[]): (string | Code)[] {
  const opened = new Set<string>();
  const paired = new Set<string>();
  for (const part of parts) {
    if (typeof part === 'string') continue;
    if (part.role === 'opens') opened.add(part.identity);
    if (part.role === 'closes' && opened.has(part.identity)) paired.add(part.identity);
  }
  return parts.map((part) =>
    typeof part === 'string' || paired.has(part.identity)
      ? part
      : { ...part, role: 'alone', identity: `${part.identity} ${part.role}` },
  );
}

/** Where the target has its own form of a tag, such as a link to a translated page, that form is the one kept. */
export function readInline(xml: string, source: XmlElement, target: XmlElement | undefined) {
  const sides = [flatten(xml, source), flatten(xml, target)];
  // A text that itself spells `<1>` keeps that number to itself.
  const spelt = [source, target].flatMap((side) => (side ? (textOf(side).match(MARKER) ?? []) : []));
  const taken = new Set(spelt.map((marker) => Number(marker.replace(/\D/g, ''))));
  const numbers = new Map<string, number>();
  const tags = new Map<string, InlineTag>();
  let last = 0;

  function toMarker({ identity, role, nests, xml }: Code): string {
    if (!numbers.has(identity)) {
      do last++;
      while (taken.has(last));
      numbers.set(identity, last);
    }
    const marker = `<${role === 'closes' ? '/' : ''}${numbers.get(identity)}${role === 'alone' ? '/' : ''}>`;
    tags.set(marker, { marker, xml, nests });
    return marker;
  }
  const texts = sides.map((parts) => parts.map((part) => (typeof part === 'string' ? part : toMarker(part))).join(''));
  return { source: texts[0]!, target: texts[1]!, tags: [...tags.values()] };
}
