// Word alignments: their form in memory, the Pharaoh format, and their scores against a reference.

import { type Corpus, ForewordError, type Metrics } from '@foreword/core';
import { type Rows, RowsBuilder, rowCount, rowLength, rowOf } from '../data/rows.ts';

/** The most words on either side of a pair that is aligned. */
export const MAX_ALIGNED_WORDS = 1000;

const LAST_PLACE = 0x7fff;

/** A link is one integer, so that a corpus's links are `Rows`, and sort by source and then by target. */
export const link = (source: number, target: number): number => (source << 15) | target;
export const sourceOf = (packed: number): number => packed >> 15;
export const targetOf = (packed: number): number => packed & LAST_PLACE;
export const ascending = (links: Iterable<number>): number[] => [...new Set(links)].sort((a, b) => a - b);

export function formatPharaoh(links: Iterable<number>): string {
  return Array.from(links, (packed) => `${sourceOf(packed)}-${targetOf(packed)}`).join(' ');
}

export interface Reference {
  sure: Rows;
  /** Includes the sure links. */
  possible: Rows;
}

export interface PharaohOptions {
  /** The number of a sentence's first word. */
  base?: number;
  /** The file may cover only the first pairs. */
  partial?: boolean;
}

/** Reads `i-j` as a sure link, and `ipj` or `i?j` as a possible one. Each must lie within its pair. */
export async function readPharaoh(
  file: Corpus,
  [source, target]: readonly [Rows, Rows],
  { base = 0, partial = false }: PharaohOptions = {},
): Promise<Reference> {
  const [sure, possible] = [new RowsBuilder(), new RowsBuilder()];
  const pairs = rowCount(source);
  let [lines, lastWithLinks] = [0, 0];
  for await (const line of file) {
    const row = lines++;
    if (line.trim() !== '') lastWithLinks = lines;
    if (row >= pairs) continue;
    const [sources, targets] = [rowLength(source, row), rowLength(target, row)];
    const fault = (reason: string) => new ForewordError(`${file.name}, line ${lines}: ${reason}`);
    if (line.trim().includes('\r')) throw fault('it holds a carriage return. End the lines with LF or CRLF.');
    const links = (line.match(/\S+/g) ?? []).map((text) => {
      const [, from, kind, to] = /^(\d{1,9})([-p?])(\d{1,9})$/i.exec(text) ?? [];
      if (!kind) throw fault(`"${text.slice(0, 40)}" is not a link such as 0-2.`);
      const [i, j] = [Number(from) - base, Number(to) - base];
      if (i < 0 || j < 0 || i >= sources || j >= targets) {
        throw fault(
          `the link ${text} lies outside a pair of ${sources} and ${targets} words, counted from ${base}. ` +
            'Links go from source to target, and need the text that they were made on, with the same words.',
        );
      }
      if (Math.max(i, j) > LAST_PLACE) throw fault(`the link ${text} is past the limit of ${LAST_PLACE + 1} words.`);
      return { packed: link(i, j), isSure: kind === '-' };
    });
    sure.endRow(ascending(links.filter(({ isSure }) => isSure).map(({ packed }) => packed)));
    possible.endRow(ascending(links.map(({ packed }) => packed)));
  }
  if (lastWithLinks > pairs || (lines < pairs && !partial)) {
    throw new ForewordError(`${file.name} has ${lines} lines of links, but the text has ${pairs} pairs.`);
  }
  if (partial && lastWithLinks === 0) throw new ForewordError(`${file.name} has no links.`);
  // Blank lines at the end of a partial file would otherwise say that the next pairs have no right links.
  const covered = ({ ids, starts }: Rows) => ({ ids, starts: partial ? starts.slice(0, lastWithLinks + 1) : starts });
  return { sure: covered(sure.build()), possible: covered(possible.build()) };
}

/** Och and Ney's precision, recall and alignment error rate, over the pairs that the reference covers. */
export function scoreLinks(links: Rows, { sure, possible }: Reference): Metrics {
  let [proposed, inSure, inPossible] = [0, 0, 0];
  for (let row = 0; row < rowCount(sure); row++) {
    const own = new Set(rowOf(links, row));
    proposed += own.size;
    inSure += rowOf(sure, row).filter((packed) => own.has(packed)).length;
    inPossible += rowOf(possible, row).filter((packed) => own.has(packed)).length;
  }
  const share = (part: number, whole: number) => (whole > 0 ? (100 * part) / whole : 100);
  return {
    precision: share(inPossible, proposed),
    recall: share(inSure, sure.ids.length),
    aer: 100 - share(inSure + inPossible, proposed + sure.ids.length),
  };
}
