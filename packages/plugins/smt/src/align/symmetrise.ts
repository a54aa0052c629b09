// Makes one alignment of the two that the directions give.

import { ascending, link, sourceOf, targetOf } from './links.ts';

export const SYMMETRISATIONS = ['grow-diag-final-and', 'union', 'intersection', 'forward', 'backward'] as const;
export type Symmetrisation = (typeof SYMMETRISATIONS)[number];

/** In `forward` each target word has at most one link, and in `backward` each source word. */
export function symmetrise(forward: number[], backward: number[], method: Symmetrisation): number[] {
  if (method === 'forward') return ascending(forward);
  if (method === 'backward') return ascending(backward);
  const union = ascending([...forward, ...backward]);
  if (method === 'union') return union;
  const inBackward = new Set(backward);
  const both = forward.filter((packed) => inBackward.has(packed));
  if (method === 'intersection') return ascending(both);

  const kept = new Set<number>();
  const [sourceIsLinked, targetIsLinked]: [boolean[], boolean[]] = [[], []];
  function keep(packed: number): void {
    kept.add(packed);
    sourceIsLinked[sourceOf(packed)] = targetIsLinked[targetOf(packed)] = true;
  }
  function touchesKept(i: number, j: number): boolean {
    for (let near = Math.max(0, i - 1); near <= i + 1; near++) {
      for (let other = Math.max(0, j - 1); other <= j + 1; other++) if (kept.has(link(near, other))) return true;
    }
    return false;
  }
  both.forEach(keep);
  for (let before = -1; before < kept.size; ) {
    before = kept.size;
    for (const packed of union) {
      const [i, j] = [sourceOf(packed), targetOf(packed)];
      if (!(sourceIsLinked[i] && targetIsLinked[j]) && touchesKept(i, j)) keep(packed);
    }
  }
  for (const packed of [...forward, ...backward]) {
    if (!sourceIsLinked[sourceOf(packed)] && !targetIsLinked[targetOf(packed)]) keep(packed);
  }
  return ascending(kept);
}
