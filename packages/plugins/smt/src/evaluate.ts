// `foreword eval`: translates a test set and scores it, perhaps with its morphology reduced.

import { type EvaluateContext, ForewordError, InputError, type Metrics, type Model, Random } from '@foreword/core';
import { readTestSet, scoreSystems, type TestLine, translationMetrics } from '@foreword/text';
import { Memory } from '@foreword/translation';
import type { z } from 'zod';
import { type Reduction, reduced } from './linguistic/reduce.ts';
import { readParts } from './model.ts';
import type { evaluateOptions } from './options.ts';
import { smtPredictor } from './predictor.ts';
import { type Analyser, analysed, loadAnalyser } from './text/analyser.ts';
import { loadReader } from './text/words.ts';
import { Translator } from './translator.ts';

type Context = EvaluateContext<z.output<typeof evaluateOptions>>;

const LINES_AT_ONCE = 256;

export interface Reducer {
  analyser: Analyser;
  language: string;
  tokenised: boolean;
  reductions: readonly Reduction[];
}

/** Each text with its words reduced in place. */
export async function reduceTexts(texts: readonly string[], reducer: Reducer, signal: AbortSignal): Promise<string[]> {
  const read = await loadReader(reducer.language, reducer.tokenised);
  const lines = await analysed(
    reducer.analyser,
    texts.map((text) => read(text).flat()),
    signal,
  );
  return lines.map((words, line) =>
    words.reduceRight(
      (text, word) =>
        text.slice(0, word.span.start) + reduced(word, reducer.reductions).text + text.slice(word.span.end),
      texts[line]!,
    ),
  );
}

export async function reduceReferences(references: readonly string[][], reducer: Reducer, signal: AbortSignal) {
  const all = (await reduceTexts(references.flat(), reducer, signal)).values();
  return references.map((own) => own.map(() => all.next().value!));
}

async function translateAll(context: Context, model: Model, tests: readonly TestLine[]) {
  const {
    signal,
    options: { reduce: _, ...searchOptions },
  } = context;
  const translator = await Translator.open(context, await readParts(model), searchOptions);
  const sources = tests.map(({ source }) => source);
  const memory = new Memory([], context.memory);
  const predictor = smtPredictor(translator, { wordGraph: false }, { ...context, memory });
  const texts: string[] = [];
  try {
    while (texts.length < sources.length) {
      context.progress({ stage: 'Translating', done: texts.length, total: sources.length });
      const batch = tests.slice(texts.length, texts.length + (context.learn ? 1 : LINES_AT_ONCE));
      const inputs = batch.map(({ source }) => ({ text: source }));
      const results = await predictor.predict(inputs, { signal }).catch(async (error) => {
        // Reading the lines as they are names one that is past a limit.
        if (error instanceof InputError)
          await translator.read(sources, signal, (at) => `Line ${at + 1} of the test set`);
        throw error;
      });
      texts.push(...results.map(({ candidates: [best] }) => best?.text.normalize('NFC') ?? ''));
      if (context.learn) memory.add(batch[0]!.source, batch[0]!.references[0]!);
    }
    return { settings: translator.settings, texts };
  } finally {
    predictor.dispose();
  }
}

export async function evaluateTranslator(context: Context): Promise<Metrics> {
  const { model, baseline, options, signal } = context;
  const [from = '', language = ''] = model.info.languages;
  if (baseline && `${baseline.info.languages}` !== `${model.info.languages}`) {
    throw new ForewordError(
      `A model for ${from}-${language} cannot be compared with one for ${baseline.info.languages.join('-')}.`,
    );
  }
  const tests = await readTestSet(context.corpora, [from, language]);
  const outputs = [await translateAll(context, model, tests)];
  if (baseline) outputs.push(await translateAll(context, baseline, tests));
  const { settings } = outputs[0]!;

  let references = tests.map((test) => test.references);
  const reductions = options.reduce ?? settings.reduce;
  if (outputs.some((output) => output.settings.reduce.length > 0 && `${output.settings.reduce}` !== `${reductions}`)) {
    throw new ForewordError('A model that was trained with --reduce can be scored only under that same reduction.');
  }
  if (reductions.length > 0) {
    if (context.onTranslation) throw new ForewordError('Under --reduce, the baseline must be an smt model too.');
    const reducer = {
      analyser: await loadAnalyser(context, language),
      language,
      tokenised: settings.tokenised,
      reductions,
    };
    try {
      references = await reduceReferences(references, reducer, signal);
      for (const output of outputs) {
        if (output.settings.reduce.length === 0) output.texts = await reduceTexts(output.texts, reducer, signal);
      }
    } finally {
      reducer.analyser.dispose();
    }
  }

  const [system = [], other] = outputs.map(({ texts }) => texts);
  for (const [at, line] of tests.entries()) context.onTranslation?.(line, system[at]!);
  const metrics = translationMetrics(references, language, settings.tokenised);
  return scoreSystems(metrics, { references, system, baseline: other, newRandom: () => new Random(1) });
}
