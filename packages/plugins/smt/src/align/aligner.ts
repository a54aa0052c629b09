// Aligns a corpus: IBM model 1 and then the HMM, in both directions at once.

import { forEachRow, type Host } from '../data/pace.ts';
import { type Rows, RowsBuilder, rowCount, type Sentences } from '../data/rows.ts';
import { cognatePrior } from './cognates.ts';
import { type Grid, model1Posteriors } from './grid.ts';
import { Hmm } from './hmm.ts';
import { link, MAX_ALIGNED_WORDS } from './links.ts';
import { type Symmetrisation, symmetrise } from './symmetrise.ts';
import { type Estimation, TranslationTable } from './translation-table.ts';

export interface AlignerSettings {
  model1Iterations: number;
  hmmIterations: number;
  agreement: boolean;
  symmetrise: Symmetrisation;
}

/** Nine weights need no more pairs than this. */
const JUMP_SAMPLE = 500;
// These were chosen on the XL-WA development set, on which AER changes little around them.
const COGNATE_COUNT = 3;
const RESERVED_COUNT = 1;
const LEAST_BELIEF = 0.35;
const OTHER_SHARE = 0.4;

export async function trainModel1(
  host: Host,
  table: TranslationTable,
  iterations: number,
  { agreement = false, ...estimation }: Estimation & { agreement?: boolean } = {},
): Promise<void> {
  for (let iteration = 1; iteration <= iterations; iteration++) {
    await forEachRow(host, `IBM model 1, pass ${iteration} of ${iterations}`, rowCount(table.source), (row) => {
      if (!table.load(row)) return;
      model1Posteriors(table.forward);
      model1Posteriors(table.backward);
      // The first posteriors are uniform, so their product would only favour short sentences.
      table.count(row, agreement && iteration > 1);
    });
    table.update(estimation);
  }
}

/** Each emitted word's likeliest link, if it is likely enough. The other direction has a say in it. */
function bestLinks(own: Grid, other: Grid, pack: (emitter: number, emitted: number) => number): number[] {
  const links: number[] = [];
  for (let j = 0; j < own.emitted; j++) {
    let best = -1;
    let highest = LEAST_BELIEF;
    for (let i = 0; i < own.emitters; i++) {
      const belief =
        (1 - OTHER_SHARE) * own.cells[j * own.emitters + i]! + OTHER_SHARE * other.cells[i * own.emitted + j]!;
      if (belief <= highest) continue;
      best = i;
      highest = belief;
    }
    if (best >= 0) links.push(pack(best, j));
  }
  return links;
}

/** One row of links for each pair. It is empty if a side is, or has more than `MAX_ALIGNED_WORDS`. */
export async function align(
  host: Host,
  source: Sentences,
  target: Sentences,
  settings: AlignerSettings,
): Promise<Rows> {
  const { model1Iterations, hmmIterations, agreement } = settings;
  const table = await TranslationTable.open(host, source, target);
  const estimation = { prior: cognatePrior(table, COGNATE_COUNT), reserve: RESERVED_COUNT };
  await trainModel1(host, table, model1Iterations, { agreement, ...estimation });

  const rows = rowCount(source);
  const [forward, backward] = [new Hmm(MAX_ALIGNED_WORDS), new Hmm(MAX_ALIGNED_WORDS)];
  function infer(row: number, countJumps: boolean): boolean {
    if (!table.load(row)) return false;
    if (hmmIterations === 0) {
      model1Posteriors(table.forward);
      model1Posteriors(table.backward);
    } else {
      forward.posteriors(table.forward, countJumps);
      backward.posteriors(table.backward, countJumps);
    }
    return true;
  }
  for (let iteration = 1; iteration <= hmmIterations; iteration++) {
    await forEachRow(host, `HMM, pass ${iteration} of ${hmmIterations}`, rows, (row) => {
      if (infer(row, row % Math.ceil(rows / JUMP_SAMPLE) === 0)) table.count(row, agreement);
    });
    table.update(estimation);
    forward.update();
    backward.update();
  }

  const links = new RowsBuilder();
  await forEachRow(host, 'Linking words', rows, (row) => {
    if (!infer(row, false)) return links.endRow();
    const there = bestLinks(table.forward, table.backward, link);
    const back = bestLinks(table.backward, table.forward, (j, i) => link(i, j));
    links.endRow(symmetrise(there, back, settings.symmetrise));
  });
  return links.build();
}
