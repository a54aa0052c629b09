// Compares curves of quality against lag, at equal quality.

import { frontier, type Place, type Point, type Series } from '@foreword/simul/evaluate';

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
