// Quality against lag: the settings that trace each policy's curve, and the best points among them.

import type { Parts } from '../interpreter.ts';
import { DEFAULT_POLICY, type Policy } from '../policy.ts';
import type { Run, Scores } from './simulate.ts';

export const SERIES = ['wait-k', 'agreement', 'anticipate', 'ceiling'] as const;
export type Series = (typeof SERIES)[number];

export interface Setting extends Run {
  series: Series | 'whole sentence';
  /** The flags that choose it. */
  flags: string;
}
export type Point = Setting & Scores;

const CAUTION = [
  { agree: 1, holdBack: 1 },
  { agree: 2, holdBack: 0 },
  { agree: 2, holdBack: 1 },
  { agree: 2, holdBack: 2 },
  { agree: 3, holdBack: 2 },
  { agree: 4, holdBack: 3 },
];
const GRIDS: Record<Series, Partial<Policy>[]> = {
  'wait-k': [2, 3, 4, 5, 6, 8].map((k) => ({ k })),
  agreement: CAUTION,
  anticipate: CAUTION,
  ceiling: CAUTION,
};

export function settingsOf(series: Series, { policy: base }: Pick<Parts, 'policy' | 'readsPrefixes'>): Setting[] {
  const ceiling = series === 'ceiling';
  return GRIDS[series].map((changes) => ({
    series,
    ceiling,
    policy: { ...base, policy: ceiling ? 'anticipate' : series, ...changes },
    flags: Object.entries(changes)
      .map(([name, value]) => `--${name.replace(/[A-Z]/, '-$&').toLowerCase()} ${value}`)
      .join(' '),
  }));
}

/** Waits for the end of every sentence. */
export function wholeSentence({ maxWords }: Policy): Setting {
  return {
    series: 'whole sentence',
    flags: `--k ${maxWords}`,
    policy: { ...DEFAULT_POLICY, policy: 'wait-k', k: maxWords, maxWords },
  };
}

export type Place = Pick<Scores, 'bleu' | 'laal'>;

/** The points that no other beats in both quality and lag, quickest first. */
export function frontier<Own extends Place>(points: readonly Own[]): Own[] {
  const sorted = points.toSorted((a, b) => a.laal - b.laal || b.bleu - a.bleu);
  return sorted.filter((point, at) => sorted.slice(0, at).every(({ bleu }) => bleu < point.bleu));
}
