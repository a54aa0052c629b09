// Quality against lag: the settings that trace each policy's curve, and how curves are compared.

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

export function settingsOf(series: Series, base: Policy): Setting[] {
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

type Place = Pick<Scores, 'bleu' | 'laal'>;

/** The points that no other beats in both quality and lag, quickest first. */
export function frontier<Own extends Place>(points: readonly Own[]): Own[] {
  const sorted = points.toSorted((a, b) => a.laal - b.laal || b.bleu - a.bleu);
  return sorted.filter((point, at) => sorted.slice(0, at).every(({ bleu }) => bleu < point.bleu));
}

/** The least lag at which the points, joined by straight lines, reach a BLEU; undefined if they never do. */
export function lagAt(points: readonly Place[], bleu: number): number | undefined {
  const curve = frontier(points);
  const at = curve.findIndex((point) => point.bleu >= bleu);
  const [below, above] = [curve[at - 1], curve[at]];
  if (!above || !below) return above?.laal;
  return below.laal + ((above.laal - below.laal) * (bleu - below.bleu)) / (above.bleu - below.bleu);
}

/**
 * The percentage of the lag between the better plain policy and the ceiling that a point saves, where those two
 * have `tolerance` more BLEU than the point. Undefined if the ceiling is no quicker than the plain policy there.
 */
export function gapClosed(
  point: Place,
  points: readonly (Place & Pick<Point, 'series'>)[],
  tolerance: number,
): number | undefined {
  const lagOf = (name: Series) => {
    const curve = points.filter(({ series }) => series === name || series === 'whole sentence');
    return lagAt(curve, point.bleu + tolerance) ?? Number.POSITIVE_INFINITY;
  };
  const plain = Math.min(lagOf('wait-k'), lagOf('agreement'));
  const gap = plain - lagOf('ceiling');
  return gap > 0 && Number.isFinite(gap) ? (100 * (plain - point.laal)) / gap : undefined;
}
