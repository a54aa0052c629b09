// What tells a Transformer where its tokens are: waves, and T5's buckets of distances.

import type { StackSettings } from './stack.ts';

/** fairseq counts positions from after its padding's id. */
const FAIRSEQ_OFFSET = 2;

/** [maxPositions, width]: sines in the first half of a row, and cosines in the second. */
export function sinusoids(stack: Pick<StackSettings, 'maxPositions' | 'width' | 'positions'>): Float32Array {
  const { maxPositions, width } = stack;
  const half = width / 2;
  const [steps, offset] = stack.positions === 'fairseq' ? [half - 1, FAIRSEQ_OFFSET] : [half, 0];
  const table = new Float32Array(maxPositions * width);
  for (let wave = 0; wave < half; wave++) {
    const period = 10_000 ** (wave / steps);
    for (let position = 0; position < maxPositions; position++) {
      table[position * width + wave] = Math.sin((position + offset) / period);
      table[position * width + half + wave] = Math.cos((position + offset) / period);
    }
  }
  return table;
}

/** Near distances have a bucket each, and farther ones share buckets that widen logarithmically. */
function bucketOf(distance: number, buckets: number, farthest: number): number {
  const exact = Math.floor(buckets / 2);
  if (distance < exact) return distance;
  const share = Math.log(distance / exact) / Math.log(farthest / exact);
  // A distance that lies exactly on a boundary must not be rounded into the bucket below.
  return Math.min(buckets - 1, exact + Math.floor(share * (buckets - exact) + 1e-9));
}

/** For each distance from -reach to reach and each head, its place in the stack's `positionBias`. */
export function biasPlaces(stack: StackSettings, longest: number): Uint32Array {
  const { heads, relativeBuckets, relativeDistance, causal } = stack;
  const reach = Math.min(longest, relativeDistance);
  // A stack that looks both ways has half of the buckets for each.
  const buckets = causal ? relativeBuckets : Math.floor(relativeBuckets / 2);
  return Uint32Array.from({ length: (2 * reach + 1) * heads }, (_, index) => {
    const ahead = Math.floor(index / heads) - reach;
    const side = !causal && ahead > 0 ? buckets : 0;
    return (side + bucketOf(Math.abs(ahead), buckets, relativeDistance)) * heads + (index % heads);
  });
}
