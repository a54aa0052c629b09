// A comparison as a table and a plot of accuracy by share of the sentence seen, in plain text or in HTML with SVG.

import { displayWidth, escapeMarkup, htmlPage, htmlTable, percentagePlot } from '@foreword/text';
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

export function htmlReport(figures: readonly Figure[]): string[] {
  const ticks = SHARES_SEEN.map((share) => ({ x: share, label: `${share}%` }));
  return htmlPage(
    'Verb prediction',
    figures.flatMap(({ title, series }) => [
      `<h2>${escapeMarkup(title)}</h2>`,
      htmlTable([HEADINGS, ...series.map(cellsOf)]),
      percentagePlot({
        ticks,
        caption: 'words seen before the verb',
        series: series.map(({ name, top1 }) => ({ name, values: top1 })),
      }),
    ]),
  );
}
