// From an aligned corpus to the tuple table, the patterns, and the three language models.

import { ForewordError, type TrainContext } from '@foreword/core';
import { trainChoiceModel } from '../context/choice.ts';
import { hashesOf, storeWeights } from '../context/hashing.ts';
import { trainJumpModel } from '../context/jump.ts';
import { keyed, type Rows, RowsBuilder, range, rowCount, rowOf, type Sentences } from '../data/rows.ts';
import type { Feature } from '../features.ts';
import { generalised } from '../linguistic/generalise.ts';
import { reduced } from '../linguistic/reduce.ts';
import { importArpa } from '../lm/arpa.ts';
import { UNKNOWN } from '../lm/ngrams.ts';
import { storeScores, trainLanguageModel } from '../lm/stored.ts';
import type { Tables } from '../model.ts';
import type { TrainOptions } from '../options.ts';
import type { Bitext, Side } from '../text/corpus.ts';
import { symbolOf, truecased, wordOf } from '../text/spelling.ts';
import { lowerCase } from '../text/words.ts';
import { criterionOf } from '../tuples/attach.ts';
import { type AlignedCorpus, collectEntries, type Entries, embeddedWords } from '../tuples/entries.ts';
import { type Lexicon, trainLexicon } from '../tuples/lexicon.ts';
import { learnPatterns, PatternIndex } from '../tuples/patterns.ts';
import { isSafe, pruneEntries } from '../tuples/prune.ts';
import { type TargetSpans, unfoldedOrder } from '../tuples/segment.ts';
import { SourceIndex } from '../tuples/source-index.ts';
import { buildTable, FIRST_ENTRY, symbolNumbering, tagSymbolOf, tupleNames } from '../tuples/table.ts';
import { keyOfUnit, relinked, sideUnits, tagOfUnit, type Unit } from '../tuples/units.ts';
import { type Plan, startingWeights } from './plan.ts';
import { fingerprintOf, type Staged, type Stages } from './stages.ts';

type Context = TrainContext<TrainOptions>;

export interface Aligned extends Bitext {
  links: Rows;
}

/** The entries that stay, with one more for each word that is otherwise known only inside longer tuples. */
function finalEntries(entries: Entries, corpus: AlignedCorpus, lexicon: Lexicon, plan: Plan) {
  const kept = pruneEntries(entries.all, plan, lexicon);
  const alone = kept.filter(({ source, target }) => source.length === 1 && target.length > 0);
  const translatable = new Set(alone.map(({ sourceKeys }) => sourceKeys[0]));
  for (const [from, to] of embeddedWords(corpus, (unit) => !translatable.has(keyOfUnit(unit)), lexicon)) {
    if (isSafe({ source: [from], target: [to], count: 0 })) kept.push(entries.all[entries.add([from], [to])]!);
  }
  return kept.concat(generalised(kept, plan.verbClasses, corpus.target, plan.languages[1]));
}

async function extract(context: Context, aligned: Aligned, plan: Plan) {
  const reducedSide = (side: Side, reductions: Plan['reduce']) => ({
    ...side,
    types: side.types.map((word) => reduced(word, reductions)),
  });
  const targetWords = reducedSide(truecased(aligned.target, aligned.source), plan.reduce);
  const [sourceVerbs, targetVerbs] = plan.verbClasses === 'none' ? [] : plan.languages;
  const source = sideUnits(reducedSide(aligned.source, plan.reduceSource), { keyOf: lowerCase, verbsOf: sourceVerbs });
  const target = sideUnits(targetWords, { keyOf: symbolOf, verbsOf: targetVerbs });
  const corpus = { source, target, links: relinked(aligned.links, [source, target], 'units') };

  const patterns = plan.learnsPatterns
    ? await learnPatterns(context, keyed(source, tagOfUnit), corpus.links, plan)
    : undefined;
  const index = new PatternIndex(patterns ?? []);
  const orderOf = (spans: TargetSpans, units: Unit[]) => {
    if (plan.tuples === 'regular') return range(units.length);
    return plan.tuples === 'unfolded'
      ? unfoldedOrder(spans)
      : index.restrict(unfoldedOrder(spans), units.map(tagOfUnit));
  };
  const lexicon = await trainLexicon(context, source, target);
  const { entries, sequences } = await collectEntries(
    context,
    corpus,
    orderOf,
    criterionOf(plan.attach, target, lexicon),
  );
  if (entries.all.length === 0) throw new ForewordError('No pair of the training data has a word aligned to another.');

  const [targetSymbols, tagSymbols] = [symbolNumbering(), symbolNumbering()];
  const numbered = ({ ids, starts, types }: Sentences, numbering: typeof tagSymbols): Rows => {
    const symbols = types.map((symbol) => numbering.add(symbol, symbol));
    return { ids: ids.map((id) => symbols[id]!), starts };
  };
  const words = numbered(keyed(targetWords, symbolOf), targetSymbols);
  const tags = numbered(keyed(targetWords, tagSymbolOf), tagSymbols);
  const allTuples = new Set(entries.all.map(({ tuple }) => tuple));
  const kept = finalEntries(entries, corpus, lexicon, plan);
  const { table, symbols } = buildTable({ entries: kept, allTuples, lexicon, targetSymbols, tagSymbols });
  // What was pruned counts as unknown, which gives a copied word some contexts.
  const symbolOfEntry = entries.all.map(({ tuple }) => symbols.get(tuple) ?? UNKNOWN);
  const placeOf = new Map(kept.map((entry, at) => [entry, FIRST_ENTRY + at]));
  const places = entries.all.map((entry) => placeOf.get(entry) ?? -1);
  const occurrences = { ...sequences, ids: sequences.ids.map((entry) => places[entry]!) };
  const tuples = { starts: sequences.starts, ids: sequences.ids.map((entry) => symbolOfEntry[entry]!) };
  context.log({ event: 'tuples', seen: allTuples.size, entries: kept.length, patterns });
  return {
    table,
    patterns,
    occurrences,
    source: keyed(source, keyOfUnit),
    links: corpus.links,
    text: { tuples, target: words, pos: tags },
  };
}

/** The same rows, with those that fail `keeps` emptied or left out. */
export function filterRows(rows: Rows, keeps: (row: number) => boolean, others: 'empty' | 'drop'): Rows {
  const kept = new RowsBuilder();
  for (let row = 0; row < rowCount(rows); row++) {
    if (keeps(row)) kept.endRow(rowOf(rows, row));
    else if (others === 'empty') kept.endRow();
  }
  return kept.build();
}

/** An outside model may not mark spacing, and may be all in small letters. */
function spellingsOf(symbol: string): string[] {
  const { text } = wordOf(symbol);
  return [symbol, text, text.toLowerCase()];
}

/** `label` keeps the stages of two sets of tables apart. */
export async function trainTables(
  context: Context,
  stages: Stages,
  aligned: Staged<Aligned>,
  plan: Plan,
  label = '',
): Promise<Staged<Tables>> {
  const { tuples, attach, minTupleCount, keepTranslations, verbClasses, reduce, reduceSource, maxNgrams } = plan;
  const patternFilters = plan.learnsPatterns && [plan.patternCount, plan.patternProbability];
  const inputs = [
    aligned.key,
    tuples,
    attach,
    minTupleCount,
    keepTranslations,
    verbClasses,
    reduce,
    reduceSource,
    patternFilters,
  ];
  const extracted = await stages.run(`Tuples${label}`, inputs, () => extract(context, aligned.value, plan));
  const { table, patterns, occurrences, source, links, text } = extracted.value;

  const hashed = { ...source, types: source.types.map(hashesOf) };
  async function contextModel(feature: Feature, train: () => Promise<Float32Array>) {
    if (!(feature in startingWeights(plan))) return undefined;
    return stages.run(`The ${feature} model${label}`, extracted.key, async () => storeWeights(await train()));
  }
  const choice = await contextModel('context', () =>
    trainChoiceModel(context, new SourceIndex(table), hashed, occurrences),
  );
  const jump = await contextModel('jump', () => trainJumpModel(context, hashed, links));

  const kinds = {
    tuples: {
      order: plan.tupleOrder,
      file: plan.tupleLm,
      size: table.tupleCount,
      spellings: () => tupleNames(table).map((name) => [name]),
    },
    target: {
      order: plan.targetOrder,
      file: plan.targetLm,
      size: table.targetSymbols.length,
      spellings: () => table.targetSymbols.map(spellingsOf),
    },
    pos: {
      order: plan.posOrder,
      file: plan.posLm,
      size: table.tagSymbols.length,
      spellings: () => table.tagSymbols.map((tag) => [tag, tag.split(':')[0]!]),
    },
  };
  async function languageModel(kind: keyof typeof kinds) {
    const { order, file, size, spellings } = kinds[kind];
    const own = file ? await fingerprintOf([file]) : [order, maxNgrams];
    return stages.run(`Language model: ${kind}${label}`, [extracted.key, own], async () => {
      if (file) return storeScores(await importArpa(file, spellings()));
      const { starts } = text[kind];
      return trainLanguageModel(
        filterRows(text[kind], (row) => starts[row + 1]! > starts[row]!, 'drop'),
        size,
        order,
        maxNgrams,
      );
    });
  }
  const [bilingual, target] = [await languageModel('tuples'), await languageModel('target')];
  const pos = plan.hasPosLm ? await languageModel('pos') : undefined;
  return {
    value: {
      table,
      patterns,
      choiceWeights: choice?.value,
      jumpWeights: jump?.value,
      models: { tuples: bilingual.value, target: target.value, pos: pos?.value },
    },
    key: `${[bilingual.key, target.key, pos?.key, choice?.key, jump?.key]}`,
  };
}
