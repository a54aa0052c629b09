// A comparison as a table and a plot of accuracy by share of the sentence seen, in plain text or in HTML with SVG.

import { displayWidth, escapeMarkup, svgDocument, svgText } from '../markup.ts';
import { SHARES_SEEN } from '../shares.ts';

export interface Series {
  name: string;
  /** At each of `SHARES_SEEN`; undefined where there was nothing to score. */
  top1: (number | undefined)[];
  /** Sentences scored at the last share. */
  count: number;
}

export interface Figure {
  title: string;
  series: Series[];
}

const HEADINGS = ['top-1 % after seeing', ...SHARES_SEEN.map((share) => `${share}%`), 'sentences'];
const TEXT_ROWS = 10;
/** Okabe and Ito's, which people with colour blindness can tell apart. */
const COLOURS = ['#000000', '#e69f00', '#0072b2', '#d55e00', '#009e73', '#cc79a7', '#56b4e9'];
const PLOT = { left: 60, top: 20, width: 420, height: 240, legend: 340, bottom: 50 };

const cellsOf = ({ name, top1, count }: Series) => [name, ...top1.map((value) => value?.toFixed(1) ?? '-'), `${count}`];
const letterOf = (index: number) => String.fromCharCode(97 + index);

/** The top of the accuracy axis: a multiple of ten. */
function ceilingOf({ series }: Figure): number {
  return 10 * Math.ceil(Math.max(1, ...series.flatMap(({ top1 }) => top1.map((value) => value ?? 0))) / 10);
}

/** Each series is a letter, and has a column of its own at each share, so that none hides another. */
function textPlot(figure: Figure): string[] {
  const step = ceilingOf(figure) / TEXT_ROWS;
  const width = figure.series.length + 6;
  const lines = Array.from({ length: TEXT_ROWS + 1 }, (_, row) => {
    const level = TEXT_ROWS - row;
    const marks = SHARES_SEEN.map((_, at) =>
      figure.series
        .map(({ top1 }, index) => (Math.round(top1[at]! / step) === level ? letterOf(index) : ' '))
        .join('')
        .padStart(width),
    );
    return `${`${level * step}`.padStart(4)} |${marks.join('')}`.trimEnd();
  });
  return [...lines, `      ${SHARES_SEEN.map((share) => `${share}%`.padStart(width)).join('')}`];
}

export function textReport(figure: Figure): string[] {
  const rows = [
    HEADINGS,
    ...figure.series.map((series, index) => cellsOf({ ...series, name: `${letterOf(index)} ${series.name}` })),
  ];
  const nameWidth = Math.max(...rows.map(([name = '']) => displayWidth(name)));
  const table = rows.map(
    ([name = '', ...cells]) =>
      name +
      ' '.repeat(nameWidth - displayWidth(name)) +
      cells.map((cell, at) => cell.padStart(at < SHARES_SEEN.length ? 7 : 11)).join(''),
  );
  return [figure.title, '', ...table, '', ...textPlot(figure), ''];
}

function svgPlot(figure: Figure): string {
  const { left, top, width, height } = PLOT;
  const ceiling = ceilingOf(figure);
  const [first = 0] = SHARES_SEEN;
  const x = (share: number) => Math.round(left + (width * (share - first)) / (100 - first));
  const y = (accuracy: number) => Math.round(top + height * (1 - accuracy / ceiling));
  const grid = Array.from({ length: ceiling / 10 + 1 }, (_, tick) => {
    const level = y(10 * tick);
    return `<path d="M${left} ${level}h${width}" stroke="#ddd"/>${svgText(left - 8, level + 5, `${10 * tick}%`, 'text-anchor="end"')}`;
  });
  const shares = SHARES_SEEN.map((share) => svgText(x(share), top + height + 20, `${share}%`, 'text-anchor="middle"'));
  const caption = svgText(left + width / 2, top + height + 42, 'words seen before the verb', 'text-anchor="middle"');
  const lines = figure.series.map(({ name, top1 }, index) => {
    const colour = COLOURS[index % COLOURS.length];
    const points = top1.flatMap((value, at) => (value === undefined ? [] : [`${x(SHARES_SEEN[at]!)},${y(value)}`]));
    const legend = svgText(left + width + 24, top + 10 + 20 * index, `━ ${name}`, `fill="${colour}"`);
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>${legend}`;
  });
  return svgDocument(left + width + PLOT.legend, top + height + PLOT.bottom, [...grid, ...shares, caption, ...lines]);
}

export function htmlReport(figures: readonly Figure[]): string[] {
  const row = (tag: string, cells: string[]) =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeMarkup(cell)}</${tag}>`).join('')}</tr>`;
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Verb prediction</title>',
    '<style>body{font-family:sans-serif;margin:2em}td,th{padding:.2em .8em;text-align:right}tr>:first-child{text-align:left}</style>',
    ...figures.flatMap((figure) => [
      `<h2>${escapeMarkup(figure.title)}</h2>`,
      `<table>${row('th', HEADINGS)}${figure.series.map((series) => row('td', cellsOf(series))).join('')}</table>`,
      svgPlot(figure),
    ]),
    '</html>',
  ];
}
