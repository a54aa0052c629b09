// The search for tiles, on small shapes and whatever adapter is here.
import { readFileSync } from 'node:fs';
import { USUAL_TILES } from '@foreword/kernels';
import { expect, onTestFinished, test } from 'vitest';
import { openObserved } from '../src/gpu/observed.ts';
import { CONTESTS } from '../src/tuning/contests.ts';
import { judge, withTable } from '../src/tuning/judge.ts';

test('every entry of the table has a contest', () => {
  expect(CONTESTS.map(({ role }) => role).sort()).toEqual(Object.keys(USUAL_TILES).sort());
});

// Each tile is a shader to compile, so only one is tried.
test.each(['fewRows', 'smallPacked', 'mediumProduct', 'gru'])(
  'another tile for %s is timed, and a wrong result is not',
  async (role) => {
    const observed = await openObserved();
    onTestFinished(() => observed.gpu.destroy());
    const contest = CONTESTS.find((own) => own.role === role);
    const [sound, idle] = [contest.tiles[0], contest.tiles[2]];
    function prepare(gpu, shrink) {
      const op = contest.prepare(gpu, shrink);
      return () => (gpu.capabilities.tiles[role] === idle ? gpu.zeros(op().shape) : op());
    }
    const verdict = await judge(observed, { ...contest, prepare, tiles: [sound, idle] }, { runs: 1, shrink: 16 });
    expect(verdict.disagreed).toEqual([idle]);
    expect(verdict.best.ms).toBeGreaterThan(0);
  },
);

test('a table that is written, and written over, reads back', async () => {
  const source = readFileSync(new URL('../../packages/kernels/src/tuned-tiles.ts', import.meta.url), 'utf8');
  const table = { 'nvidia hopper': { gru: USUAL_TILES.gru, oneRow: USUAL_TILES.oneRow }, 'amd rdna-3': {} };
  const written = withTable(withTable(source, { other: { gru: USUAL_TILES.gru } }), table);
  expect(new Function(`return ${written.slice(written.indexOf('= {') + 2)}`)()).toEqual(table);
});
