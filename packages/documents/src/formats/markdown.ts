// Markdown. A segment is a paragraph, a heading, a table's cell, a picture's description or a link's title.

import { decodeHTMLStrict } from 'entities/decode';
import { lineFinder, segmentOf, type TextFormat } from '../format.ts';
import { htmlPassages } from '../html/passages.ts';
import { asCommonMark, NOT_PROSE } from '../markdown/extensions.ts';
import { hasWords, isText, isWrap, type Mark, type Piece, piecesOf } from '../markdown/inline.ts';
import { childOf, find, type Node, parseMarkdown, refuseCrowded } from '../markdown/tree.ts';
import { type Place, writeBlock } from '../markdown/write.ts';
import { hasLetters, inPlace, markedSegment, type Passage, shifted } from '../passages.ts';
import { columnsOf, ENDS_SENTENCE, UNSPACED } from '../wrapping.ts';

const PLACES: Record<string, Place> = {
  paragraph: 'paragraph',
  atxHeadingText: 'heading',
  setextHeadingText: 'paragraph',
  tableContent: 'cell',
};
/** Lines that site generators read: `[!TIP]`, `{% if %}`, `$$`. */
const DIRECTIVE = /^(?:\[!\w+\]|\{%|\{\{[<%]|\$\$)/;
/** As in `**Author:** Kim`. */
const LABEL = /^[^:.,]{1,24}: /;
const USUAL_WIDTHS = { least: 40, most: 132 };

/** The source, in which only a line break that is meant stays one, and the width to which the others wrapped it. */
function unwrapped(pieces: readonly Piece[]) {
  const lines: Piece[][] = [[]];
  for (const piece of pieces) isWrap(piece) ? lines.push([]) : lines.at(-1)!.push(piece);
  const shown = lines.map((line) =>
    line.map((piece) => (isText(piece) ? piece.text : ((piece as Mark).text ?? ''))).join(''),
  );
  const isSentencePerLine = shown.slice(0, -1).every((line) => ENDS_SENTENCE.test(line));
  const isList = shown.every((line) => LABEL.test(line));
  const isMeant = (i: number) =>
    isSentencePerLine ||
    isList ||
    [shown[i - 1]!, shown[i]!].some((line) => DIRECTIVE.test(line) || line.trim() === '');
  const lengths = lines.flatMap((line, i) =>
    i + 1 < lines.length && !isMeant(i + 1)
      ? line.reduce((sum, piece) => sum + columnsOf('raw' in piece ? piece.raw : piece.xml), 0)
      : [],
  );
  const parts = lines.flatMap((line, i) => [
    i === 0
      ? ''
      : isMeant(i)
        ? '\n'
        : UNSPACED.test(shown[i - 1]!.slice(-1)) && UNSPACED.test(shown[i]!.slice(0, 1))
          ? ''
          : ' ',
    ...line.map((piece) => (isText(piece) ? piece.text : (piece as Mark))),
  ]);
  const widest = lengths.reduce(
    (most, length) => (length > USUAL_WIDTHS.most ? most : Math.max(most, length)),
    USUAL_WIDTHS.least,
  );
  return {
    parts,
    width:
      lengths.length === 0
        ? undefined
        : lengths.every((length) => length > USUAL_WIDTHS.most)
          ? USUAL_WIDTHS.most
          : widest,
  };
}

export const format: TextFormat = {
  read(text, { name }) {
    refuseCrowded(text, name);
    const { root, labels } = parseMarkdown(asCommonMark(text), name);
    const lineOf = lineFinder(text);
    const idOf = (offset: number) => `line ${lineOf(offset)}`;

    function block(holder: Node, place: Place): Passage | [] {
      // A task's box, and the space around a block's text, stay where they are.
      const isContent = ({ type, start, end }: Node) =>
        type !== 'gfmTaskListCheck' && text.slice(start, end).trim() !== '';
      const nodes = holder.children.slice(
        holder.children.findIndex(isContent),
        holder.children.findLastIndex(isContent) + 1,
      );
      const pieces = piecesOf(nodes, text);
      if (!hasWords(pieces)) return [];
      const [first] = pieces;
      const indent = isText(first) ? first.raw.search(/[^ \t]|$/) : 0;
      if (isText(first) && indent > 0)
        pieces[0] = { ...first, text: first.text.slice(indent), raw: first.raw.slice(indent) };
      const { parts, width } = unwrapped(pieces);
      const start = nodes[0]!.start + indent;
      const { segment, partsOf } = markedSegment(idOf(start), parts);
      return {
        start,
        end: nodes.at(-1)!.end,
        segment,
        write: (target, copy) => writeBlock({ place, pieces, labels, width }, partsOf(target), copy),
      };
    }

    function title({ start, end }: Node): Passage | [] {
      const raw = text.slice(start, end);
      if (!hasLetters(raw) || /[\r\n]/.test(raw)) return [];
      const source = raw.replace(
        /\\([!-/:-@[-`{-~])|&#?\w+;/g,
        (found, sign?: string) => sign ?? decodeHTMLStrict(found),
      );
      const signs = new RegExp(`[\\\\|${text[start - 1]}${text[end]}]|&(?=#?\\w+;)`, 'g');
      return {
        start,
        end,
        segment: segmentOf(`${idOf(start)}, title`, source),
        write: (target) => target.replace(signs, '\\$&').replace(/(?<!\s)\s*\n\s*/g, ' '),
      };
    }

    function html({ type, start, end, children }: Node): Passage[] {
      // The marks of a quotation would be read as the HTML's own text.
      if (children.some((child) => child.type === 'blockQuotePrefix')) return [];
      const own = text.slice(start, end);
      const { passages } = htmlPassages(own, name, (offset) => idOf(start + offset));
      // A block that starts with an inline tag is HTML only while that tag has its line to itself.
      const lineEnd = type === 'htmlFlow' ? (/^\s*<[^<>]*>[ \t]*(?=[\r\n])/.exec(own)?.[0].length ?? -1) : -1;
      return passages
        .filter((passage) => passage.start >= lineEnd || passage.end <= lineEnd)
        .map((passage) => shifted(passage, start))
        .map((passage) => ({
          ...passage,
          write: (target, copy) => passage.write(target.replace(/(?<!\s)\s*\n\s*/g, ' '), copy),
        }));
    }

    function passagesOf(node: Node): Passage[] {
      if (/^html(?:Flow|Text)$/.test(node.type)) return html(node);
      if (/^(?:resource|definition)TitleString$/.test(node.type)) return [title(node)].flat();
      if (node.type === 'image') {
        const description = childOf(childOf(node, 'label'), 'labelText');
        const isNamed = childOf(node, 'resource') || childOf(childOf(node, 'reference'), 'referenceString');
        const titles = find(childOf(node, 'resource') ?? { ...node, children: [] }, /TitleString$/).flatMap(title);
        return [description && isNamed ? block(description, 'description') : [], titles].flat();
      }
      const place = PLACES[node.type];
      if (place && NOT_PROSE.test(text.slice(node.start, node.end))) return [];
      return [place ? block(node, place) : [], node.children.flatMap(passagesOf)].flat();
    }
    return inPlace(text, passagesOf(root));
  },
};
