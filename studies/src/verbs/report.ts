// A comparison as a table and a plot of accuracy by share of the sentence seen, in plain text or in HTML with SVG.

import { escapeMarkup } from '@foreword/text';
import { tableLines } from '@foreword/text/table';
import { SHARES_SEEN } from '@foreword/verb';
import { htmlPage, htmlTable } from '../report/page.ts';
import { percentageCeiling, percentagePlot } from '../report/plot.ts';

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

/** Each series is a letter, and has a column of its own at each share, so that none hides another. */
function textPlot(figure: Figure): string[] {
  const step = percentageCeiling(figure.series.flatMap(({ top1 }) => top1)) / TEXT_ROWS;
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
  return [figure.title, '', ...tableLines(rows, { rightFrom: 1 }), '', ...textPlot(figure), ''];
}

export function htmlReport(figures: readonly Figure[]): string[] {
  const ticks = SHARES_SEEN.map((share) => ({ value: share, label: `${share}%` }));
  return htmlPage(
    'Verb prediction',
    figures.flatMap(({ title, series }) => [
      `<h2>${escapeMarkup(title)}</h2>`,
      htmlTable([HEADINGS, ...series.map(cellsOf)]),
      percentagePlot(
        { title: 'words seen before the verb', ticks },
        series.map(({ name, top1 }) => ({ name, values: top1 })),
      ),
    ]),
  );
}
