// A one-to-one aligner of high precision, after Cherry and Lin (2003). The first links go by how often words occur
// together (φ²). Each later pass goes by how often the one before linked those words, and by the links around them.

import { forEachRow, type Host } from '../data/pace.ts';
import { type Rows, RowsBuilder, rowCount, rowLength, rowOf, type Sentences } from '../data/rows.ts';
import { cognatePrior } from './cognates.ts';
import { ascending, link, sourceOf, targetOf } from './links.ts';
import { TranslationTable } from './translation-table.ts';

// These were chosen on the XL-WA development set.
const PASSES = 4;
const LEAST_FIRST_SCORE = 0.0003;
const DIAGONAL_PULL = 5;
const LEAST_ODDS = 0.5;
const MAX_SHIFT = 3;
const SHIFTS = 2 * MAX_SHIFT + 1;

/** Gale and Church's φ², from the numbers of sentences with both words, with each, and in all. 0 if they repel. */
export function phiSquared(both: number, source: number, target: number, all: number): number {
  const excess = both * all - source * target;
  return excess > 0 ? excess ** 2 / (source * target * (all - source) * (all - target)) : 0;
}

/** Competitive linking: the best cell of `scores` [target, source] first, and then the best whose words are still free. */
export function linkOneToOne(scores: ArrayLike<number>, width: number, least: number): number[] {
  const cells: number[] = [];
  for (let cell = 0; cell < scores.length; cell++) if (scores[cell]! >= least) cells.push(cell);
  const [sources, targets, links] = [new Set<number>(), new Set<number>(), [] as number[]];
  for (const cell of cells.sort((a, b) => scores[b]! - scores[a]!)) {
    const [i, j] = [cell % width, Math.floor(cell / width)];
    if (sources.has(i) || targets.has(j)) continue;
    sources.add(i);
    targets.add(j);
    links.push(link(i, j));
  }
  return ascending(links);
}

/** For each cell, one number for how far it is from the diagonals through the links before and after its source word. */
function contextsOf(links: Int32Array, width: number, height: number): Uint8Array {
  const contexts = new Uint8Array(width * height);
  const diagonal = (packed: number) => targetOf(packed) - sourceOf(packed);
  const bucket = (shift: number) => MAX_SHIFT + Math.max(-MAX_SHIFT, Math.min(MAX_SHIFT, shift));
  for (let i = 0; i < width; i++) {
    const before = diagonal(links.findLast((packed) => sourceOf(packed) < i) ?? link(0, 0));
    const after = diagonal(links.find((packed) => sourceOf(packed) > i) ?? link(width, height));
    for (let j = 0; j < height; j++) contexts[j * width + i] = SHIFTS * bucket(j - i - before) + bucket(j - i - after);
  }
  return contexts;
}

/** For each pair of the table, from 0 to 1: its φ², or the likeness of its spellings if that is more. */
async function associations(host: Host, table: TranslationTable): Promise<Float32Array> {
  const { source, target, words } = table;
  const [both, lastRow] = [new Float32Array(words[0].length), new Int32Array(words[0].length).fill(-1)];
  const [sources, targets] = [new Float64Array(source.types.length), new Float64Array(target.types.length)];
  await forEachRow(host, 'Counting pairs', rowCount(source), (row) => {
    for (const word of new Set(rowOf(source, row))) sources[word]!++;
    for (const word of new Set(rowOf(target, row))) targets[word]!++;
    for (const pair of table.pairsIn(row)) {
      if (lastRow[pair] !== row) both[pair]!++;
      lastRow[pair] = row;
    }
  });
  return cognatePrior(table, 1).map((likeness, pair) => {
    // One sighting of two rare words says little.
    const trust = both[pair]! / (both[pair]! + 1);
    const phi = phiSquared(both[pair]!, sources[words[0][pair]!]!, targets[words[1][pair]!]!, rowCount(source));
    return Math.max(likeness, trust * phi);
  });
}

/** The first pass's score of each cell: the association, lowered by its distance from the diagonal. */
function firstScores(table: TranslationTable, association: Float32Array, row: number): Float32Array {
  const [pairs, width, height] = [table.pairsIn(row), rowLength(table.source, row), rowLength(table.target, row)];
  return new Float32Array(pairs.length).map((_, cell) => {
    const distance = Math.abs(((cell % width) + 0.5) / width - (Math.floor(cell / width) + 0.5) / height);
    return association[pairs[cell]!]! / (1 + DIAGONAL_PULL * distance) ** 2;
  });
}

/** Learns from `links` the odds of a link in each cell of a row: those of its words, times a ratio for its context. */
async function linkOdds(host: Host, table: TranslationTable, association: Float32Array, links: Rows) {
  function cellsOf(row: number) {
    const [pairs, width] = [table.pairsIn(row), rowLength(table.source, row)];
    const isLinked = new Uint8Array(pairs.length);
    for (const packed of rowOf(links, row)) isLinked[targetOf(packed) * width + sourceOf(packed)] = 1;
    return { pairs, isLinked, contexts: contextsOf(rowOf(links, row), width, pairs.length && pairs.length / width) };
  }
  // Both are [item, 2]: how often it was left unlinked, and linked.
  const [byPair, byContext] = [new Uint32Array(2 * association.length), new Float64Array(2 * SHIFTS ** 2).fill(1)];
  const all = [1, 1];
  await forEachRow(host, 'Counting links', rowCount(links), (row) => {
    const { pairs, isLinked, contexts } = cellsOf(row);
    for (let cell = 0; cell < pairs.length; cell++) {
      byPair[2 * pairs[cell]! + isLinked[cell]!]!++;
      byContext[2 * contexts[cell]! + isLinked[cell]!]!++;
      all[isLinked[cell]!]!++;
    }
  });
  return (row: number): Float32Array => {
    const { pairs, isLinked, contexts } = cellsOf(row);
    return new Float32Array(pairs.length).map((_, cell) => {
      const [pair, own, context] = [pairs[cell]!, isLinked[cell]!, 2 * contexts[cell]!];
      // The cell is left out of its own counts, or a pair seen once would only ever confirm itself.
      const odds = (byPair[2 * pair + 1]! - own + association[pair]!) / (byPair[2 * pair]! + own);
      return (odds * byContext[context + 1]! * all[0]!) / (byContext[context]! * all[1]!);
    });
  };
}

/** One row of links for each pair, in which no word has two. */
export async function alignByCooccurrence(host: Host, source: Sentences, target: Sentences): Promise<Rows> {
  const table = await TranslationTable.open(host, source, target);
  const association = await associations(host, table);
  async function linkAll(pass: number, least: number, scoresOf: (row: number) => Float32Array): Promise<Rows> {
    const links = new RowsBuilder();
    await forEachRow(host, `Linking words, pass ${pass} of ${PASSES}`, rowCount(source), (row) =>
      links.endRow(linkOneToOne(scoresOf(row), rowLength(source, row), least)),
    );
    return links.build();
  }
  let links = await linkAll(1, LEAST_FIRST_SCORE, (row) => firstScores(table, association, row));
  for (let pass = 2; pass <= PASSES; pass++) {
    links = await linkAll(pass, LEAST_ODDS, await linkOdds(host, table, association, links));
  }
  return links;
}
