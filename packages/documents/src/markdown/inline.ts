// The text of a Markdown block, with a code for each piece of inline syntax.

import type { Code } from '@foreword/text';
import { CODE_ELEMENTS } from '@foreword/translation';
import { decodeHTMLStrict } from 'entities/decode';
import { isIcon } from '../html/parts.ts';
import { hasLetters, type Range } from '../passages.ts';
import { childOf, type Node } from './tree.ts';

/** `type` is that of its node. `suffix` goes after its own characters. */
export type Mark = Range & Code & { type: string; suffix?: string };
export type Text = { type: 'text'; text: string; raw: string };
/** A soft line break, with the indentation and quotation marks that follow it. */
export type Wrap = { type: 'wrap'; raw: string };
export type Piece = Mark | Text | Wrap;

export const isText = (piece: Piece | undefined): piece is Text => piece?.type === 'text';
export const isWrap = (piece: Piece | undefined): piece is Wrap => piece?.type === 'wrap';
export const hasWords = (pieces: readonly Piece[]) => pieces.some((piece) => isText(piece) && hasLetters(piece.text));

/** What stands between two lines of a block. */
const SPACING =
  /^(?:line(?:Ending|Prefix|Suffix)|blockQuotePrefix|listItemIndent|gfmFootnoteDefinitionIndent|hardBreak\w+)$/;
const WORDS = /^(?:codeText|autolink|literalAutolink)$/;
const OPTS_OUT = /\stranslate\s*=\s*["']?no\b|\sclass\s*=\s*["']?[^"'>]*\bnotranslate\b/i;

export function piecesOf(nodes: readonly Node[], source: string): Piece[] {
  const pieces: Piece[] = [];
  const openTags: { name: string; index: number }[] = [];
  const rawOf = ({ start, end }: Range) => source.slice(start, end);
  const mark = ({ type, start: at }: Node, start: number, end: number, code: Partial<Mark> = {}): Mark => ({
    type,
    start,
    end,
    identity: `${type} ${at}`,
    role: 'alone',
    nests: true,
    xml: source.slice(start, end),
    ...code,
  });

  function addPair(node: Node, content: Node | undefined, suffix?: string): void {
    const inner = piecesOf(content?.children ?? [], source);
    if (!content || (node.type === 'link' && !hasWords(inner))) {
      const isBadge = inner.every(({ type }) => type === 'image');
      pieces.push(mark(node, node.start, node.end, isBadge ? {} : { text: rawOf(content!) }));
      return;
    }
    const required = node.type === 'link';
    pieces.push(mark(node, node.start, content.start, { role: 'opens', required }));
    for (const piece of inner) pieces.push(piece);
    pieces.push(mark(node, content.end, node.end, { role: 'closes', required, suffix }));
  }

  function addHtml(node: Node): void {
    const [, slash, written = ''] = /^<(\/?)([a-z][\w-]*)/i.exec(rawOf(node)) ?? [];
    const name = written.toLowerCase();
    const at = slash ? openTags.findLastIndex((tag) => tag.name === name) : -1;
    if (at < 0) {
      if (name && !slash) openTags.push({ name, index: pieces.length });
      pieces.push(mark(node, node.start, node.end, { breaks: name === 'br' }));
      return;
    }
    const { index } = openTags.splice(at)[0]!;
    const opener = pieces[index] as Mark;
    const isWord = CODE_ELEMENTS.has(name) || OPTS_OUT.test(opener.xml);
    const isRaised = /^su[bp]$/.test(name) && !hasWords(pieces.slice(index));
    if (isWord || isRaised || index === pieces.length - 1 || isIcon(name, opener.xml)) {
      pieces.length = index;
      pieces.push(mark(node, opener.start, node.end, isWord ? { text: source.slice(opener.end, node.start) } : {}));
    } else {
      opener.role = 'opens';
      pieces.push(mark(node, node.start, node.end, { role: 'closes', identity: opener.identity }));
    }
  }

  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i]!;
    const { type, start, end } = node;
    const raw = rawOf(node);
    if (SPACING.test(type)) {
      const first = i;
      while (SPACING.test(nodes[i + 1]?.type ?? '')) i++;
      const spacing = nodes.slice(first, i + 1);
      const next = nodes[i + 1]?.start ?? spacing.reduce((most, own) => Math.max(most, own.end), end);
      if (type.startsWith('hardBreak')) pieces.push(mark(node, start, next, { breaks: true }));
      else if (spacing.some((own) => own.type === 'lineEnding'))
        pieces.push({ type: 'wrap', raw: source.slice(start, next).replace(/^[ \t]+/, '') });
      else pieces.push({ type: 'text', text: source.slice(start, next), raw: source.slice(start, next) });
    } else if (type === 'data') pieces.push({ type: 'text', text: raw, raw });
    else if (type === 'characterEscape') pieces.push({ type: 'text', text: raw.slice(1), raw });
    else if (type === 'characterReference') pieces.push({ type: 'text', text: decodeHTMLStrict(raw), raw });
    else if (/^(?:emphasis|strong|strikethrough)$/.test(type)) addPair(node, childOf(node, `${type}Text`));
    else if (type === 'htmlText') addHtml(node);
    else if (type === 'link') {
      const label = childOf(childOf(node, 'label'), 'labelText');
      // `[Text]` finds its address by that text, so a translation has to name it.
      const isNamed = childOf(node, 'resource') || childOf(childOf(node, 'reference'), 'referenceString');
      addPair(node, label, isNamed || !label ? undefined : `[${rawOf(label)}]`);
    } else pieces.push(mark(node, start, end, WORDS.test(type) ? { text: raw.replace(/^`+|`+$/g, '') } : {}));
  }
  return pieces;
}
