// Shows a model's scores.

import type { Metrics } from '@foreword/core';
import { tableLines } from '@foreword/text/table';
import { describeNumber } from './progress.ts';

export function metricsTable(metrics: Metrics): string[] {
  return tableLines(Object.entries(metrics).map(([name, value]) => [name, describeNumber(value)]));
}
