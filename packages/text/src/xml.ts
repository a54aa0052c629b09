// XML as a tree that knows where each element lies, so that a writer can change a few places and keep all else.

import { SaxesParser } from 'saxes';
import { UnreadableInputError } from './lines/decode.ts';

export interface XmlElement {
  /** With its prefix, if it has one. */
  name: string;
  localName: string;
  attributes: Record<string, string | undefined>;
  children: (XmlElement | string)[];
  /** Offsets of the whole element, and of what its tags enclose. In `<a/>` the last three are equal. */
  start: number;
  contentStart: number;
  contentEnd: number;
  end: number;
}

/** Puts `text` in place of the units from `start` to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;
export const MAX_DEPTH = 200;
/** What XML 1.0 cannot hold, even as a character reference. */
export const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escapeCharacter = (character: string) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;

export const escapeText = (text: string) => text.replace(/[&<>\r]/g, escapeCharacter);
export const escapeAttribute = (text: string) => text.replace(/[&<>"\t\n\r]/g, escapeCharacter);

/** `name` is the file's, for messages. A DTD is never read. */
export function parseXml(xml: string, name: string): XmlElement {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  // No tag has a `<` inside it, not even in an attribute.
  const tagStart = () => xml.lastIndexOf('<', parser.position - 1);
  const addText = (text: string) => open.at(-1)?.children.push(text);

  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length === MAX_DEPTH) parser.fail(`elements lie more than ${MAX_DEPTH} deep.`);
    const { position } = parser;
    const offsets = { start: tagStart(), contentStart: position, contentEnd: position, end: position };
    const element = { name, localName: name.slice(name.indexOf(':') + 1), attributes, children: [], ...offsets };
    open.at(-1)?.children.push(element);
    open.push(element);
    root ??= element;
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    const element = open.pop()!;
    if (!isSelfClosing) Object.assign(element, { contentEnd: tagStart(), end: parser.position });
  });
  parser.on('error', ({ message }) => {
    const reason = message.replace(/^\d+:\d+: /, '');
    throw new UnreadableInputError(`${name}, line ${parser.line}: not well-formed XML: ${reason}`);
  });
  parser.write(xml).close();
  return root!;
}

export function childElements({ children }: XmlElement, localName?: string): XmlElement[] {
  return children.filter(
    (child): child is XmlElement => typeof child !== 'string' && (!localName || child.localName === localName),
  );
}

export function childElement({ children }: XmlElement, localName: string): XmlElement | undefined {
  return children.find((child): child is XmlElement => typeof child !== 'string' && child.localName === localName);
}

/** In the file's order. Those inside another that has one of the names are left out. */
export function descendants(parent: XmlElement | undefined, ...localNames: string[]): XmlElement[] {
  return (parent ? childElements(parent) : []).flatMap((child) =>
    localNames.includes(child.localName) ? child : descendants(child, ...localNames),
  );
}

export function textOf(node: XmlElement | string): string {
  return typeof node === 'string' ? node : node.children.map(textOf).join('');
}

export const isSelfClosing = ({ contentEnd, end }: XmlElement) => contentEnd === end;

/** Attributes that are `undefined` are left out. */
export function openingTag(name: string, attributes: XmlElement['attributes'], ending = '>'): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${escapeAttribute(value)}"`,
  );
  return `<${name}${pairs.join('')}${ending}`;
}

/** An opening tag in which all but the changed attributes keep their spelling. `undefined` takes one out. */
export function withAttributes(tag: string, changes: XmlElement['attributes']): string {
  const left = new Map(Object.entries(changes));
  const spelt = (key: string, value?: string) => (value === undefined ? '' : ` ${key}="${escapeAttribute(value)}"`);
  let end = tag.search(/\s|\/?>/);
  const kept = tag.slice(0, end);
  const attributes = Array.from(tag.matchAll(ATTRIBUTE), ({ 0: whole, 1: key = '', index }) => {
    end = index + whole.length;
    return left.delete(key) ? spelt(key, changes[key]).replace(' ', /^\s+/.exec(whole)![0]) : whole;
  });
  return [kept, ...attributes, ...Array.from(left, (pair) => spelt(...pair)), tag.slice(end)].join('');
}

export function setAttributes(xml: string, element: XmlElement, changes: XmlElement['attributes']): Splice[] {
  const { attributes, start, contentStart: end } = element;
  const differing = Object.entries(changes).filter(([key, value]) => attributes[key] !== value);
  if (differing.length === 0) return [];
  return [{ start, end, text: withAttributes(xml.slice(start, end), Object.fromEntries(differing)) }];
}

export function setContent(
  xml: string,
  { name, start, contentStart, end }: XmlElement,
  content: string,
  changes: XmlElement['attributes'] = {},
): Splice {
  const tag = withAttributes(xml.slice(start, contentStart), changes).replace(/\s*\/>$/, '>');
  return { start, end, text: `${tag}${content}</${name}>` };
}

export const innerXml = (xml: string, { contentStart, contentEnd }: XmlElement) => xml.slice(contentStart, contentEnd);

/** For XML that is about to be saved as UTF-8. */
export function declaringUtf8(xml: string): string {
  return xml.replace(/^(\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
}

/** The stretch from `start` to `end`, with splices that lie within it and do not overlap. */
export function applySplices(xml: string, splices: readonly Splice[], start = 0, end = xml.length): string {
  const parts: string[] = [];
  let from = start;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    parts.push(xml.slice(from, splice.start), splice.text);
    from = splice.end;
  }
  return parts.join('') + xml.slice(from, end);
}
