// An HTML page with tables, in which the user's text stays text.

import { escapeMarkup } from '@foreword/text';

/** The first row is the headings. */
export function htmlTable(rows: readonly string[][]): string {
  const row = (cells: string[], i: number) => {
    const tag = i === 0 ? 'th' : 'td';
    return `<tr>${cells.map((cell) => `<${tag}>${escapeMarkup(cell)}</${tag}>`).join('')}</tr>`;
  };
  return `<table>${rows.map(row).join('')}</table>`;
}

/** The lines of a page. `body` is markup. */
export function htmlPage(title: string, body: readonly string[]): string[] {
  return [
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>${escapeMarkup(title)}</title>`,
    '<style>body{font-family:sans-serif;margin:2em}td,th{padding:.2em .8em;text-align:right}tr>:first-child{text-align:left}</style>',
    ...body,
    '</html>',
  ];
}
