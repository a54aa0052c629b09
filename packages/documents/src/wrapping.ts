// Tells the line breaks that only wrap a sentence from those that are meant, and wraps a translation again.

import type { Range } from './passages.ts';

/** One line, or several that wrap, without the space around them. */
export interface Stretch extends Range {
  /** On one line. */
  text: string;
  /** Lays a translation out as these lines were. */
  rewrap(translation: string): string;
}

export const ENDS_SENTENCE = /[.!?…。！？।؟]["'”’»」』)\]]*$/u;
/** Scripts that put no space between words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff01-\uff60]/u;
/** A bullet, a number, an option, a label or a rule. */
const OPENS_ITEM = /^(?:[-*+•‣>#|=]|\(?(?:\d{1,3}|[a-z])[.)]\s|\S{1,20}:\s|\[)/;
const WORDS = new Intl.Segmenter('ja', { granularity: 'word' });
const HAS_COLUMNS = /\t|[^\s.!?:] {2,}\S/;
/** Nobody wraps text narrower than the first or wider than the second. */
const [NARROWEST, WIDEST] = [40, 132];
const LONG_PARAGRAPH_LINES = 20;

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;
export const columnsOf = (text: string) => text.length + (text.match(WIDE)?.length ?? 0);

/** Japanese and Chinese lines join with no space. */
export function joinLines(lines: readonly string[]): string {
  const touch = (i: number) =>
    i === 0 || (UNSPACED.test(lines[i - 1]!.slice(-1)) && UNSPACED.test(lines[i]!.slice(0, 1)));
  return lines.map((line, i) => (touch(i) ? line : ` ${line}`)).join('');
}

/** The text cut wherever a line may end, each piece with the space after it. */
export function breakable(text: string): string[] {
  return text.split(/(?=[^ !?:;»%])(?<=[^«„¿¡ ] +)/).flatMap((word) => {
    if (!UNSPACED.test(word)) return word;
    const pieces: string[] = [];
    for (const { segment, isWordLike } of WORDS.segment(word)) {
      const last = pieces.at(-1) ?? '';
      const mayBreak = isWordLike && UNSPACED.test(last.slice(-1) + segment[0]) && !/[「『（]$/.test(last);
      if (mayBreak || pieces.length === 0) pieces.push(segment);
      else pieces[pieces.length - 1] += segment;
    }
    return pieces;
  });
}

export function wrap(pieces: readonly string[], width: number): string[] {
  const lines = [''];
  for (const piece of pieces) {
    if (lines.at(-1) !== '' && columnsOf(lines.at(-1)! + piece.trimEnd()) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.replace(/ +$/, ''));
}

type Line = Range & { text: string; indent: string };

/** For each line of a paragraph, whether the next one goes on with it. */
function continuations(lines: readonly Line[]): boolean[] {
  const widthOf = ({ indent, text }: Line) => indent.length + columnsOf(text);
  const width = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
  const isFull = (i: number) =>
    width >= NARROWEST && width <= WIDEST && widthOf(lines[i]!) + lines[i + 1]!.text.search(/ |$/) >= 0.8 * width;
  const mayGoOn = (i: number) =>
    i + 1 < lines.length &&
    !OPENS_ITEM.test(lines[i + 1]!.text) &&
    !/:$|^[\p{P}\p{S}\s]+$/u.test(lines[i]!.text) &&
    !HAS_COLUMNS.test(`${lines[i]!.text} ${lines[i + 1]!.text}`);
  const goesOn = lines.map(() => false);
  // From the end, since lines that never reach a full stop are more likely a list than a sentence.
  let reachesStop = false;
  for (let i = lines.length - 1; i >= 0; i--) {
    const { text } = lines[i]!;
    const stops = ENDS_SENTENCE.test(text) || text.endsWith(':');
    if (mayGoOn(i) && !stops) {
      const isLower = /^\p{Ll}/u.test(lines[i + 1]!.text);
      const isMidSentence = text.split(' ', 3).length === 3 && (isLower || text.endsWith(','));
      goesOn[i] = reachesStop
        ? isMidSentence || isFull(i)
        : isMidSentence && isFull(i) && /^\P{Ll}/u.test(lines[0]!.text);
    }
    reachesStop = stops || (goesOn[i]! && reachesStop);
  }
  // In a wrapped paragraph, a sentence may happen to end where its line does.
  return goesOn.map(
    (own, i) =>
      own || (mayGoOn(i) && ENDS_SENTENCE.test(lines[i]!.text) && isFull(i) && !!(goesOn[i - 1] || goesOn[i + 1])),
  );
}

export function stretchesOf(text: string): Stretch[] {
  const paragraphs: Line[][] = [];
  let last: Line | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const words = line.trim();
    if (words === '') continue;
    const indent = line.slice(0, line.length - line.trimStart().length);
    if (!last || !/^[ \t]*(?:\r\n?|\n)$/.test(text.slice(last.end, index))) paragraphs.push([]);
    last = { text: words, indent, start: index + indent.length, end: index + indent.length + words.length };
    paragraphs.at(-1)!.push(last);
  }
  return paragraphs.flatMap((lines) => {
    const goesOn = lines.length > 1 ? continuations(lines) : [];
    const groups: Line[][] = [];
    for (const [i, line] of lines.entries()) {
      // A book may have no blank lines, so a long paragraph is cut, at a sentence's end if one comes.
      const most = i > 0 && ENDS_SENTENCE.test(lines[i - 1]!.text) ? LONG_PARAGRAPH_LINES : 10 * LONG_PARAGRAPH_LINES;
      if (goesOn[i - 1] && groups.at(-1)!.length < most) groups.at(-1)!.push(line);
      else groups.push([line]);
    }
    return groups.map((group): Stretch => {
      const [first, second] = group as [Line, Line?];
      const joined = joinLines(group.map((line) => line.text));
      const width = group.reduce((most, line) => Math.max(most, columnsOf(line.text)), 0);
      const lineBreak = second && text.slice(first.end, second.start);
      const rewrap = (translation: string) =>
        lineBreak ? wrap(breakable(translation), width).join(lineBreak) : translation;
      return { start: first.start, end: group.at(-1)!.end, text: joined, rewrap };
    });
  });
}
