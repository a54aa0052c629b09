// `foreword train smt`: every stage from raw parallel text to tuned weights.

import { ForewordError, type Model, type TrainContext } from '@foreword/core';
import { languagePair, sentencePairs, type TestLine, translationMetrics } from '@foreword/text';
import { alignBitext, alignmentOptions, alignsOverTags } from '../align/bitext.ts';
import { MAX_ALIGNED_WORDS, readPharaoh } from '../align/links.ts';
import { rowCount, rowLength } from '../data/rows.ts';
import { reduceReferences } from '../evaluate.ts';
import { type Parts, type Settings, toModel } from '../model.ts';
import { searchSettings, type TrainOptions } from '../options.ts';
import type { Analyser } from '../text/analyser.ts';
import { type Bitext, readBitext, tagSide } from '../text/corpus.ts';
import { startsWithCapitals } from '../text/spelling.ts';
import { Translator } from '../translator.ts';
import { makePlan, type Plan, startingWeights } from './plan.ts';
import { fingerprintOf, type Staged, Stages } from './stages.ts';
import { type Aligned, filterRows, trainTables } from './tables.ts';
import { type Tuned, tune } from './tune.ts';

type DevLine = Omit<TestLine, 'number'>;

type Context = TrainContext<TrainOptions>;

interface Run {
  context: Context;
  plan: Plan;
  stages: Stages;
  analysers: (Analyser | undefined)[];
  deadline: number;
}

/** With no dev data, one pair in this many is held out for tuning, if that gives enough of them. */
const HELD_OUT_EVERY = 10;
const MIN_HELD_OUT = 100;

async function alignedCorpus({ context, plan, stages, analysers }: Run): Promise<Staged<Aligned>> {
  const { languages, tokenised, alignments } = plan;
  const words = await stages.run('Words', [await fingerprintOf(context.train), languages, tokenised], () =>
    readBitext(context, context.train, languages, tokenised),
  );
  const { source, target } = words.value;
  // A faulty file is refused before the slow stages.
  const given = alignments && (await readPharaoh(alignments, [source, target])).possible;

  const bitext: Bitext = { source, target };
  const tagKeys: string[] = [];
  for (const [index, side] of (['source', 'target'] as const).entries()) {
    const analyser = analysers[index];
    if (!analyser) continue;
    const stage = `Tagging the ${side}`;
    const tagged = await stages.run(stage, [words.key, analyser.hashes], () =>
      tagSide(context, bitext[side], analyser, stage),
    );
    bitext[side] = tagged.value;
    tagKeys.push(tagged.key);
  }

  const settings = alignments
    ? await fingerprintOf([alignments])
    : [alignmentOptions.parse(plan), alignsOverTags(plan) && tagKeys];
  const fits = (row: number) => Math.max(rowLength(source, row), rowLength(target, row)) <= MAX_ALIGNED_WORDS;
  const links = await stages.run('Alignment', [words.key, settings], () =>
    given ? filterRows(given, fits, 'empty') : alignBitext(context, bitext, languages, plan),
  );
  return { value: { ...bitext, links: links.value }, key: `${[links.key, ...tagKeys]}` };
}

/** Some pairs of the training data as dev data, and the corpus with their rows emptied. */
async function holdOut({ context, plan }: Run, { value: aligned, key }: Staged<Aligned>) {
  const every = Math.max(HELD_OUT_EVERY, Math.floor(rowCount(aligned.links) / plan.tuningPairs));
  const keeps = (row: number) => row % every !== every - 1 || rowLength(aligned.links, row) === 0;
  const dev: DevLine[] = [];
  let row = 0;
  for await (const [source, target] of sentencePairs(context.train, plan.languages)) {
    if (!keeps(row++)) dev.push({ source, references: [target.normalize('NFC')] });
  }
  const rest = {
    source: { ...aligned.source, ...filterRows(aligned.source, keeps, 'empty') },
    target: { ...aligned.target, ...filterRows(aligned.target, keeps, 'empty') },
    links: filterRows(aligned.links, keeps, 'empty'),
  };
  return { dev, rest: { value: rest, key: `${key} without every ${every}` } };
}

async function tuneOn({ context, plan, analysers, deadline }: Run, parts: Parts, dev: DevLine[]): Promise<Tuned> {
  const { signal } = context;
  const count = Math.min(plan.tuningPairs, dev.length);
  const lines = Array.from({ length: count }, (_, at) => Math.floor((at * dev.length) / count));
  let references = lines.map((line) => dev[line]!.references);
  if (plan.reduce.length > 0) {
    const reducer = {
      analyser: analysers[1]!,
      language: plan.languages[1],
      tokenised: plan.tokenised,
      reductions: plan.reduce,
    };
    references = await reduceReferences(references, reducer, signal);
  }
  const translator = await Translator.open(context, parts);
  try {
    const sources = lines.map((line) => dev[line]!.source);
    const slots = await translator.read(sources, signal, (at) => `Line ${lines[at]! + 1} of the dev data`);
    const read = slots.map((own, at) => ({ slots: own, references: references[at]! }));
    const metric = translationMetrics(references, plan.languages[1], plan.tokenised)[plan.metric];
    return await tune(context, translator, read, { metric, rounds: plan.tuningRounds, deadline });
  } finally {
    translator.dispose();
  }
}

async function train(run: Run, given: DevLine[] | undefined): Promise<Model> {
  const { context, plan, stages, analysers } = run;
  const { languages, tokenised, verbClasses, reduce, reduceSource } = plan;
  const aligned = await alignedCorpus(run);
  const tables = await trainTables(context, stages, aligned, plan);
  const settings: Settings = {
    ...searchSettings.parse(plan),
    ...{ tokenised, verbClasses, reduce, reduceSource },
    capitalises: startsWithCapitals(aligned.value.target),
    weights: startingWeights(plan),
  };
  const dependencies = Object.assign({}, ...analysers.map((analyser) => analyser?.dependencies));

  const held = given || plan.tuningRounds === 0 ? undefined : await holdOut(run, aligned);
  const dev = given ?? (held && held.dev.length >= Math.min(MIN_HELD_OUT, plan.tuningPairs) ? held.dev : []);
  if (dev.length === 0) {
    if (plan.tuningRounds > 0) {
      context.log({
        event: 'untuned',
        message: 'There is no dev data and too little to hold out, so the weights are not tuned.',
      });
    }
    return toModel({ languages, settings, tables: tables.value }, { dependencies });
  }
  if (held)
    context.log({
      event: 'held-out',
      message: `There is no dev data, so the weights are tuned on ${dev.length} held-out pairs.`,
    });
  const tuningTables = held ? await trainTables(context, stages, held.rest, plan, ' (for tuning)') : tables;
  const inputs = [
    tuningTables.key,
    settings,
    dev,
    plan.metric,
    plan.tuningRounds,
    plan.tuningPairs,
    context.maxMinutes,
  ];
  const { value: tuned } = await stages.run('Tuning', inputs, () =>
    tuneOn(run, { languages, settings, tables: tuningTables.value }, dev),
  );
  if (tuned.cutShort) context.log({ event: 'time-limit', message: 'The time limit ended tuning early.' });
  const parts = { languages, settings: { ...settings, weights: tuned.weights }, tables: tables.value };
  return toModel(parts, { dependencies, scores: { [`dev_${plan.metric}`]: tuned.score } });
}

export async function trainTranslator(context: Context): Promise<Model> {
  const deadline = performance.now() + 60_000 * (context.maxMinutes ?? Number.POSITIVE_INFINITY);
  const languages = languagePair(context.language);
  const analysers: Run['analysers'] = [];
  try {
    const plan = await makePlan(context, languages, analysers);
    const dev = context.dev.length > 0 ? await readDevSet(context, languages) : undefined;
    return await train({ context, plan, stages: await Stages.open(context), analysers, deadline }, dev);
  } finally {
    for (const analyser of analysers) analyser?.dispose();
  }
}

/** As for every plugin, the files are pairs of a source and a target. A source that comes again gains a reference. */
async function readDevSet({ dev }: Context, languages: Plan['languages']): Promise<DevLine[]> {
  const bySource = new Map<string, string[]>();
  for await (const [source, target] of sentencePairs(dev, languages)) {
    if (source.trim() !== '' && target.trim() !== '')
      bySource.set(source, [...(bySource.get(source) ?? []), target.normalize('NFC')]);
  }
  if (bySource.size === 0) throw new ForewordError('The dev data has no pair with text on both sides.');
  return Array.from(bySource, ([source, references]) => ({ source, references }));
}
