// The most probable tag sequences. Given the sentence the network's tags are independent, so a beam is exact.

import type { ScoredTag } from './analyse.ts';

/** A sequence as its departures from the best one, latest first. */
interface Path {
  loss: number;
  change?: { position: number; tag: string; earlier: Path };
}

/** `rankings` has each word's tags, best first. */
export function bestSequences(rankings: readonly ScoredTag[][], count: number): { tags: string[]; score: number }[] {
  let beam: Path[] = [{ loss: 0 }];
  let bestScore = 0;
  for (const [position, ranking] of rankings.entries()) {
    const best = ranking[0];
    bestScore += best!.score;
    if (ranking.length === 1) continue;
    const limit = beam[count - 1]?.loss ?? Number.POSITIVE_INFINITY;
    const changed = ranking
      .slice(1)
      .flatMap(({ tag, score }) =>
        beam
          .filter(({ loss }) => loss + best!.score - score < limit)
          .map((earlier) => ({ loss: earlier.loss + best!.score - score, change: { position, tag, earlier } })),
      );
    beam = [...beam, ...changed].sort((a, b) => a.loss - b.loss).slice(0, count);
  }
  return beam.map((path) => {
    const tags = rankings.map((ranking) => ranking[0]!.tag);
    for (let { change } = path; change; { change } = change.earlier) tags[change.position] = change.tag;
    return { tags, score: bestScore - path.loss };
  });
}
