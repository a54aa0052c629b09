// The `compare-supertags` command: a tagged model against a plain one, in each way of tagging a prefix.

import { type CommandContext, type Corpus, defineCommand, ForewordError, type Model } from '@foreword/core';
import { z } from 'zod';
import { checkComparable, evaluateOptions, outcomesOf } from '../evaluate/evaluate.ts';
import { readTestSet, type TestLine, withReferenceTags } from '../evaluate/test-set.ts';
import { translationPredictor } from '../predictor.ts';
import { readSpecification, type Specification, sourceIds } from '../settings.ts';
import { tagFilesOption } from '../tags/labels.ts';
import { checkWay, openTranslator, taggerOf, WAYS, type Way } from '../translator.ts';
import { timeCorrections } from './latency.ts';
import { htmlReport, type Section, textReport } from './report.ts';
import { type System, sectionsOf } from './tables.ts';

const models = z.array(z.string().min(1)).min(1);

const compareOptions = evaluateOptions
  .pick({ beam: true, precision: true, tagWidth: true, keystrokes: true, sample: true })
  .extend({
    models: models.describe('The tagged model, or one for each test set'),
    baselines: models.describe('The plain model, or one for each test set'),
    ways: z
      .array(z.enum(WAYS))
      .min(1)
      .optional()
      .describe(`Some of ${WAYS.join(', ')} (default: all)`),
    tagFiles: tagFilesOption,
    timed: z.int().min(0).default(20).describe('Sentences of each test set on which corrections are timed'),
    format: z
      .enum(['text', 'html', 'json'])
      .default('text')
      .describe('html has SVG plots; the text then goes to stderr'),
  });
type Context = CommandContext<z.output<typeof compareOptions>>;

interface Experiment {
  files: Corpus[];
  tests: TestLine[];
  model: Model;
  baseline: Model;
  ways: Way[];
}

/** Refuses what cannot work before any long run starts. */
async function plan({ corpora, options, readModel }: Context): Promise<Experiment[]> {
  const size = options.tagFiles ? 3 : 2;
  const count = corpora.length / size;
  if (count === 0 || !Number.isInteger(count)) {
    throw new ForewordError(`Give each test set as a source and a reference${size === 3 ? ', then its tags' : ''}.`);
  }
  if ([options.models, options.baselines].some(({ length }) => length !== 1 && length !== count)) {
    throw new ForewordError(`--models and --baselines take one name, or one for each of the ${count} test sets.`);
  }
  const loaded = new Map<string, Model>();
  for (const name of new Set([...options.models, ...options.baselines])) loaded.set(name, await readModel(name));
  const experiments: Experiment[] = [];
  for (let i = 0; i < count; i++) {
    const [name, baselineName] = [options.models, options.baselines].map((names) => names[i] ?? names[0]!);
    const [model, baseline] = [loaded.get(name!)!, loaded.get(baselineName!)!];
    const specification = readSpecification(model);
    if (!specification.tags) throw new ForewordError(`${name} has no tags. Name the plain model with --baselines.`);
    if (readSpecification(baseline).tags) throw new ForewordError(`The baseline ${baselineName} has tags.`);
    if (!specification.tagger && !options.tagFiles) {
      throw new ForewordError(`${name} has no tagger, so give the references' tags with --tag-files.`);
    }
    checkComparable(model, baseline);
    const ways = options.ways ?? WAYS.filter((way) => way !== 'tagger' || specification.tagger);
    for (const way of ways) checkWay(specification, way);
    const files = corpora.slice(i * size, (i + 1) * size);
    const tests = await readTestSet(files, { ...options, ...specification });
    for (const own of [specification, readSpecification(baseline)]) refuseLongLines(own, tests, files[0]!);
    experiments.push({ files, tests, model, baseline, ways });
  }
  return experiments;
}

/** A line is one sentence here, and the simulated translator types all of its reference. */
function refuseLongLines(specification: Specification, tests: readonly TestLine[], { name }: Corpus): void {
  const { network, target, targetPositions } = specification;
  const long = tests.find(
    ({ source, references }) =>
      sourceIds(specification, source).length > network.maxPositions ||
      target.encode(references[0]!).length > targetPositions - 2,
  );
  if (long)
    throw new ForewordError(
      `Line ${long.number} of ${name}, or its reference, is too long for the model. Leave it out.`,
    );
}

async function run(context: Context, { files, tests, model, baseline, ways }: Experiment): Promise<Section[]> {
  const { gpu, signal } = context;
  const specification = readSpecification(model);
  const tagger = await taggerOf(context, specification);
  try {
    const lines = await withReferenceTags(tests, tagger, signal);
    const length = Math.min(context.options.timed, lines.length);
    const timed = Array.from({ length }, (_, i) => lines[Math.floor(((i + 0.5) * lines.length) / length)]!);
    const systems: System[] = [];
    for (const tagging of [undefined, ...ways]) {
      const name = tagging ?? 'baseline';
      // As in the paper, a line is one sentence.
      const options = { ...context.options, split: false, verbatim: true, simulate: true, tagging };
      const trial = { model: tagging ? model : baseline, options, tagger, stage: `${files[0]!.name}: ${name}` };
      const system: System = { name, outcomes: await outcomesOf(context, lines, trial) };
      if (!name.startsWith('oracle')) {
        const predictor = translationPredictor(await openTranslator(gpu, trial.model, options, tagger));
        system.milliseconds = await timeCorrections(predictor, timed, signal).finally(() => predictor.dispose());
      }
      systems.push(system);
    }
    const origin = context.options.tagFiles ? `from ${files[2]!.name}` : `model-labelled by ${specification.tagger}`;
    const about = { testSet: `${specification.languages.join('-')}, ${files[0]!.name}`, adapter: gpu.adapter.name };
    return sectionsOf(systems, { ...about, origin });
  } finally {
    tagger?.dispose();
  }
}

export const compareSupertags = defineCommand({
  description: 'Compare translators with and without tags on test sets, each a source file and a reference file',
  options: compareOptions,
  async *run(context) {
    const { format } = context.options;
    const all: Section[] = [];
    for (const experiment of await plan(context)) {
      const sections = await run(context, experiment);
      all.push(...sections);
      if (format === 'text') yield* textReport(sections);
      else context.log({ event: 'tables', message: textReport(sections).join('\n') });
    }
    if (format === 'html') yield* htmlReport(all);
    if (format === 'json') yield JSON.stringify({ sections: all });
  },
});
