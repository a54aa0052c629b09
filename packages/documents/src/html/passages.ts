// The passages of HTML: each block's text with markers for its inline tags, and the attributes that people read.
// A translation gives back only those markers and text, so nothing in it can become markup.

import { segmentOf } from '../format.ts';
import { hasLetters, markedSegment, type Passage, shifted, spellingsOf } from '../passages.ts';
import { type Attribute, type Mark, readParts, type Text } from './parts.ts';

type Inline = Text | Mark;

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '"': '&quot;', "'": '&#39;' };
const TEMPLATE = /(\{\{.{1,200}?\}\}|\{%.{1,200}?%\})/;
const collapsed = (text: string) => text.replace(/[ \t\r\n\f]+/g, ' ');
const isBlank = (part: Inline) => part.kind === 'text' && part.text.trim() === '';
const hasWords = (parts: readonly Inline[]) => parts.some((part) => part.kind === 'text' && hasLetters(part.text));

/** An icon, or a footnote's number, is one mark with its tags. */
function withoutEmptyPairs(run: readonly Inline[], html: string): Inline[] {
  const parts: Inline[] = [];
  const opened = new Map<string, number>();
  let lastWords = -1;
  for (const part of run) {
    const at = part.kind === 'mark' && part.role === 'closes' ? opened.get(part.identity) : undefined;
    const isRaised = part.kind === 'mark' && /^su[bp]$/.test(part.name);
    if (at !== undefined && (at === parts.length - 1 || (isRaised && lastWords < at))) {
      const [opener] = parts.splice(at) as [Mark];
      parts.push({ ...opener, role: 'alone', end: part.end, xml: html.slice(opener.start, part.end) });
      continue;
    }
    if (part.kind === 'mark' && part.role === 'opens') opened.set(part.identity, parts.length);
    if (hasWords([part])) lastWords = parts.length;
    parts.push(part);
  }
  return parts;
}

/** The index of each mark's other half. */
function partnersOf(run: readonly Inline[]): Map<number, number> {
  const opened = new Map<string, number>();
  const partners = new Map<number, number>();
  for (const [i, part] of run.entries()) {
    if (part.kind !== 'mark') continue;
    const opener = opened.get(part.identity);
    if (part.role === 'opens') opened.set(part.identity, i);
    else if (opener !== undefined) partners.set(i, opener).set(opener, i);
  }
  return partners;
}

/** Without the space and the tags around all of the text. A row of links, as in a menu, is no sentence. */
function trimmed(run: readonly Inline[], html: string): Inline[][] {
  const partners = partnersOf(run);
  const isOuter = (i: number) =>
    isBlank(run[i]!) || (run[i]!.kind === 'mark' && run[i]!.text === undefined && !partners.has(i));
  let [first, last] = [0, run.length - 1];
  while (first < last) {
    if (isOuter(first)) first++;
    else if (isOuter(last)) last--;
    else if (partners.get(first) === last) [first, last] = [first + 1, last - 1];
    else break;
  }
  const items: Inline[][] = [];
  for (let i = first; i <= last; i = Math.max(i, partners.get(i) ?? i) + 1)
    items.push(run.slice(i, Math.max(i, partners.get(i) ?? i) + 1));
  const worded = items.filter(hasWords);
  if (worded.length === 0) return [];
  // A line break ends a segment, unless the sentence goes on.
  const lines: Inline[][][] = [[]];
  for (const [i, item] of items.entries()) {
    const [part, next] = [item[0]!, items[i + 1]?.[0]];
    if (part.kind === 'mark' && part.breaks && !(next?.kind === 'text' && /^\s*\p{Ll}/u.test(next.text)))
      lines.push([]);
    else lines.at(-1)!.push(item);
  }
  if (lines.length > 1) return lines.flatMap((line) => trimmed(line.flat(), html));
  const isRow = worded.length > 1 && worded.every(([part]) => part?.kind === 'mark' && /^(?:a|label)$/.test(part.name));
  if (isRow) return worded.flatMap((item) => trimmed(item, html));

  const parts = items.flat();
  // An entity is a part of its own, so any other text is as long as its source.
  const cut = (part: Inline, trim: (text: string) => string): Inline => {
    if (part.kind !== 'text' || part.end - part.start !== part.text.length) return part;
    const text = trim(part.text);
    const start = part.start + part.text.indexOf(text);
    return { ...part, text, start, end: start + text.length };
  };
  parts[0] = cut(parts[0]!, (text) => text.trimStart());
  parts[parts.length - 1] = cut(parts.at(-1)!, (text) => text.trimEnd());
  return [parts];
}

function blockPassage(run: readonly Inline[], html: string, id: string): Passage {
  const parts: (string | Mark)[] = [];
  for (const part of run) {
    if (part.kind === 'text' && typeof parts.at(-1) === 'string') parts[parts.length - 1] += part.text;
    else parts.push(part.kind === 'text' ? part.text : part);
  }
  const { segment, partsOf } = markedSegment(
    id,
    parts.map((part) => (typeof part === 'string' ? collapsed(part) : part)),
  );
  return {
    start: run[0]!.start,
    end: run.at(-1)!.end,
    segment,
    write(target, copy) {
      const texts = run.flatMap((part) =>
        part.kind === 'text' ? { text: part.text, raw: html.slice(part.start, part.end) } : [],
      );
      const spellings = spellingsOf(texts);
      const spelt = (character: string) => {
        const own = spellings.get(character);
        return own?.endsWith(';') ? own : /[&<]/.test(character) ? ESCAPES[character]! : character;
      };
      // A template's own `a < b` is not HTML.
      const templates = new Set(
        collapsed(texts.map(({ raw }) => raw).join(''))
          .split(TEMPLATE)
          .filter((_, i) => i % 2 === 1),
      );
      return partsOf(target)
        .flatMap((part): (string | Mark)[] => (typeof part === 'string' ? part.split(TEMPLATE) : [part]))
        .map((part) =>
          typeof part !== 'string' ? copy(part) : templates.has(part) ? part : Array.from(part, spelt).join(''),
        )
        .join('');
    },
  };
}

/** The attribute as it was written, with another value. */
export function withValue(html: string, { start, end }: Attribute, value: string): string {
  const [, name, own] = /^([^=]*=\s*)(["']?)/.exec(html.slice(start, end)) ?? [];
  const quote = own || '"';
  return name + quote + value.replace(quote === '"' ? /[&<"]/g : /[&<']/g, (sign) => ESCAPES[sign]!) + quote;
}

/** `idOf` names the place of an offset. What says that it is in another language than `from` is left alone. */
export function htmlPassages(
  html: string,
  name: string,
  idOf: (offset: number) => string,
  from?: string,
): { passages: Passage[]; language: string | undefined } {
  const { parts, attributes, insets, language } = readParts(html, name, from);
  const runs: Inline[][] = [[]];
  for (const part of parts) part.kind === 'edge' ? runs.push([]) : runs.at(-1)!.push(part);
  const blocks = runs.filter(hasWords).flatMap((run) => trimmed(withoutEmptyPairs(run, html), html));
  const passages: Passage[] = [
    ...blocks.map((run) => blockPassage(run, html, idOf(run[0]!.start))),
    ...insets.flatMap(({ start, end }) => {
      const own = html.slice(start, end);
      // Drawings inside drawings would be read once for each level.
      const inner = /<svg/i.test(own)
        ? undefined
        : htmlPassages(own, name, (offset) => idOf(start + offset), from ?? language);
      return inner?.passages.map((passage) => shifted(passage, start)) ?? [];
    }),
    ...attributes
      .filter(({ text }) => hasLetters(text))
      .map((attribute) => ({
        start: attribute.start,
        end: attribute.end,
        segment: segmentOf(`${idOf(attribute.start)}, ${attribute.name}`, collapsed(attribute.text).trim()),
        write: (target: string) => withValue(html, attribute, target),
      })),
  ];
  return { passages, language };
}
