// The comparison's sections as plain text, or as HTML with SVG plots.

import { escapeMarkup } from '@foreword/text';
import { tableLines } from '@foreword/text/table';
import { htmlPage, htmlTable } from '../report/page.ts';
import { percentagePlot } from '../report/plot.ts';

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
  return sections.flatMap((section) => [
    `${section.testSet}. ${section.title}`,
    '',
    ...tableLines(cellsOf(section), { rightFrom: 1 }),
    '',
  ]);
}

function plot({ columns, rows }: Section, title: string): string {
  const step = Math.ceil(columns.length / MOST_TICKS);
  const ticks = columns.map((label, value) => ({ value, label: value % step === 0 ? label : '' }));
  return percentagePlot({ title, ticks }, rows);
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
