// Finds Markdown's code, links and emphasis in a line that may as well be plain text. So it is stricter than CommonMark:
// `2*3*4` and `a*b*c` have no emphasis.

import { spanOf } from '@foreword/text';
import type { Piece } from './piece.ts';

/** After a link's text: its address and title, or its label. */
const DESTINATION =
  /\](?:\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}(?:\s+(?:"[^"]{0,400}"|'[^']{0,400}'))?\s*\)|\[[^\][]{1,80}\])/y;
const WORD_PART = /[\p{LC}\p{N}]/u;

export function findCodeSpans(line: string): Piece[] {
  const runs = [...line.matchAll(/(?<![\\`])`+/g)];
  const later = new Map<number, number>();
  const closers = runs.map(() => -1);
  for (let i = runs.length - 1; i >= 0; i--) {
    closers[i] = later.get(runs[i]![0].length) ?? -1;
    later.set(runs[i]![0].length, i);
  }
  const spans: Piece[] = [];
  for (let i = 0; i < runs.length; i++) {
    const [{ index: start }, closer] = [runs[i]!, runs[closers[i]!]];
    // Between letters, a backtick is a mistyped apostrophe.
    if (!closer || /^\p{LC}`\p{LC}/u.test(line.slice(Math.max(0, start - 1), start + 2))) continue;
    spans.push({ ...spanOf(line, start, closer.index + closer[0].length), role: 'word' });
    i = closers[i]!;
  }
  return spans;
}

function pair(open: Piece, close: Piece): Piece[] {
  return [
    Object.assign(open, { role: 'open', partner: close }),
    Object.assign(close, { role: 'close', partner: open }),
  ];
}

/** `free` is the line with spaces for all that is already taken. */
export function findLinks(line: string, free: string): Piece[] {
  const pieces: Piece[] = [];
  const open: Piece[] = [];
  for (const { 0: bracket, index } of free.matchAll(/!?\[|\]/g)) {
    if (index < (pieces.at(-1)?.end ?? 0)) continue;
    if (bracket !== ']') {
      open.push({ ...spanOf(line, index, index + bracket.length), role: 'alone' });
      continue;
    }
    DESTINATION.lastIndex = index;
    const [opener, destination] = [open.pop(), DESTINATION.exec(line)?.[0]];
    // `[1][2]` are two citations.
    if (!opener || !destination || /^\[\d+\]\[/.test(line.slice(opener.start, index + 2))) continue;
    pieces.push(...pair(opener, { ...spanOf(line, index, index + destination.length), role: 'alone' }));
  }
  return pieces;
}

export function findEmphasis(line: string, free: string): Piece[] {
  const pieces: Piece[] = [];
  const open = new Map<string, Piece[]>();
  for (const { 0: run, index } of free.matchAll(/\*+|_+|~~+/g)) {
    const [before = ' ', after = ' '] = [line[index - 1], line[index + run.length]];
    const stack = open.get(run[0]!) ?? [];
    open.set(run[0]!, stack);
    // Only a doubled mark may stand inside a word.
    const mayTouch = run[0] !== '_' && run.length > 1;
    let at = index;
    const end = index + run.length;
    const closes = /\S/.test(before) && (mayTouch || !WORD_PART.test(after));
    const opens = /\S/.test(after) && (mayTouch || !WORD_PART.test(before)) && run.length <= 3;
    while (closes && stack.length > 0 && at < end) {
      const opener = stack.pop()!;
      const length = Math.min(opener.text.length, end - at);
      if (length < opener.text.length)
        stack.push({ ...spanOf(line, opener.start, opener.end - length), role: 'alone' });
      const [first, last] = [spanOf(line, opener.end - length, opener.end), spanOf(line, at, at + length)];
      pieces.push(...pair({ ...first, role: 'alone', isEmphasis: true }, { ...last, role: 'alone', isEmphasis: true }));
      at += length;
    }
    if (opens && at === index) stack.push({ ...spanOf(line, index, end), role: 'alone' });
  }
  return pieces;
}
