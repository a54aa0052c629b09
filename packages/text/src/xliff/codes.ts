// What an inline code stood for in the original document, as far as its element tells.

import { childElements, textOf, type XmlElement } from '../xml.ts';

const BREAK_TYPE = /^(?:xlf:|x-)?(?:lb|pb|br|tab|LINE_BREAK)$/i;
const BREAK = /^(?:<(?:w:)?(?:br|tab)\b[^>]*>|<mq:ch val="\s+"\s*\/>|\\[nrt]|[\n\r\t]+)$/i;
const FORMATTING_TYPE = /^(?:fmt|image|link|quote|x-img)$/;
/** memoQ's `rxt` holds a placeholder that it found in the text. */
const ELEMENT_TAG = /^<(?!mq:rxt)(\/?)([A-Za-z][\w:.-]*)[^>]*?(\/?)>$/s;

/** `data` is XLIFF 2's `originalData`, by id. */
export function nativeOf(code: XmlElement, data?: ReadonlyMap<string, string>): string {
  const { attributes } = code;
  const content = code.children.length > 0 ? textOf(code) : undefined;
  const native = attributes['equiv-text'] ?? content ?? data?.get(attributes.dataRef ?? '') ?? attributes.disp;
  return native ?? attributes.equiv ?? '';
}

export function isBreak({ attributes }: XmlElement, native: string): boolean {
  return BREAK.test(native) || BREAK_TYPE.test(attributes.ctype ?? attributes.subType ?? attributes.type ?? '');
}

/** Angular and others give each half of an HTML element a lone code. */
export function halfOf(native: string): { name: string; role: 'opens' | 'closes' } | undefined {
  const [, slash, name, selfClosing] = ELEMENT_TAG.exec(native) ?? [];
  return name && !selfClosing ? { name, role: slash ? 'closes' : 'opens' } : undefined;
}

/** Nothing says that it is formatting, so where it stands as a word does, it is taken for a variable. */
export function mayBeVariable({ attributes }: XmlElement, native: string): boolean {
  return !FORMATTING_TYPE.test(attributes.ctype ?? attributes.type ?? '') && !ELEMENT_TAG.test(native);
}

/** Text inside a code, such as a picture's description. */
export const subflowsOf = (code: XmlElement) => childElements(code, 'sub');
