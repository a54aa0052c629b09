// Draws attention as a heat map, for a terminal or as SVG: a row for the result, or for each moment of its history.

import type { Format, Token } from '@foreword/core';
import { COLUMN_PIXELS, svgDocument, svgText } from '@foreword/text';
import { displayWidth } from '@foreword/text/table';
import { type Moment, momentOf, type ResultWithHistory } from './history.ts';

interface Row {
  /** `heat` is the token's weight over the row's largest. */
  cells: { token: Token; weight: number; heat: number }[];
  guess: string;
}

/** White to red, in a terminal's 256 colours. */
const TERMINAL_SHADES = [231, 230, 229, 228, 227, 221, 215, 209, 203];
const ROW_PIXELS = 26;
const PADDING_PIXELS = 5;

function rowsOf(result: ResultWithHistory): Row[] {
  const { tokens = [], history } = result;
  const row = ({ best, attention }: Moment, seen: number): Row => {
    const largest = Math.max(...attention);
    const cells = tokens.slice(0, seen).map((token, index) => {
      const weight = attention[index] ?? 0;
      return { token, weight, heat: weight > 0 ? weight / largest : 0 };
    });
    return { cells, guess: best ? `${best.text} ${(100 * Math.exp(best.score)).toFixed(1)}%` : '' };
  };
  if (tokens.length === 0) return [];
  return history?.map((moment, index) => row(moment, index + 1)) ?? [row(momentOf(result), tokens.length)];
}

function terminalRow({ cells, guess }: Row): string {
  const painted = cells.map(({ token, heat }, index) => {
    const gap = index > 0 && cells[index - 1]!.token.end !== token.start ? ' ' : '';
    return `${gap}\x1b[38;5;16;48;5;${TERMINAL_SHADES[Math.round(heat * (TERMINAL_SHADES.length - 1))]}m${token.text}\x1b[0m`;
  });
  return `${painted.join('')}\t${guess}`;
}

function svg(rows: Row[]): string {
  const pixels = (text: string) => Math.ceil(displayWidth(text) * COLUMN_PIXELS) + 2 * PADDING_PIXELS;
  const guessWidth = Math.max(0, ...rows.map(({ guess }) => pixels(guess)));
  let width = guessWidth;
  const parts = rows.flatMap(({ cells, guess }, index) => {
    const [top, baseline] = [index * ROW_PIXELS, index * ROW_PIXELS + 18];
    let x = guessWidth;
    const drawn = cells.map(({ token, weight, heat }) => {
      const [left, size] = [x, pixels(token.text)];
      x += size;
      const box = `x="${left}" y="${top}" width="${size}" height="${ROW_PIXELS}"`;
      const shade = `<rect ${box} fill="#ff6a2b" fill-opacity="${heat.toFixed(3)}"/>`;
      return `<g><title>${(100 * weight).toFixed(1)}%</title>${shade}${svgText(left + PADDING_PIXELS, baseline, token.text)}</g>`;
    });
    width = Math.max(width, x);
    return [svgText(PADDING_PIXELS, baseline, guess, 'font-weight="bold"'), ...drawn];
  });
  return svgDocument(width, rows.length * ROW_PIXELS, parts);
}

export const heatMapFormats: Record<string, Format> = {
  heatmap: {
    description: 'the tokens coloured by their attention, then the best verb',
    format: (result) => rowsOf(result).map(terminalRow).join('\n'),
  },
  svg: {
    description: 'that heat map as one SVG image a line; with --history, a row for each prefix',
    format: (result) => svg(rowsOf(result)),
  },
};
