// The passages of an HTML document: each block's text with short markers for its inline tags, and the attributes that
// people read. A translation gives back only those markers and text, so nothing in it can become markup.

import { BLOCK_ELEMENTS, CODE_ELEMENTS } from '@foreword/translation';
import { Parser } from 'htmlparser2';
import type { Passages } from './passages.ts';
import { refuse } from './refuse.ts';

/** Tags that are never closed count too. */
const MAX_DEPTH = 512;
const READ_ATTRIBUTES = ['alt', 'title', 'placeholder', 'aria-label'];
/** White space matters in these, and they seldom hold prose. */
const PREFORMATTED = ['pre', 'textarea'];
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const MARKER = /(<code>\d+<\/code>|<\/?\d+\/?>|<(?:br|su[bp]) n="\d+">|<\/su[bp]>)/;
const SPACE_BEFORE = /^(?:\s|&nbsp;|&#160;)*/;
const SPACE_AFTER = /(?<!\s|&nbsp;|&#160;)(?:\s|&nbsp;|&#160;)*$/;

interface Range {
  start: number;
  end: number;
}

/** Text has its decoded `text`, and an inline tag a `marker` with its offset. Any other part ends a passage. */
interface Part extends Range {
  text?: string;
  marker?: string;
}

type Attribute = Range & { name: string; text: string };

const escaped = (text: string, signs: RegExp) => text.replace(signs, (sign) => ESCAPES[sign]!);
const isBlock = (name: string) => BLOCK_ELEMENTS.has(name) || name === 'script' || name === 'style';
const collapsed = (text: string) => text.replace(/[ \t\r\n]+/g, ' ');

/** Parts that cover the whole document, in order. */
function readParts(document: string): { parts: Part[]; attributes: Attribute[] } {
  const parts: Part[] = [];
  const attributes: Attribute[] = [];
  const open: { name: string; start: number; isKept: boolean }[] = [];
  let [own, kept]: [Attribute[], number] = [[], 0];
  const add = (start: number, end: number, part: Omit<Part, keyof Range>) => {
    const from = parts.at(-1)?.end ?? 0;
    // Comments, and end tags that close nothing.
    const closed = /^<\/(\w+)/.exec(document.slice(from, start))?.[1]?.toLowerCase() ?? '';
    if (from < start) parts.push({ start: from, end: start, marker: isBlock(closed) ? undefined : `<${from}/>` });
    if (Math.max(from, start) < end) parts.push({ start: Math.max(from, start), end, ...part });
  };
  const parser = new Parser({
    onattribute(name, text) {
      if (READ_ATTRIBUTES.includes(name) && text.trim() !== '') {
        own.push({ name, text, start: parser.startIndex, end: parser.endIndex });
      }
    },
    onopentagname: () => {
      own = [];
    },
    onopentag(name, { translate, class: classes = '' }) {
      // The parser's time grows with the square of the depth.
      if (open.length === MAX_DEPTH) refuse(400, `The HTML has elements more than ${MAX_DEPTH} deep.`);
      const { startIndex: start, endIndex } = parser;
      const optsOut = translate === 'no' || /\bnotranslate\b/.test(classes) || CODE_ELEMENTS.has(name);
      if (kept === 0 && !optsOut && name !== 'link') attributes.push(...own);
      const isKept = optsOut || PREFORMATTED.includes(name);
      open.push({ name, start, isKept });
      if (isKept) kept++;
      const marker = /^(?:br|su[bp])$/.test(name) ? `<${name} n="${start}">` : `<${start}>`;
      if (kept === 0) add(start, endIndex + 1, isBlock(name) ? {} : { marker });
    },
    onclosetag(name, isImplied) {
      // A tag that the document's end cuts off is closed, but never opened.
      if (open.at(-1)?.name !== name) return;
      const { start, isKept } = open.pop()!;
      const isVoid = parser.startIndex === start;
      const end = isImplied && !isVoid ? Math.min(parser.startIndex, document.length) : parser.endIndex + 1;
      const marked = (marker: string) => (isBlock(name) ? {} : { marker });
      if (isKept && --kept === 0) add(start, end, marked(`<code>${start}</code>`));
      else if (kept > 0) return;
      else if (isVoid && parts.at(-1)!.marker === `<${start}>`) parts.at(-1)!.marker = `<${start}/>`;
      else if (!isImplied) add(parser.startIndex, end, marked(/^su[bp]$/.test(name) ? `</${name}>` : `</${start}>`));
    },
    ontext(text) {
      if (kept === 0) add(parser.startIndex, parser.endIndex + 1, { text });
    },
  });
  parser.end(document);
  add(document.length, document.length, {});
  return { parts, attributes };
}

export function htmlPassages(document: string): Passages {
  const { parts, attributes } = readParts(document);
  const runs: Part[][] = [[]];
  for (const part of parts) {
    const isInline = part.text !== undefined || part.marker !== undefined;
    if (isInline) runs.at(-1)!.push(part);
    else runs.push([part], []);
  }
  const isPassage = (run: Part[]) => run.some(({ text = '' }) => text.trim() !== '');
  const sources = new Map(
    runs
      .filter(isPassage)
      .map((run) => [
        run,
        collapsed(run.map(({ text, marker }) => marker ?? escaped(text!, /[&<>]/g)).join('')).trim(),
      ]),
  );

  function join(translations: readonly string[]): string {
    const next = translations.values();
    const blocks = new Map([...sources.keys()].map((run) => [run, next.next().value!]));
    const values = attributes.map((attribute) => ({ ...attribute, text: next.next().value! })).reverse();
    /** The part's own characters, with its attributes translated. Parts must come in order. */
    const copy = ({ start, end }: Range) => {
      let [text, from] = ['', start];
      for (; (values.at(-1)?.start ?? end) < end; from = values.pop()!.end) {
        const { start: at, name, text: value } = values.at(-1)!;
        text += `${document.slice(from, at)}${name}="${escaped(value, /[&<>"]/g)}"`;
      }
      return text + document.slice(from, end);
    };
    const written = runs.map((run) => {
      const copies = run.map(copy);
      const [translation, whole] = [blocks.get(run), copies.join('')];
      if (translation === undefined) return whole;
      const tags = new Map(run.map(({ marker }, i) => [marker, copies[i]!]));
      const inner = translation
        .split(MARKER)
        .map((piece) => tags.get(piece) ?? escaped(piece, /&(?!(?:amp|lt|gt);)|[<>]/g));
      return SPACE_BEFORE.exec(whole)![0] + inner.join('') + SPACE_AFTER.exec(whole)![0];
    });
    return written.join('');
  }
  return { texts: [...sources.values(), ...attributes.map(({ text }) => collapsed(text).trim())], join };
}
