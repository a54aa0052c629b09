// Counts for recall, precision and F1, as percentages.

import type { Metrics } from '@foreword/core';

export const TOPS = [1, 2, 3, 4, 5];

export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

export class Tally {
  right = 0;
  gold = 0;
  predicted = 0;

  add(right: number | boolean, gold: number | boolean, predicted: number | boolean): void {
    this.right += Number(right);
    this.gold += Number(gold);
    this.predicted += Number(predicted);
  }

  get f1(): number {
    return percent(2 * this.right, this.gold + this.predicted);
  }

  metrics(name: string, suffix = ''): Metrics {
    return {
      [`${name}_recall${suffix}`]: percent(this.right, this.gold),
      [`${name}_precision${suffix}`]: percent(this.right, this.predicted),
      [`${name}_f1${suffix}`]: this.f1,
    };
  }
}
