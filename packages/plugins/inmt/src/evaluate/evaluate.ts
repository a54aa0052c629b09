// `foreword eval` for translators: translates a test set, and lets the simulated translator work through it.

import {
  type Context,
  type EvaluateContext,
  ForewordError,
  InputError,
  type Metrics,
  type Model,
} from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { Line, run, type Task, together } from '@foreword/translation';
import { z } from 'zod';
import { layerOptions, openSession } from '../engine.ts';
import { readSpecification } from '../settings.ts';
import { tagFilesOption } from '../tags/labels.ts';
import type { Reference } from '../tags/retaggers.ts';
import {
  checkWay,
  loadOptions,
  openTranslator,
  TAGGING_HELP,
  type TranslatorOptions,
  taggerOf,
  WAYS,
} from '../translator.ts';
import { compare, type Outcome, summarise } from './metrics.ts';
import { simulateTranslator } from './simulate.ts';
import { readTestSet, type TestLine, withReferenceTags } from './test-set.ts';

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
  tagging: z.enum(WAYS).optional().describe(`${TAGGING_HELP}. The oracles imply --no-split`),
  tagFiles: tagFilesOption.describe("The last file has the first reference's tags"),
});

/** One model at work on a test set. */
export interface Trial {
  model: Model;
  options: TranslatorOptions & { simulate: boolean; keystrokes: boolean };
  tagger?: Tagger;
  stage: string;
}

/** Few enough for their caches to stay on the GPU from translation to simulation. */
const LINES_AT_ONCE = 64;

export async function evaluateTranslator(context: EvaluateContext<z.output<typeof evaluateOptions>>): Promise<Metrics> {
  const { model, baseline, corpora, signal } = context;
  const specification = readSpecification(model);
  const { tagging, simulate, split } = context.options;
  const options = { ...context.options, split: split && !tagging?.startsWith('oracle') };
  checkWay(specification, tagging);
  if (baseline) checkComparable(model, baseline);
  const untagged = await readTestSet(corpora, { ...options, ...specification });
  const needsTagger = tagging === 'tagger' || (!options.tagFiles && (simulate || tagging?.startsWith('oracle')));
  const tagger = needsTagger ? await taggerOf(context, specification) : undefined;
  try {
    const lines = await withReferenceTags(untagged, tagger, signal);
    const outcomes = await outcomesOf(context, lines, { model, options, tagger, stage: 'Translating' });
    if (!baseline) return summarise(outcomes);
    const stage = 'Translating with the baseline';
    const others = await outcomesOf(context, lines, {
      model: baseline,
      options: { ...options, tagging: undefined },
      stage,
    });
    return { ...summarise(outcomes), ...compare(outcomes, others) };
  } finally {
    tagger?.dispose();
  }
}

export function checkComparable(model: Model, baseline: Model): void {
  const [own, other] = [model, baseline].map(({ info }) => info.languages.join('-'));
  if (own !== other) throw new ForewordError(`A model for ${own} cannot be compared with one for ${other}.`);
}

export async function outcomesOf(
  context: Context,
  tests: readonly TestLine[],
  { model, options, tagger, stage }: Trial,
): Promise<Outcome[]> {
  const { gpu, signal } = context;
  if (options.tagging?.startsWith('oracle') && !tests[0]?.labelled) {
    throw new ForewordError("This model has no tagger, so an oracle needs the reference's tags, with --tag-files.");
  }
  const translator = await openTranslator(gpu, model, options, tagger);
  const layer = layerOptions(translator);
  const outcomes: Outcome[] = [];

  function* outcomeOf({ source, references, labelled }: TestLine): Task<Outcome> {
    const line = new Line(source, layer);
    const [best] = yield* line.translate({ count: 1 });
    const suggest = (typed: string) =>
      options.tagging?.startsWith('oracle')
        ? informed(line.nextWord(typed), { labelled: labelled!, untyped: labelled!.text.slice(typed.length) })
        : line.nextWord(typed);
    const effort = options.simulate
      ? yield* simulateTranslator(references[0]!, suggest, {
          labelled: translator.tags && labelled,
          byKeystroke: options.keystrokes,
        })
      : undefined;
    return { translation: best!.text.normalize('NFC'), language: translator.languages[1], references, effort };
  }

  /** A line past a limit is found by trying each alone. */
  async function outcomesFor(lines: readonly TestLine[]): Promise<Outcome[]> {
    const session = openSession(translator);
    try {
      return await run(together(lines.map(outcomeOf)), session, signal);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (lines.length === 1) throw new InputError(`Line ${lines[0]!.number} of the test set: ${error.message}`);
      for (const line of lines.toReversed()) await outcomesFor([line]);
      throw error;
    } finally {
      session.dispose();
    }
  }

  try {
    // The longest lines come last, and one that is too long should not wait for all the others.
    const batches = Array.from({ length: Math.ceil(tests.length / LINES_AT_ONCE) }, (_, i) =>
      tests.slice(i * LINES_AT_ONCE, (i + 1) * LINES_AT_ONCE),
    );
    for (const batch of batches.reverse()) {
      context.progress({ stage, done: outcomes.length, total: tests.length });
      outcomes.unshift(...(await outcomesFor(batch)));
    }
    return outcomes;
  } finally {
    translator.transformer.dispose();
  }
}

/** Sends the reference along with each of the task's questions. */
function* informed<Value>(task: Task<Value>, reference: Reference): Task<Value> {
  let step = task.next();
  while (!step.done) step = task.next(yield step.value.map((question) => ({ ...question, reference })));
  return step.value;
}
