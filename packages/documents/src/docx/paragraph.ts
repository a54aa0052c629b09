// A Word paragraph as one segment. Its commonest formatting goes without saying, and any other is a pair of markers.

import type { Code } from '@foreword/text';
import {
  childElement,
  childElements,
  descendants,
  escapeText,
  NOT_XML,
  textOf,
  type XmlElement,
} from '@foreword/text/xml';
import { type Copy, hasLetters, markedSegment, type Passage, type Range } from '../passages.ts';

/** A run's properties, as elements. */
type Format = XmlElement[];
/** Some of the document's XML. With a `format`, it is the child of a run that had it. */
type Stretch = Range & { format?: Format };
type Text = { kind: 'text'; text: string; format: Format };
/** A pair that holds runs, such as a link, has `stretches`. One that is only formatting has none. */
type Mark = Code & { kind: 'mark'; stretches: Stretch[]; format?: Format; isAnchor?: boolean };
type Item = Text | Mark;

export interface Part {
  xml: string;
  /** That of WordprocessingML's elements, with its colon. */
  prefix: string;
  /** The properties of a run in the target language, as XML. */
  translatedProperties(format: Format): string;
}

/** They hold runs of the paragraph. */
const WRAPPERS = new Set(['hyperlink', 'ins', 'moveTo', 'smartTag', 'sdt', 'sdtContent', 'customXml', 'dir', 'bdo']);
/** Word's notes on spelling and on where pages broke, which a translation outdates. */
const STALE = new Set(['proofErr', 'lastRenderedPageBreak', 'softHyphen']);
/** These split runs that look the same. */
const UNSEEN = new Set(['lang', 'noProof', 'webHidden']);
const ANCHOR = /^(?:bookmark|commentRange|perm|move\w+Range)(?:Start|End)$/;
const CODE_STYLE = /code|verbatim|preformatted/i;
/** Other fields are computed, so their result is no text to translate. */
const WORDED_FIELD = /^\s*(?:HYPERLINK|TOC)\b/i;

const styleOf = (properties: readonly XmlElement[], name: string) =>
  Object.values(properties.find(({ localName }) => localName === name)?.attributes ?? {}).join();

function itemsOf(parent: XmlElement, part: Part): Item[] {
  const { xml } = part;
  const mark = (stretch: Stretch, code: Partial<Mark> = {}): Mark => ({
    kind: 'mark',
    identity: `${stretch.start}`,
    role: 'alone',
    nests: true,
    xml: xml.slice(stretch.start, Math.min(stretch.end, stretch.start + 200)),
    stretches: [stretch],
    ...code,
  });
  const shown = (element: XmlElement) => descendants(element, 't').map(textOf).join('');
  return childElements(parent).flatMap((element): Item | Item[] => {
    const { localName, start, end } = element;
    if (STALE.has(localName) || /Pr$/.test(localName)) return [];
    if (WRAPPERS.has(localName)) {
      const content = childElement(element, 'sdtContent') ?? element;
      const inner = itemsOf(content, part);
      if (!hasWords(inner)) return mark({ start, end }, shown(element) ? { text: shown(element) } : {});
      const first = childElements(content).find((child) => !/Pr$/.test(child.localName))!;
      const pair = { identity: `${start}`, required: true };
      return [
        mark({ start, end: first.start }, { ...pair, role: 'opens' }),
        ...inner,
        mark({ start: content.contentEnd, end }, { ...pair, role: 'closes' }),
      ];
    }
    if (element.name !== `${part.prefix}r`) {
      return mark(
        { start, end },
        /^(?:fldSimple|oMath)$/.test(localName) ? { text: shown(element) } : { isAnchor: ANCHOR.test(localName) },
      );
    }
    const format = childElements(childElement(element, 'rPr') ?? { ...element, children: [] });
    return childElements(element).flatMap((child): Item | [] => {
      const [name, stretch] = [child.localName, { start: child.start, end: child.end, format }];
      if (name === 'rPr' || STALE.has(name)) return [];
      if (name === 'noBreakHyphen') return { kind: 'text', text: '\u2011', format };
      if (name !== 't') return mark(stretch, { breaks: /^(?:p?tab|br|cr)$/.test(name) });
      const text = textOf(child);
      if (CODE_STYLE.test(styleOf(format, 'rStyle'))) return mark(stretch, { text });
      // A power or a note's number is no word of the sentence.
      const isRaised = /script/.test(styleOf(format, 'vertAlign')) && !hasLetters(text) && text.trim() !== '';
      return isRaised ? mark(stretch) : text === '' ? [] : { kind: 'text', text, format };
    });
  });
}

const hasWords = (items: readonly Item[]) => items.some((item) => item.kind === 'text' && hasLetters(item.text));

/** A field is several runs: `begin`, its instruction, `separate`, its result and `end`. */
function withFields(items: readonly Item[], { xml, prefix }: Part): Item[] {
  const done: Item[] = [];
  const open: { begin: number; separate?: number }[] = [];
  const merged = (from: number, until: number, code: Partial<Mark>): Mark => {
    const own = done.slice(from, until);
    const stretches = own.flatMap((item) => (item.kind === 'mark' ? item.stretches : { start: 0, end: 0, ...item }));
    return { ...(own[0] as Mark), stretches, ...code };
  };
  for (const item of items) {
    const type =
      item.kind === 'mark' && item.xml.startsWith(`<${prefix}fldChar`) && /fldCharType=.(\w+)/.exec(item.xml)?.[1];
    done.push(item);
    if (type === 'begin') open.push({ begin: done.length - 1 });
    if (type === 'separate' && open.length > 0) open.at(-1)!.separate = done.length;
    if (type !== 'end' || open.length === 0) continue;
    const { begin, separate = done.length } = open.pop()!;
    const head = merged(begin, separate, { role: 'opens', required: true });
    const instruction = head.stretches.map(({ start, end }) => xml.slice(start, end).replace(/<[^>]*>/g, '')).join('');
    const result = done.slice(separate, -1);
    const text = result.map((own) => own.text ?? '').join('');
    const field =
      WORDED_FIELD.test(instruction) && hasWords(result)
        ? [head, ...result, { ...(item as Mark), identity: head.identity, role: 'closes' as const, required: true }]
        : [merged(begin, done.length, text ? { text } : {})];
    done.splice(begin, done.length, ...field);
  }
  // A field that goes on in the next paragraph.
  for (const { begin, separate = done.length } of open.reverse())
    done.splice(begin, separate - begin, merged(begin, separate, { isAnchor: true }));
  return done;
}

/** Puts a pair around each stretch whose formatting differs from that of most of the text beside it. */
function withFormatPairs(items: readonly Item[], { xml }: Part): { parts: (string | Mark)[]; base: Format } {
  const keyOf = (format: Format) =>
    format
      .flatMap(({ localName, start, end }) => (UNSEEN.has(localName) ? [] : xml.slice(start, end)))
      .join('')
      .replace(/<\w+:rFonts \w+:hint="\w+"\/>/, '');
  const outermost = { weights: new Map<string, { format: Format; weight: number }>() };
  const scopes = [outermost];
  const inner = new Map<Item, typeof outermost>();
  const scoped = items.map((item) => {
    if (item.kind === 'text') {
      const { weights } = scopes.at(-1)!;
      const key = keyOf(item.format);
      // Plain text is the better default, if there is any.
      const weight = (weights.get(key)?.weight ?? 0) + item.text.trim().length * (key === '' ? 1000 : 1) + 0.01;
      weights.set(key, { format: item.format, weight });
    } else if (item.role === 'opens') inner.set(item, scopes[scopes.push({ weights: new Map() }) - 1]!);
    else if (item.role === 'closes') scopes.pop();
    return scopes.at(-1)!;
  });
  const bases = new Map(
    [outermost, ...inner.values()].map((scope) => [
      scope,
      [...scope.weights.values()].sort((a, b) => b.weight - a.weight)[0]?.format ?? [],
    ]),
  );

  const parts: (string | Mark)[] = [];
  let open: Mark | undefined;
  for (const [i, item] of items.entries()) {
    const key = item.kind === 'text' ? keyOf(item.format) : undefined;
    if (open && key !== keyOf(open.format!)) {
      parts.push({ ...open, role: 'closes', xml: '' });
      open = undefined;
    }
    if (item.kind === 'mark') {
      parts.push(inner.has(item) ? { ...item, format: bases.get(inner.get(item)!)! } : item);
      continue;
    }
    if (!open && key !== keyOf(bases.get(scoped[i]!)!) && item.text.trim() !== '') {
      open = {
        kind: 'mark',
        identity: `format ${i}`,
        role: 'opens',
        nests: true,
        xml: key!,
        stretches: [],
        format: item.format,
      };
      parts.push(open);
    }
    parts.push(item.text);
  }
  if (open) parts.push({ ...open, role: 'closes', xml: '' });
  return { parts, base: bases.get(outermost)! };
}

function written(parts: readonly (string | Mark)[], anchors: Mark[], base: Format, part: Part, copy: Copy): string {
  const { xml, prefix: w } = part;
  const run = (properties: string, content: string) =>
    `<${w}r>${properties && `<${w}rPr>${properties}</${w}rPr>`}${content}</${w}r>`;
  const textElements = (text: string) =>
    text
      .split(/(\t|\r?\n|\u2011)/)
      .map((piece, i) => {
        if (i % 2 === 1) return `<${w}${piece === '\t' ? 'tab' : piece === '\u2011' ? 'noBreakHyphen' : 'br'}/>`;
        return piece && `<${w}t xml:space="preserve">${escapeText(piece).replace(NOT_XML, '\ufffd')}</${w}t>`;
      })
      .join('');
  const stretchXml = (stretch: Stretch & { text?: string }) => {
    const content = stretch.text === undefined ? copy(stretch) : textElements(stretch.text);
    return stretch.format
      ? run(stretch.format.map(({ start, end }) => xml.slice(start, end)).join(''), content)
      : content;
  };
  const formats = [base];
  return parts
    .map((own) => {
      if (typeof own === 'string') return run(part.translatedProperties(formats.at(-1)!), textElements(own));
      if (own.role === 'opens') formats.push(own.format!);
      if (own.role === 'closes') formats.pop();
      // A bookmark or a comment has to start before it ends, so anchors keep their order.
      return (own.isAnchor ? anchors.shift()! : own).stretches.map(stretchXml).join('');
    })
    .join('');
}

export function paragraphPassage(paragraph: XmlElement, part: Part, id: string): Passage | [] {
  const properties = childElement(paragraph, 'pPr');
  if (properties && CODE_STYLE.test(styleOf(childElements(properties), 'pStyle'))) return [];
  const items = withFields(itemsOf(paragraph, part), part);
  if (!hasWords(items)) return [];
  const { parts, base } = withFormatPairs(items, part);
  // What stands before or after all the words, such as a bookmark, is nothing that a translator need see.
  const isShown = (own: string | Mark) => typeof own === 'string' || own.role !== 'alone' || own.text !== undefined;
  const [first, last] = [parts.findIndex(isShown), parts.findLastIndex(isShown) + 1];
  const { segment, partsOf } = markedSegment(id, parts.slice(first, last));
  return {
    start: properties?.end ?? paragraph.contentStart,
    end: paragraph.contentEnd,
    segment,
    write(target, copy) {
      const anchors = parts.filter((own): own is Mark => typeof own !== 'string' && own.isAnchor === true);
      return written([...parts.slice(0, first), ...partsOf(target), ...parts.slice(last)], anchors, base, part, copy);
    },
  };
}
