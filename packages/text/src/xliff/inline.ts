// Turns the content of a source and its target into text with markers, which mean the same tags in both.

import { childElements, escapeText, isSelfClosing, NOT_XML, textOf, type XmlElement } from '../xml.ts';
import { halfOf, isBreak, mayBeVariable, nativeOf, subflowsOf } from './codes.ts';
import { type Code, ICU_SELECTOR, type InlineTag, tagOf, withMarkers } from './tags.ts';
import { isComment, isDeletion, isInsertion } from './vendors.ts';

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

interface XmlCode extends Code {
  element?: XmlElement;
  native?: string;
  /** Text that is not for translation. */
  isProtected?: boolean;
}
type Part = string | XmlCode;

/** What a unit's segments share as they are read in turn. */
export interface Scope {
  xml: string;
  isVersion2: boolean;
  translate: boolean;
  data?: ReadonlyMap<string, string>;
  cited?: ReadonlySet<string>;
  /** The annotations that are open in the source and in the target, and say whether to translate. */
  annotations: [Annotation[], Annotation[]];
}
type Annotation = { id: string; translate: boolean };

export interface Inline {
  source: string;
  target: string;
  tags: InlineTag[];
  /** The source has text to translate, or only text that is protected or deleted, or none. */
  text: 'free' | 'kept' | 'none';
  subflows: Subflow[];
}

/** A `<sub>`. `code` is the element that its marker stands for, and `place` the `<sub>` in that. */
export interface Subflow {
  marker: string;
  code: XmlElement;
  place: XmlElement;
  source: XmlElement;
  target: XmlElement | undefined;
}

/** XLIFF 2 writes a character that XML forbids as `<cp>`. */
export const asCodePoint = (character: string) =>
  `<cp hex="${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}"/>`;

function translateOf({ localName, attributes }: XmlElement): boolean | undefined {
  if (localName !== 'mrk' && localName !== 'sm') return undefined;
  if (attributes.mtype === 'protected') return false;
  return attributes.translate === undefined ? undefined : attributes.translate !== 'no';
}

const hasTranslatable = (element: XmlElement): boolean =>
  childElements(element).some((child) => translateOf(child) === true || hasTranslatable(child));

/** Its text, without that of its codes. */
export function wordsOf(node: XmlElement | string, isOuter = true): string {
  if (typeof node === 'string') return node;
  return isOuter || SPANNING.has(node.localName) ? node.children.map((child) => wordsOf(child, false)).join('') : '';
}

function flatten({ xml, translate, data, annotations }: Scope, content: XmlElement | undefined, side: 0 | 1): Part[] {
  const parts: Part[] = [];
  const open = annotations[side];
  const counts = new Map<string, number>();
  const nth = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;

  function addText(text: string): void {
    const words = text.trim();
    if (words === '' || (open.at(-1)?.translate ?? translate)) return void parts.push(text);
    const start = text.indexOf(words);
    const own = { identity: `${words} ${nth(words)}`, xml: escapeText(words).replace(NOT_XML, asCodePoint) };
    const code = { ...own, role: 'alone', nests: false, text: words, isProtected: true } as const;
    parts.push(text.slice(0, start), code, text.slice(start + words.length));
  }

  function visit(element: XmlElement | string): void {
    if (typeof element === 'string') return void addText(element);
    const { localName, attributes, start, contentStart, contentEnd, end } = element;
    const codePoint = localName === 'cp' ? Number.parseInt(attributes.hex ?? '', 16) : -1;
    if (codePoint >= 0 && codePoint <= 0x10ffff) return void addText(String.fromCodePoint(codePoint));
    if (isDeletion(element)) return;
    if (isInsertion(element) || (side === 0 && isComment(element))) return void element.children.forEach(visit);

    const opener = OPENER_OF.get(localName);
    const id =
      attributes.startRef ?? attributes.rid ?? attributes.id ?? attributes.mid ?? xml.slice(start, contentStart);
    const identity = `${opener ?? localName} ${id} ${nth(`${localName} ${id}`)}`;
    const translates = translateOf(element);
    const whole = { identity, element, nests: false, xml: xml.slice(start, end) };
    if (!SPANNING.has(localName) || isSelfClosing(element)) {
      if (localName === 'sm' && translates !== undefined) open.push({ id, translate: translates });
      const ended = localName === 'em' ? open.findIndex((annotation) => annotation.id === id) : -1;
      if (ended >= 0) open.splice(ended, 1);
      const role = opener ? 'closes' : OPENERS.has(localName) ? 'opens' : 'alone';
      parts.push({ ...whole, role, native: /^(?:x|ph)$/.test(localName) ? nativeOf(element, data) : undefined });
    } else if (translates === false && !hasTranslatable(element)) {
      parts.push({ ...whole, role: 'alone', text: wordsOf(element), isProtected: true });
    } else {
      const annotation = translates === undefined ? undefined : { id, translate: translates };
      if (annotation) open.push(annotation);
      parts.push({ identity, element, role: 'opens', nests: true, xml: xml.slice(start, contentStart) });
      element.children.forEach(visit);
      parts.push({ identity, element, role: 'closes', nests: true, xml: xml.slice(contentEnd, end) });
      if (annotation && open.includes(annotation)) open.splice(open.indexOf(annotation), 1);
    }
  }
  content?.children.forEach(visit);
  describeLoneCodes(parts);
  return parts;
}

/** Finds the breaks, the variables, and the codes that are the two halves of one element. */
function describeLoneCodes(parts: readonly Part[]): void {
  const open = new Map<string, XmlCode[]>();
  const touches = (part: Part | undefined, edge: RegExp) => typeof part === 'string' && edge.test(part);
  for (const [i, code] of parts.entries()) {
    if (typeof code === 'string' || code.native === undefined) continue;
    const [element, native] = [code.element!, code.native];
    const half = halfOf(native);
    const opener = half?.role === 'closes' ? open.get(half.name)?.pop() : undefined;
    const isInWord = touches(parts[i - 1], /\p{LC}$/u) && touches(parts[i + 1], /^\p{LC}/u);
    if (isBreak(element, native) || (isInWord && native === '')) code.breaks = true;
    else if (opener) {
      opener.role = 'opens';
      Object.assign(code, { role: 'closes', identity: opener.identity });
    } else if (half?.role === 'opens') open.get(half.name)?.push(code) ?? open.set(half.name, [code]);
    else if (!isInWord && mayBeVariable(element, native)) code.text = native.trim();
  }
}

/** Where the target has its own form of a tag, such as a link to a translated page, that form is the one kept. */
export function readInline(scope: Scope, source: XmlElement, target: XmlElement | undefined): Inline {
  const [plainSource, plainTarget] = [source, target].map((side) =>
    side?.children.some((child) => typeof child !== 'string') ? undefined : side ? textOf(side) : '',
  );
  if (plainSource !== undefined && plainTarget !== undefined && scope.translate && !scope.annotations[0][0]) {
    const text = plainSource.trim() === '' ? 'none' : 'free';
    return { source: plainSource, target: plainTarget, tags: [], text, subflows: [] };
  }
  const parts = flatten(scope, source, 0);
  const own = withMarkers(parts);
  const { texts, codes } = withMarkers(parts, flatten(scope, target, 1));
  const inSource = new Map(Array.from(own.codes.values(), (code) => [`${code.identity} ${code.role}`, code]));
  const repeats = ICU_SELECTOR.test(texts[0]!);
  const subflows: Subflow[] = [];
  let previous: string | undefined;

  const tags = Array.from(codes, ([marker, code]) => {
    const isCited = scope.cited?.has(code.element?.attributes.id ?? '');
    const original = inSource.get(`${code.identity} ${code.role}`);
    if (!original) return tagOf(marker, { ...code, required: isCited });
    const { canDelete, canReorder } = original.element?.attributes ?? {};
    const follows = canReorder === 'no' && !(code.nests && code.role === 'closes') ? previous : undefined;
    previous = marker;
    // XLIFF 2 refuses a unit in which a code has lost the partner that another segment holds.
    const required = original.isProtected || isCited || canDelete === 'no' || (original.isHalf && scope.isVersion2);
    for (const [i, sub] of (original.element ? subflowsOf(original.element) : []).entries()) {
      const place = subflowsOf(code.element!)[i];
      if (place)
        subflows.push({ marker, code: code.element!, place, source: sub, target: place === sub ? undefined : place });
    }
    return tagOf(marker, { ...original, xml: code.xml, required, follows, repeats });
  });
  const isFree = parts.some((part) => typeof part === 'string' && part.trim() !== '');
  const text = isFree ? 'free' : wordsOf(source).trim() === '' ? 'none' : 'kept';
  return { source: texts[0]!, target: texts[1]!, tags, text, subflows };
}
