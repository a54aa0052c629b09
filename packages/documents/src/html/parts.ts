// Cuts HTML into text, inline tags and the edges of blocks, each with its place.

import { type Code, UnreadableInputError } from '@foreword/text';
import { BLOCK_ELEMENTS, CODE_ELEMENTS } from '@foreword/translation';
import { Parser } from 'htmlparser2';
import type { Range } from '../passages.ts';

/** Tags that are never closed count too. */
const MAX_DEPTH = 512;
const READ_ATTRIBUTES = ['alt', 'title', 'placeholder', 'aria-label'];
const READ_METADATA = /^(?:(?:og|twitter):)?(?:description|title)$/i;
/** They seldom hold prose, or white space matters in them. */
const KEPT = ['pre', 'textarea', 'rt'];

export type Text = Range & { kind: 'text'; text: string };
export type Mark = Range & Code & { kind: 'mark'; name: string };
export type Part = Text | Mark | (Range & { kind: 'edge' });
/** The range is that of `name="value"`. */
export type Attribute = Range & { name: string; text: string };

const isBlock = (name: string) => BLOCK_ELEMENTS.has(name) || name === 'script' || name === 'style';

/** Whether an element asks to be translated or left alone. */
export function translateOf({
  translate,
  class: classes = '',
}: Record<string, string | undefined>): boolean | undefined {
  return translate === 'no' || /\bnotranslate\b/.test(classes) ? false : translate === 'yes' ? true : undefined;
}

function isRead(attribute: string, element: string, { type = '', name, property }: Record<string, string>): boolean {
  if (attribute === 'value')
    return (element === 'input' && /^(?:button|reset)$/i.test(type)) || (/^submit$/i.test(type) && !name);
  if (attribute === 'content') return element === 'meta' && READ_METADATA.test(name ?? property ?? '');
  return attribute === 'label'
    ? /^opt(?:ion|group)$/.test(element)
    : READ_ATTRIBUTES.includes(attribute) && element !== 'link';
}

/** The parts cover the whole document, in order. `language` is the attribute of its root. */
export function readParts(html: string, file: string) {
  const parts: Part[] = [];
  const attributes: Attribute[] = [];
  const open: { name: string; start: number; isKept: boolean; translate: boolean }[] = [];
  let [own, kept, keptText]: [Attribute[], number, string] = [[], 0, ''];
  let language: Attribute | undefined;

  /** Parts are made field by field, since a page may have a million. */
  function addTag(
    start: number,
    end: number,
    name: string,
    role: Code['role'] = 'alone',
    opened = start,
    text?: string,
  ): void {
    const from = reach(start);
    if (from >= end) return;
    if (isBlock(name)) parts.push({ kind: 'edge', start: from, end });
    else
      parts.push({
        kind: 'mark',
        start: from,
        end,
        name,
        role,
        identity: `${opened}`,
        nests: true,
        xml: html.slice(from, end),
        text,
      });
  }
  /** Covers the comments, and the end tags that close nothing, up to `start`. Gives where the next part can start. */
  function reach(start: number): number {
    const from = parts.at(-1)?.end ?? 0;
    if (from < start) addTag(from, start, /^<\/(\w+)/.exec(html.slice(from, start))?.[1]?.toLowerCase() ?? '');
    return Math.max(from, start);
  }
  const parser = new Parser(
    {
      onopentagname: () => {
        own = [];
      },
      onattribute: (name, text) => void own.push({ name, text, start: parser.startIndex, end: parser.endIndex }),
      onopentag(name, values) {
        // The parser's time grows with the square of the depth.
        if (open.length === MAX_DEPTH)
          throw new UnreadableInputError(`${file} has elements more than ${MAX_DEPTH} deep.`);
        const { startIndex: start, endIndex } = parser;
        const around = open.at(-1)?.translate ?? true;
        const translate = !CODE_ELEMENTS.has(name) && (translateOf(values) ?? around);
        if (kept === 0 && translate)
          attributes.push(...own.filter((attribute) => isRead(attribute.name, name, values)));
        if (name === 'html') language ??= own.find((attribute) => attribute.name === 'lang');
        const isKept = CODE_ELEMENTS.has(name) || KEPT.includes(name) || (around && !translate && !isBlock(name));
        open.push({ name, start, isKept, translate });
        if (isKept && kept++ === 0) keptText = '';
        if (kept === 0) addTag(start, endIndex + 1, name, 'opens');
      },
      onclosetag(name, isImplied) {
        // A tag that the document's end cuts off is closed, but never opened.
        if (open.at(-1)?.name !== name) return;
        const { start, isKept } = open.pop()!;
        const isVoid = parser.startIndex === start;
        const end =
          isImplied && !isVoid
            ? Math.min(parser.startIndex, html.length)
            : Math.max(html.indexOf('>', parser.endIndex), parser.endIndex) + 1;
        const last = parts.at(-1);
        if (isKept && --kept === 0)
          addTag(start, end, name, 'alone', start, /^(?:svg|rt)$/.test(name) ? undefined : keptText);
        else if (kept > 0) return;
        else if (isVoid && last?.kind === 'mark') Object.assign(last, { role: 'alone', breaks: name === 'br' });
        else if (!isImplied) addTag(parser.startIndex, end, name, 'closes', start);
      },
      ontext(text) {
        if (kept > 0) keptText += text;
        else {
          const [start, end] = [reach(parser.startIndex), parser.endIndex + 1];
          if (start < end)
            parts.push(
              open.at(-1)?.translate === false ? { kind: 'edge', start, end } : { kind: 'text', start, end, text },
            );
        }
      },
    },
    { recognizeSelfClosing: /\.xhtml$/i.test(file) },
  );
  parser.end(html);
  reach(html.length);
  return { parts, attributes, language };
}
