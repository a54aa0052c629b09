// Cuts HTML into text, inline tags and the edges of blocks, each with its place.

import { baseLanguage, type Code, UnreadableInputError } from '@foreword/text';
import { BLOCK_ELEMENTS, CODE_ELEMENTS } from '@foreword/translation';
import { Parser } from 'htmlparser2';
import type { Range } from '../passages.ts';

/** Tags that are never closed count too. */
const MAX_DEPTH = 512;
const READ_ATTRIBUTES = ['alt', 'title', 'placeholder', 'aria-label'];
const READ_METADATA = /^(?:(?:og|twitter):)?(?:description|title)$/i;
/** They seldom hold prose, or white space matters in them. */
const KEPT = ['pre', 'textarea', 'rt'];
const WORDED_IN_DRAWING = /^(?:text|title|desc|foreignObject)$/i;

export type Text = Range & { kind: 'text'; text: string };
export type Mark = Range & Code & { kind: 'mark'; name: string };
export type Part = Text | Mark | (Range & { kind: 'edge' });
/** The range is that of `name="value"`. */
export type Attribute = Range & { name: string; text: string };

const isBlock = (name: string) => BLOCK_ELEMENTS.has(name) || name === 'script' || name === 'style';

/** An icon font draws the word that the element holds. `classes` may be its whole start tag. */
export const isIcon = (name: string, classes = '') =>
  /^(?:mat|md|[vq])-icon$/.test(name) || /\b(?:material-(?:icons?|symbols)|google-symbols)\b/.test(classes);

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

/** The contents of a `textarea` are prose line by line, unless they are code. */
function linesOf(html: string, { start, end }: Range): Range[] {
  const text = html.slice(start, end);
  const lines = /[<{]|&lt;/.test(text) ? [] : [...text.matchAll(/[^\r\n]+/g)];
  return lines.map(({ 0: line, index }) => ({ start: start + index, end: start + index + line.length }));
}

interface Element {
  name: string;
  start: number;
  contentStart: number;
  /** It is one part, with all that it holds. */
  isKept: boolean;
  /** That part stands for no word. */
  isSilent: boolean;
  /** It is a drawing's label or description. */
  isInset: boolean;
  isWanted: boolean;
  /** It says that it is in another language than the source. */
  isForeign: boolean;
}

const isTranslated = (element: Element | undefined) => !element || (element.isWanted && !element.isForeign);

/**
 * The parts cover the whole document, in order. `insets` are the texts inside parts that are kept whole. `languages`
 * are the attributes that name the language of what is translated, and `language` is what the root says.
 */
export function readParts(html: string, file: string, from?: string) {
  const parts: Part[] = [];
  const attributes: Attribute[] = [];
  const insets: Range[] = [];
  const languages: Attribute[] = [];
  const open: Element[] = [];
  let [own, kept, keptText]: [Attribute[], number, string] = [[], 0, ''];
  let language: string | undefined;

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
        const parent = open.at(-1);
        const named = own.filter((attribute) => /^(?:xml:)?lang$/.test(attribute.name) && attribute.text !== '');
        const isRoot = name === 'html' || name === 'body';
        if (isRoot) language ??= named[0]?.text;
        const [stated, source] = [isRoot ? undefined : named[0]?.text, from ?? language];
        const isForeign = stated && source ? baseLanguage(stated) !== baseLanguage(source) : !!parent?.isForeign;
        const isCode = CODE_ELEMENTS.has(name) && name !== 'svg';
        const isWanted = !isCode && (translateOf(values) ?? parent?.isWanted ?? true);
        const translate = isWanted && !isForeign;
        if (kept === 0 && translate)
          attributes.push(...own.filter((attribute) => isRead(attribute.name, name, values)));
        if (isRoot || (kept === 0 && translate && source)) languages.push(...named);
        const isSilent = name === 'svg' || name === 'rt' || isIcon(name, values.class);
        const isKept =
          isCode || isSilent || KEPT.includes(name) || (isTranslated(parent) && !translate && !isBlock(name));
        const isInset =
          translate &&
          kept === 1 &&
          WORDED_IN_DRAWING.test(name) &&
          open.findLast((element) => element.isKept || element.isInset)!.name === 'svg';
        open.push({ name, start, contentStart: endIndex + 1, isKept, isSilent, isInset, isWanted, isForeign });
        if (isKept && kept++ === 0) keptText = '';
        if (kept === 0) addTag(start, endIndex + 1, name, 'opens');
      },
      onclosetag(name, isImplied) {
        // A tag that the document's end cuts off is closed, but never opened.
        if (open.at(-1)?.name !== name) return;
        const element = open.pop()!;
        const { start, isKept, isSilent, isInset } = element;
        const content = { start: element.contentStart, end: parser.startIndex };
        if (isInset && !isImplied) insets.push(content);
        if (name === 'textarea' && kept === 1 && isTranslated(element) && !isImplied)
          for (const line of linesOf(html, content)) insets.push(line);
        const isVoid = parser.startIndex === start;
        const end =
          isImplied && !isVoid
            ? Math.min(parser.startIndex, html.length)
            : Math.max(html.indexOf('>', parser.endIndex), parser.endIndex) + 1;
        const last = parts.at(-1);
        if (isKept && --kept === 0) addTag(start, end, name, 'alone', start, isSilent ? undefined : keptText);
        else if (kept > 0) return;
        else if (isVoid && last?.kind === 'mark') Object.assign(last, { role: 'alone', breaks: name === 'br' });
        else if (!isImplied) addTag(parser.startIndex, end, name, 'closes', start);
      },
      ontext(text) {
        if (kept > 0) keptText += text;
        else {
          const [start, end] = [reach(parser.startIndex), parser.endIndex + 1];
          if (start < end)
            parts.push(isTranslated(open.at(-1)) ? { kind: 'text', start, end, text } : { kind: 'edge', start, end });
        }
      },
    },
    { recognizeSelfClosing: /\.xhtml$/i.test(file) },
  );
  parser.end(html);
  reach(html.length);
  return { parts, attributes, insets, languages, language };
}
