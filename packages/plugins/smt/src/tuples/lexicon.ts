// The IBM model 1 scores of a tuple, in both directions.

import { trainModel1 } from '../align/aligner.ts';
import { TranslationTable } from '../align/translation-table.ts';
import type { Host } from '../data/pace.ts';
import { keyed, type Sentences } from '../data/rows.ts';
import type { Unit } from './units.ts';

const ITERATIONS = 4;
/** Keeps a word seen once from seeming to translate all of its sentence. */
const RESERVE = 0.5;

/** Log probabilities of the target given the source, and of the source given the target. */
export type Lexicon = (source: readonly Unit[], target: readonly Unit[]) => [forward: number, backward: number];

function model1(emitters: number[], emitted: number[], probability: (emitter: number, word: number) => number): number {
  let total = 0;
  for (const word of emitted) {
    let sum = probability(-1, word);
    for (const emitter of emitters) sum += probability(emitter, word);
    total += Math.log(sum / (emitters.length + 1));
  }
  return total;
}

export async function trainLexicon(host: Host, source: Sentences<Unit>, target: Sentences<Unit>): Promise<Lexicon> {
  const [from, to] = [keyed(source, ({ name }) => name), keyed(target, ({ name }) => name)];
  const table = await TranslationTable.open(host, from, to);
  await trainModel1(host, table, ITERATIONS, { reserve: RESERVE });
  table.forgetCells();
  const [sourceIds, targetIds] = [from, to].map(({ types }) => new Map(types.map((name, id) => [name, id])));
  return (sourceUnits, targetUnits) => {
    const sources = sourceUnits.map(({ name }) => sourceIds!.get(name)!);
    const targets = targetUnits.map(({ name }) => targetIds!.get(name)!);
    return [
      model1(sources, targets, (i, j) => table.forwardProbability(i, j)),
      model1(targets, sources, (j, i) => table.backwardProbability(i, j)),
    ];
  };
}
