// Quality against lag: the settings that trace each policy's curve, and the best points among them.

import type { Parts } from '../interpreter.ts';
import { DEFAULT_POLICY, type Policy } from '../policy.ts';
import type { Run, Scores } from './simulate.ts';

/** `no futures` is `anticipate` with only the translator's own guesses, if it has learnt to make them. */
export const SERIES = ['wait-k', 'agreement', 'no futures', 'anticipate', 'ceiling'] as const;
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
const CONFIDENCE = [0.4, 0.55, 0.7, 0.85, 1].map((confidence) => ({ confidence }));

function gridOf(series: Series, readsPrefixes: boolean): Partial<Policy>[] {
  if (series === 'wait-k') return [2, 3, 4, 5, 6, 8].map((k) => ({ k }));
  if (series === 'no futures')
    return readsPrefixes ? CONFIDENCE.map((own) => ({ ...own, futures: 0, negation: 0 })) : [];
  return readsPrefixes && series !== 'agreement' ? CONFIDENCE : CAUTION;
}

export function settingsOf(
  series: Series,
  { policy: base, readsPrefixes }: Pick<Parts, 'policy' | 'readsPrefixes'>,
): Setting[] {
  const ceiling = series === 'ceiling';
  const policy = series === 'wait-k' || series === 'agreement' ? series : 'anticipate';
  return gridOf(series, readsPrefixes).map((changes) => ({
    series,
    ceiling,
    policy: { ...base, policy, ...changes },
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
