// Writes a translation as Markdown that reads back as the same text and tags, with as few escapes as will do.

import { type Copy, spellingsOf } from '../passages.ts';
import { wrap } from '../wrapping.ts';
import { isText, isWrap, type Mark, type Piece, piecesOf } from './inline.ts';
import { childOf, find, INLINE_HOLDERS, type Labels, parseMarkdown } from './tree.ts';

type Part = string | Mark;
export type Place = 'paragraph' | 'heading' | 'cell' | 'description';

/** The least Markdown that puts a text in such a place. */
const AROUND: Record<Place, [string, string]> = {
  paragraph: ['', ''],
  heading: ['# ', ''],
  cell: ['| ', ' |\n| - |'],
  description: ['![', '](a)'],
};
const ELEMENTS: Record<string, string> = { emphasis: 'em', strong: 'strong', strikethrough: 'del' };
/** Stands for a space at which a line may end. A document has no NUL. */
const MAY_BREAK = '\0';

/** Emphasis cannot be empty, or have a space inside its edge. Nor can a block start or end with a break. */
function tightened(parts: readonly Part[]): Part[] {
  const tight: Part[] = [];
  const isEmphasis = (part: Part | undefined, role: string) =>
    typeof part === 'object' && part.type in ELEMENTS && part.role === role;
  const addText = (text: string) =>
    typeof tight.at(-1) === 'string' ? tight.push(`${tight.pop()}${text}`) : text && tight.push(text);
  for (const part of parts) {
    if (typeof part === 'string') {
      const openers = tight.splice(tight.findLastIndex((own) => !isEmphasis(own, 'opens')) + 1);
      addText(part.slice(0, part.length - part.trimStart().length));
      tight.push(...openers);
      addText(part.trimStart());
    } else if (isEmphasis(part, 'closes')) {
      const text = typeof tight.at(-1) === 'string' ? (tight.pop() as string) : '';
      addText(text.trimEnd());
      if (isEmphasis(tight.at(-1), 'opens')) tight.pop();
      else tight.push(part);
      addText(text.slice(text.trimEnd().length));
    } else tight.push(part);
  }
  const isEdge = (i: number) =>
    tight[i] === undefined || (typeof tight[i] === 'object' && tight[i].type.startsWith('hardBreak'));
  return tight.map((part, i) => {
    if (typeof part !== 'string') return part;
    const text = part.replace(/(?<![ \t])[ \t]*[\r\n][ \t\r\n]*/g, '\n');
    return text
      .replace(isEdge(i - 1) ? /^[ \t\n]+/ : /^/, '')
      .replace(isEdge(i + 1) ? /(?<![ \t\n])[ \t\n]+$/ : /$/, '');
  });
}

function escaped(text: string, startsLine: boolean): string {
  const inline = text
    .replace(/[\\`*[\]~|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|!$|^[(:]|#(?=#*$)/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;');
  return inline.replace(startsLine ? /(?<=^|\n)(\d*)([#>+=:.)-])/g : /(?<=\n)(\d*)([#>+=:.)-])/g, '$1\\$2');
}

const outline = (parts: readonly (Part | Piece)[]) =>
  parts
    .map((part) =>
      typeof part === 'string' ? part : isText(part) ? part.text : isWrap(part) ? ' ' : `\0${part.type} ${part.role}\0`,
    )
    .join('')
    .replace(/\s+/g, ' ');

function readsAs(markdown: string, parts: readonly Part[], place: Place, labels: Labels): boolean {
  const text = AROUND[place].join(markdown);
  const { root } = parseMarkdown(text, '', labels);
  const [holder, other] = find(root, INLINE_HOLDERS);
  const own = place === 'description' ? childOf(childOf(childOf(holder, 'image'), 'label'), 'labelText') : holder;
  // A table's second line has a cell too.
  const isAlone = !other || other.start > AROUND[place][0].length + markdown.length + 2;
  return isAlone && own?.start === AROUND[place][0].length && outline(piecesOf(own.children, text)) === outline(parts);
}

export interface Block {
  place: Place;
  pieces: readonly Piece[];
  labels: Labels;
  /** To which its lines were wrapped, if they were. */
  width: number | undefined;
}

export function writeBlock({ place, pieces, labels, width }: Block, given: readonly Part[], copy: Copy): string {
  const parts = tightened(given);
  const spellings = spellingsOf(pieces.filter(isText));
  const lineBreak = pieces.find(isWrap)?.raw ?? ' ';

  /** Each level is plainer to a parser, and uglier to a reader. */
  function written(level: number, isTrial: boolean): string {
    const textOf = (text: string, i: number) => {
      const previous = parts[i - 1];
      const startsLine =
        previous === undefined || (typeof previous === 'object' && previous.type.startsWith('hardBreak'));
      const respelt = (own: string) =>
        Array.from(own, (character) =>
          level > 0 && /[!-~]/.test(character) ? character : (spellings.get(character) ?? character),
        ).join('');
      const own = respelt(level > 0 ? escaped(text, startsLine) : text);
      // A line that starts with a letter cannot start a block.
      if (isTrial) return lineBreak === ' ' ? own.replaceAll('\n', ' ') : own;
      return own.replace(/(?<![ \\]) (?=\p{L})/gu, MAY_BREAK).replaceAll('\n', () => lineBreak);
    };
    const markOf = (mark: Mark) => {
      const element = ELEMENTS[mark.type];
      if (element && level > 1)
        return level > 2 ? `<${mark.role === 'closes' ? '/' : ''}${element}>` : mark.xml.replaceAll('_', '*');
      const own = mark.suffix ? `]${mark.suffix}` : copy(mark);
      return isTrial ? own.replace(/\n[ \t>]*/g, '\n') : own;
    };
    return parts.map((part, i) => (typeof part === 'string' ? textOf(part, i) : markOf(part))).join('');
  }
  const isPlain = parts.every((part) => typeof part === 'string' && /^\p{L}[\p{L}\p{M}\p{N} ,.;'’"?-]*$/u.test(part));
  const level = isPlain ? 0 : ([0, 1, 2].find((own) => readsAs(written(own, true), parts, place, labels)) ?? 3);
  const wrapped = (line: string) =>
    wrap(
      line.split(MAY_BREAK).map((piece, i, all) => (i < all.length - 1 ? `${piece} ` : `${piece}${MAY_BREAK}`)),
      width!,
    )
      .join(lineBreak)
      .replace(MAY_BREAK, '');
  const markdown = written(level, false);
  return width ? markdown.split('\n').map(wrapped).join('\n') : markdown.replaceAll(MAY_BREAK, ' ');
}
