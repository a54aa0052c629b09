// Writes a glossary that `readGlossary` reads back: a table for spreadsheets, or TBX for other translation tools.

import type { Term } from '@foreword/core';
import { escapeText, NOT_XML, openingTag } from '@foreword/text/xml';

type Languages = readonly [source: string, target: string];

/** A spreadsheet would run a cell that starts like a formula. After a tab it is text, and readers trim the tab. */
const cellOf = (text: string) => `"${text.replace(/^[=+\-@]/, '\t$&').replaceAll('"', '""')}"`;

function asCsv(terms: readonly Term[], languages: Languages): string {
  const rows = [languages, ...terms.flatMap(({ source, targets }) => targets.map((target) => [source, target]))];
  // Without the mark, Excel does not read it as UTF-8.
  return `\ufeff${rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('')}`;
}

function asTbx(terms: readonly Term[], [from, into]: Languages): string {
  const section = (language: string, texts: readonly string[]) =>
    `${openingTag('langSet', { 'xml:lang': language })}${texts.map((text) => `<tig><term>${escapeText(text)}</term></tig>`).join('')}</langSet>`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    openingTag('martif', { type: 'TBX', 'xml:lang': from }),
    '  <martifHeader><fileDesc><sourceDesc><p>Foreword</p></sourceDesc></fileDesc></martifHeader>',
    '  <text><body>',
    ...terms.map(
      ({ source, targets }) => `    <termEntry>${section(from, [source])}${section(into, targets)}</termEntry>`,
    ),
    '  </body></text>\n</martif>\n',
  ];
  return lines.join('\n').replace(NOT_XML, '\ufffd');
}

export function writeGlossary(terms: readonly Term[], languages: Languages, format: 'csv' | 'tbx'): string {
  return format === 'csv' ? asCsv(terms, languages) : asTbx(terms, languages);
}
