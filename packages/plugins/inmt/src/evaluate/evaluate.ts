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
import { z } from 'zod';
import { type Task, Workspace } from '../decode/workspace.ts';
import { Line } from '../line.ts';
import { translateSentences } from '../predictor.ts';
import { readSpecification } from '../settings.ts';
import { tagFilesOption } from '../tags/labels.ts';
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
  const workspace = new Workspace(translator.transformer);
  const outcomes: Outcome[] = [];

  function* outcomeOf(line: Line, { references, number, labelled }: TestLine): Task<Outcome> {
    try {
      const [best] = yield* line.completions('', 1);
      const effort = options.simulate
        ? yield* simulateTranslator(references[0]!, (typed) => line.nextWord(typed), {
            labelled: translator.tags && labelled,
            byKeystroke: options.keystrokes,
          })
        : undefined;
      return { translation: best!.text.normalize('NFC'), language: translator.languages[1], references, effort };
    } catch (error) {
      throw atLine(error, number);
    }
  }

  try {
    const lines = tests.map(({ source, number, labelled }) => {
      try {
        return new Line(translator, source, { reference: labelled });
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
