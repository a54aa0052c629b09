// `foreword eval` for translators: translates a test set, and lets the simulated translator work through it.

import { type EvaluateContext, ForewordError, InputError, type Metrics, type Model } from '@foreword/core';
import { isTmx, parallelLines, readTmx } from '@foreword/text';
import { z } from 'zod';
import { type Task, Workspace } from '../decode/workspace.ts';
import { Line } from '../line.ts';
import { translateSentences } from '../predictor.ts';
import { loadOptions, openTranslator } from '../translator.ts';
import { compare, type Outcome, summarise } from './metrics.ts';
import { simulateTranslator } from './simulate.ts';

export const evaluateOptions = loadOptions.extend({
  sample: z.int().min(1).optional().describe('Score only this many lines, evenly spaced'),
  simulate: z
    .boolean()
    .default(true)
    .describe('Measure wpa, wsr and ksr; --no-simulate leaves bleu and chrf, which is faster'),
});
type Context = EvaluateContext<z.output<typeof evaluateOptions>>;

interface TestLine {
  /** From 1. */
  number: number;
  source: string;
  references: string[];
}

/** Few enough for their caches to stay on the GPU from translation to simulation. */
const LINES_AT_ONCE = 64;

export async function evaluateTranslator(context: Context): Promise<Metrics> {
  const { model, baseline } = context;
  if (baseline && baseline.info.languages.join() !== model.info.languages.join()) {
    const [own, other] = [model, baseline].map(({ info }) => info.languages.join('-'));
    throw new ForewordError(`A model for ${own} cannot be compared with one for ${other}.`);
  }
  const lines = await readTestSet(context);
  const outcomes = await outcomesOf(context, model, lines, 'Translating');
  const comparison =
    baseline && compare(outcomes, await outcomesOf(context, baseline, lines, 'Translating with the baseline'));
  return { ...summarise(outcomes), ...comparison };
}

async function readTestSet({ corpora, model, options }: Context): Promise<TestLine[]> {
  const isMemory = corpora.length === 1 && isTmx(corpora[0]!);
  if (!isMemory && (corpora.length < 2 || corpora.some(isTmx))) {
    throw new ForewordError('Give a source file and then one or more reference files, or one .tmx file.');
  }
  const [from = '', to = ''] = model.info.languages;
  const lines: TestLine[] = [];
  for await (const [source = '', ...references] of isMemory
    ? readTmx(corpora[0]!, [from, to])
    : parallelLines(corpora)) {
    lines.push({ number: lines.length + 1, source, references: references.map((text) => text.normalize('NFC')) });
  }
  if (lines.length === 0) throw new ForewordError('The test set is empty.');
  const length = Math.min(options.sample ?? lines.length, lines.length);
  const sample = Array.from({ length }, (_, i) => lines[Math.floor((i * lines.length) / length)]!);
  return sample.sort((a, b) => a.source.length - b.source.length);
}

async function outcomesOf(
  context: Context,
  model: Model,
  tests: readonly TestLine[],
  stage: string,
): Promise<Outcome[]> {
  const { gpu, options, signal } = context;
  const translator = openTranslator(gpu, model, options);
  const workspace = new Workspace(translator.transformer);
  const outcomes: Outcome[] = [];

  function* outcomeOf(line: Line, { references, number }: TestLine): Task<Outcome> {
    try {
      const [best] = yield* line.completions('', 1);
      const effort = options.simulate
        ? yield* simulateTranslator(references[0]!.trim(), (typed) => line.nextWord(typed))
        : undefined;
      return { translation: best!.text.normalize('NFC'), references, effort };
    } catch (error) {
      throw atLine(error, number);
    }
  }

  try {
    const lines = tests.map(({ source, number }) => {
      try {
        return new Line(translator, source);
      } catch (error) {
        throw atLine(error, number);
      }
    });
    while (lines.length > 0) {
      const done = outcomes.length;
      context.progress({ stage, done, total: tests.length });
      const batch = lines.splice(0, LINES_AT_ONCE);
      await translateSentences(workspace, batch, signal);
      const jobs = batch.map((line, i) => ({ size: line.size, task: outcomeOf(line, tests[done + i]!) }));
      outcomes.push(...(await workspace.runInBatches(jobs, signal)));
      workspace.keepOnly([]);
    }
    return outcomes;
  } finally {
    workspace.dispose();
    translator.transformer.dispose();
  }
}

function atLine(error: unknown, number: number): unknown {
  return error instanceof InputError ? new InputError(`Line ${number} of the test set: ${error.message}`) : error;
}
