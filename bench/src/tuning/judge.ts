// Times each tile of a contest by the device's clock, holds it to the present tile's result, and writes the table.
import { isDeepStrictEqual } from 'node:util';
import type { Tiles } from '@foreword/kernels';
import type { Observed } from '../gpu/observed.ts';
import { disagreement } from '../race.ts';
import type { AnyTile, Contest } from './contests.ts';

/** A smaller gain may be noise. */
const WORTHWHILE = 0.95;
/** The fastest counts, since a GPU takes a while to raise its clock. */
const ROUNDS = 3;

/** The device is left with other tiles than its own. */
export async function judge({ gpu, profile }: Observed, contest: Contest, { runs = 20, shrink = 1 } = {}) {
  const { role, rivals } = contest;
  const own = gpu.capabilities;
  const tiles = contest.tiles.filter((tile) => !isDeepStrictEqual(tile, own.tiles[role]));
  const op = contest.prepare(gpu, shrink);
  async function attempt(tile: AnyTile) {
    const entries = Object.fromEntries([role, ...rivals].map((name) => [name, tile]));
    Object.assign(gpu, { capabilities: Object.freeze({ ...own, tiles: { ...own.tiles, ...entries } }) });
    const result = await gpu.scope(() => op().read());
    let ms = Number.POSITIVE_INFINITY;
    for (let round = 0; round < ROUNDS; round++) {
      const kernels = await profile(async () => {
        for (let run = 0; run < runs; run++) gpu.scope(op);
      });
      ms = Math.min(ms, [...kernels.values()].reduce((sum, kernel) => sum + kernel.ms, 0) / runs);
    }
    // The next tile must not find this one's results in the buffer that it is given.
    gpu.scope(() => gpu.zeros([result.length]));
    return { tile, result, ms };
  }

  const { result: expected, ...present } = await attempt(own.tiles[role]);
  const [times, disagreed] = [[present], [] as AnyTile[]];
  for (const tile of tiles) {
    const { result, ms } = await attempt(tile);
    if (disagreement(expected, result)) disagreed.push(tile);
    else times.push({ tile, ms });
  }
  const best = times.sort((a, b) => a.ms - b.ms)[0]!;
  return { role, tried: tiles.length, present, best, isBetter: best.ms < WORTHWHILE * present.ms, disagreed };
}

/** The source of packages/kernels/src/tuned-tiles.ts, with another table. */
export function withTable(source: string, table: Readonly<Record<string, Partial<Tiles>>>): string {
  const tile = (own: object) =>
    Object.entries(own)
      .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
      .join(', ');
  const kinds = Object.entries(table).map(([kind, tiles]) => {
    const lines = Object.entries(tiles).map(([role, own]) => `    ${role}: { ${tile(own)} },\n`);
    return `  ${JSON.stringify(kind)}: {\n${lines.join('')}  },\n`;
  });
  return source.replace(/= \{.*\};\n$/s, () => `= {\n${kinds.join('').replaceAll('"', "'")}};\n`);
}
