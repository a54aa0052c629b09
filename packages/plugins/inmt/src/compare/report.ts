// The comparison's sections as plain text, or as HTML with SVG plots.

import { escapeMarkup, htmlPage, htmlTable, percentagePlot } from '@foreword/text';

export interface Section {
  testSet: string;
  title: string;
  /** One that is called `p`, or starts with `p `, holds p-values. */
  columns: string[];
  rows: { name: string; values: (number | undefined)[] }[];
  /** What the columns are, if the section is a figure. */
  axis?: string;
}

/** The most labels that fit under a plot. */
const MOST_TICKS = 12;

/** With the headings first. A figure is turned, since it may have many columns. */
function cellsOf({ columns, rows, axis }: Section): string[][] {
  const cell = (value: number | undefined, i: number) => value?.toFixed(/^p\b/.test(columns[i]!) ? 4 : 2) ?? '-';
  const cells = [[axis ?? '', ...columns], ...rows.map(({ name, values }) => [name, ...values.map(cell)])];
  return axis ? cells[0]!.map((_, column) => cells.map((row) => row[column]!)) : cells;
}

export function textReport(sections: readonly Section[]): string[] {
  return sections.flatMap((section) => {
    const cells = cellsOf(section);
    const widths = cells[0]!.map((_, column) => Math.max(...cells.map((row) => row[column]!.length)));
    const pad = (cell: string, column: number) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column]!);
    return [`${section.testSet}. ${section.title}`, '', ...cells.map((row) => row.map(pad).join('  ')), ''];
  });
}

function plot({ columns, rows }: Section, caption: string): string {
  const step = Math.ceil(columns.length / MOST_TICKS);
  const ticks = columns.map((label, x) => ({ x, label: x % step === 0 ? label : '' }));
  return percentagePlot({ ticks, caption, series: rows });
}

export function htmlReport(sections: readonly Section[]): string[] {
  return htmlPage(
    'Supertags in interactive translation',
    sections.flatMap((section, i) => [
      ...(section.testSet === sections[i - 1]?.testSet ? [] : [`<h1>${escapeMarkup(section.testSet)}</h1>`]),
      `<h2>${escapeMarkup(section.title)}</h2>`,
      ...(section.axis ? [plot(section, section.axis)] : []),
      htmlTable(cellsOf(section)),
    ]),
  );
}
