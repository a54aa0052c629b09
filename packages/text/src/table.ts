// Lines text up for a terminal, where East Asian characters and emoji take two columns.
// It is an entry of its own because string-width takes about 25 ms to load.

import displayWidth from 'string-width';

export { displayWidth };

/** Cells are aligned on the left, but for those from the column `rightFrom` on, such as numbers. */
export function tableLines(
  rows: readonly (readonly string[])[],
  { rightFrom = Number.POSITIVE_INFINITY } = {},
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, displayWidth(cell));
  }
  const padded = (cell: string, column: number) => {
    const padding = ' '.repeat(widths[column]! - displayWidth(cell));
    return column < rightFrom ? cell + padding : padding + cell;
  };
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}
