// The commands that write a model's tuple table and its lexicon as tab-separated text.

import { type CommandContext, defineCommand, ForewordError } from '@foreword/core';
import { Counter } from '@foreword/text';
import { z } from 'zod';
import { range, rowLength, rowOf } from '../data/rows.ts';
import { readParts } from '../model.ts';
import { wordOf } from '../text/spelling.ts';
import { FIRST_ENTRY, SCORE_STEP, SCORES, type TupleTable, tupleNames } from './table.ts';

const options = z.object({ model: z.string().describe("A starter model's name or a model folder") });

async function tableOf({ options: { model: name }, readModel }: CommandContext<z.output<typeof options>>) {
  const model = await readModel(name);
  if (model.info.plugin !== 'smt')
    throw new ForewordError(`${name} is a model of the ${model.info.plugin} plugin, not of smt.`);
  return (await readParts(model)).tables.table;
}

/** A word that was seen only inside longer tuples counts as half of one, as it does in the table's scores. */
const EMBEDDED_COUNT = 0.5;

interface Row {
  entry: number;
  source: string;
  target: string;
  count: number;
}

/** By source, and its commonest translation first. */
function rowsOf({ sources, targets, sourceKeys, targetSymbols, counts }: TupleTable): Row[] {
  const spelt = (words: string[]) => words.join(' ').replace(/[^\S ]|\p{Cc}/gu, encodeURIComponent);
  const byCodeUnits = (a: string, b: string) => Number(a > b) - Number(a < b);
  return range(counts.length - FIRST_ENTRY, FIRST_ENTRY)
    .map((entry) => ({
      entry,
      source: spelt(Array.from(rowOf(sources, entry), (id) => sourceKeys[id]!)),
      target: spelt(Array.from(rowOf(targets, entry), (id) => wordOf(targetSymbols[id]!).text)),
      count: counts[entry]!,
    }))
    .sort((a, b) => byCodeUnits(a.source, b.source) || b.count - a.count || byCodeUnits(a.target, b.target));
}

export const exportTuplesCommand = defineCommand({
  description: 'Write the tuples of the smt model that --model names, with their counts and scores, as TSV',
  options,
  async *run(context) {
    const table = await tableOf(context);
    const names = tupleNames(table);
    yield ['source', 'target', 'count', ...SCORES, 'tuple'].join('\t');
    for (const { entry, source, target, count } of rowsOf(table)) {
      const scores = SCORES.map((name) => -table.scores[name][entry]! * SCORE_STEP);
      yield [source, target, count, ...scores, names[table.tuples[entry]!]].join('\t');
    }
  },
});

export const exportLexiconCommand = defineCommand({
  description:
    'Write the word-for-word translations of the smt model that --model names, with their probabilities both ways, as TSV',
  options,
  async *run(context) {
    const table = await tableOf(context);
    // A word is in the table twice if it comes with and without a space before it.
    const pairs = new Map<string, Row>();
    const [withSource, withTarget] = [new Counter(), new Counter()];
    for (const row of rowsOf(table)) {
      if (row.source.includes(' ') || rowLength(table.targets, row.entry) !== 1) continue;
      const [key, count] = [`${row.source}\t${row.target}`, row.count || EMBEDDED_COUNT];
      pairs.set(key, { ...row, count: count + (pairs.get(key)?.count ?? 0) });
      withSource.add(row.source, count);
      withTarget.add(row.target, count);
    }
    yield ['source', 'target', 'count', 'direct', 'inverse'].join('\t');
    for (const [key, { source, target, count }] of pairs) {
      const shares = [withSource.get(source)!, withTarget.get(target)!].map((total) =>
        Number((count / total).toPrecision(4)),
      );
      yield [key, count, ...shares].join('\t');
    }
  },
});
