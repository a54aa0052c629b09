// `foreword eval` for translators: translates a test set, and lets the simulated translator work through it.

import {
  type Context,
  type Corpus,
  type EvaluateContext,
  ForewordError,
  InputError,
  type Metrics,
  type Model,
} from '@foreword/core';
import { evenlySpaced, type TestLine } from '@foreword/text';
import { Line, learning, run, type Task, together } from '@foreword/translation';
import { z } from 'zod';
import { layerOptions, openSession } from '../engine.ts';
import { readSpecification, sourceIds } from '../settings.ts';
import { readTaggedTestSet, withTaggedSimulations } from '../tags/evaluation.ts';
import { isOracle, tagEvaluateOptions } from '../tags/options.ts';
import { loadOptions, openTranslator } from '../translator.ts';
import { compare, type Outcome, summarise } from './metrics.ts';
import { type SimulatedLine, simulateTranslator } from './simulate.ts';

export const evaluateOptions = loadOptions.extend({
  sample: z.int().min(1).optional().describe('Score only this many lines, evenly spaced'),
  simulate: z
    .boolean()
    .default(true)
    .describe('Measure wpa, wsr and ksr; --no-simulate leaves bleu and chrf, which is faster'),
  keystrokes: z
    .boolean()
    .default(true)
    .describe('Measure ksr; --no-keystrokes asks for one suggestion a word, which is faster'),
  ...tagEvaluateOptions.shape,
});
export type EvaluateOptions = z.output<typeof evaluateOptions>;

/** One model, and the test set that it is to work on. */
export interface Trial {
  model: Model;
  options: EvaluateOptions;
  /** In order of length. */
  lines: TestLine[];
}

/** Few enough for their caches to stay on the GPU from translation to simulation, without a memory and with one. */
const AT_ONCE = { lines: 64, steeredLines: 12, characters: 4000 };

export async function evaluateTranslator(context: EvaluateContext<EvaluateOptions>): Promise<Metrics> {
  const trial = await planTrial(context.model, context.corpora, context.options);
  const baseline = context.baseline && baselineTrial(trial, context.baseline);
  const outcomes = await runTrial(context, trial, 'Translating');
  for (const [at, line] of trial.lines.entries()) context.onTranslation?.(line, outcomes[at]!.translation);
  if (!baseline) return summarise(outcomes);
  const others = await runTrial(context, baseline, 'Translating with the baseline');
  return { ...summarise(outcomes), ...compare(outcomes, others) };
}

/** Reads the test set and checks the options, with no GPU work. */
export async function planTrial(model: Model, corpora: readonly Corpus[], options: EvaluateOptions): Promise<Trial> {
  const all = await readTaggedTestSet(corpora, readSpecification(model), options);
  const lines = evenlySpaced(all, options.sample).sort((a, b) => a.source.length - b.source.length);
  return { model, lines, options: { ...options, split: options.split && !isOracle(options) } };
}

/** The same work for another model. */
export function baselineTrial({ model, lines, options }: Trial, baseline: Model): Trial {
  const [own, other] = [model, baseline].map(({ info }) => info.languages.join('-'));
  if (own !== other) throw new ForewordError(`A model for ${own} cannot be compared with one for ${other}.`);
  return { model: baseline, lines, options: { ...options, tagging: undefined } };
}

/** A line whose source, taken as one sentence, or whose first reference has more subwords than the model takes. */
export function overlongLine({ model, lines }: Trial): TestLine | undefined {
  const specification = readSpecification(model);
  const { network, target, targetPositions } = specification;
  return lines.find(
    ({ source, references }) =>
      sourceIds(specification, source).length > network.maxPositions ||
      target.encode(references[0]!).length > targetPositions - 2,
  );
}

/** An outcome for each line. `stage` names the work in reports of progress. */
export async function runTrial(
  context: Context & { learn?: boolean },
  { model, options, lines }: Trial,
  stage: string,
): Promise<Outcome[]> {
  const tests = options.simulate
    ? await withTaggedSimulations(context, readSpecification(model), lines, options)
    : lines;
  const translator = await openTranslator(context, model, options);
  const layer = layerOptions(translator, context);
  const memoryFor = context.learn ? learning(lines, context.memory) : () => context.memory;
  const outcomes: Outcome[] = [];

  function* outcomeOf({ number, source, references, simulate = simulateTranslator }: SimulatedLine): Task<Outcome> {
    const line = new Line(source, { ...layer, memory: memoryFor(number) });
    const [best] = yield* line.translate({ count: 1 });
    const effort = options.simulate
      ? yield* simulate(references[0]!, (typed) => line.nextWord(typed), options.keystrokes)
      : undefined;
    return { translation: best!.text.normalize('NFC'), language: translator.languages[1], references, effort };
  }

  /** A line past a limit is found by trying each alone. */
  async function outcomesFor(batch: readonly SimulatedLine[]): Promise<Outcome[]> {
    const session = openSession(translator, true);
    try {
      return await run(together(batch.map(outcomeOf)), session, context.signal);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (batch.length === 1) throw new InputError(`Line ${batch[0]!.number} of the test set: ${error.message}`);
      for (const line of batch.toReversed()) await outcomesFor([line]);
      throw error;
    } finally {
      session.dispose();
    }
  }

  try {
    // The longest lines come last, and one that is too long should not wait for all the others.
    const most = context.learn || context.memory ? AT_ONCE.steeredLines : AT_ONCE.lines;
    while (outcomes.length < tests.length) {
      const end = tests.length - outcomes.length;
      const count = Math.min(most, Math.ceil(AT_ONCE.characters / (tests[end - 1]!.source.length + 1)));
      const batch = tests.slice(Math.max(0, end - count), end);
      context.progress({ stage, done: outcomes.length, total: tests.length });
      outcomes.unshift(...(await outcomesFor(batch)));
    }
    return outcomes;
  } finally {
    translator.dispose();
  }
}
