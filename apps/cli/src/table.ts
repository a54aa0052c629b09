// Lines up rows of cells in columns.

import type { Metrics } from '@foreword/core';
import { describeNumber } from './progress.ts';

export function tableLines(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}

export function metricsTable(metrics: Metrics): string[] {
  return tableLines(Object.entries(metrics).map(([name, value]) => [name, describeNumber(value)]));
}
