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

/** The series that do not anticipate. */
export const PLAIN: readonly string[] = ['wait-k', 'agreement', 'whole sentence'];

type Curves = readonly (Place & Pick<Point, 'series'>)[];

/** Every curve ends in the whole sentence. */
function lagOf(points: Curves, name: Series, bleu: number): number {
  const curve = points.filter(({ series }) => series === name || series === 'whole sentence');
  return lagAt(curve, bleu) ?? Number.POSITIVE_INFINITY;
}

const plainLag = (points: Curves, bleu: number) =>
  Math.min(lagOf(points, 'wait-k', bleu), lagOf(points, 'agreement', bleu));

/** The words by which a point is quicker than the better plain policy at its BLEU, or at the most that they reach. */
export function wordsSooner({ bleu, laal }: Place, points: Curves): number {
  const plain = points.filter(({ series }) => PLAIN.includes(series));
  return plainLag(points, Math.min(bleu, Math.max(...plain.map((point) => point.bleu)))) - laal;
}

/**
 * The percentage of the lag between the better plain policy and the ceiling that a point saves, where those two
 * have `tolerance` more BLEU than the point. Undefined if the ceiling is no quicker than the plain policy there.
 */
export function gapClosed(point: Place, points: Curves, tolerance: number): number | undefined {
  const plain = plainLag(points, point.bleu + tolerance);
  const gap = plain - lagOf(points, 'ceiling', point.bleu + tolerance);
  return gap > 0 && Number.isFinite(gap) ? (100 * (plain - point.laal)) / gap : undefined;
}
