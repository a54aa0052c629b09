// Searches for better tiles. It prints a line for each contest, and rewrites the table, or a copy, as each one ends.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { TUNED_TILES } from '@foreword/kernels';
import { root } from '../../../scripts/lib/steps.js';
import { jsonLine } from '../report.ts';
import { CONTESTS } from '../tuning/contests.ts';
import { judge, withTable } from '../tuning/judge.ts';
import { openObserved } from './observed.ts';

const TABLE = join(root, 'packages/kernels/src/tuned-tiles.ts');
const { copy, rehearse } = parseArgs({ options: { copy: { type: 'string' }, rehearse: { type: 'boolean' } } }).values;

const table = { ...TUNED_TILES };
for (const contest of CONTESTS) {
  const observed = await openObserved();
  const { gpu } = observed;
  const { kind } = gpu.backend.traits!;
  const verdict = rehearse
    ? await judge(observed, { ...contest, tiles: contest.tiles.slice(0, 1) }, { runs: 1, shrink: 8 })
    : await judge(observed, contest);
  gpu.destroy();
  if (verdict.disagreed.length > 0) process.exitCode = 1;
  console.log(jsonLine({ adapter: gpu.adapter.name, kind, ...verdict }));
  if (!verdict.isBetter) continue;
  table[kind] = { ...table[kind], [contest.role]: verdict.best.tile };
  const source = withTable(readFileSync(TABLE, 'utf8'), table);
  for (const path of [rehearse ? undefined : TABLE, copy]) if (path) writeFileSync(path, source);
}
