// Draws a sentence's arcs for a terminal: a chunk a row, each further right than the last, so that a line can drop
// straight from a dependent's row onto its head.

import { displayWidth } from '@foreword/text/table';

export interface Row {
  text: string;
  /** The row of its head. An arc is drawn only if that is a later one. */
  head: number;
  /** Shown to the right of all lines. */
  note?: string;
}

const STEP = 2;

/** Control characters would move the cursor, or tell the terminal what to do. */
export function printable(text: string): string {
  return text.replace(/[\p{White_Space}\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
}

export function drawArcs(rows: readonly Row[]): string {
  const texts = rows.map(({ text }) => printable(text));
  const margin = texts.reduce((most, text, row) => Math.max(most, displayWidth(text) - STEP * row), 0);
  /** The heads whose lines are on their way down. */
  const open = new Set<number>();
  const lines = rows.map(({ head, note }, row) => {
    let line = ' '.repeat(margin + STEP * row - displayWidth(texts[row]!)) + texts[row];
    for (let lane = row + 1; lane < rows.length; lane++) {
      if (lane < head) line += open.has(lane) ? '─┼' : '──';
      else if (lane === head) line += open.has(lane) ? '─┤' : '─┐';
      else line += open.has(lane) ? ' │' : '  ';
    }
    open.add(head);
    return note ? `${line}  ${note}` : line.trimEnd();
  });
  return lines.join('\n');
}
