// The `compare-supertags` command: a tagged model against a plain one, in each way of tagging a prefix.

import { type CommandContext, type Corpus, defineCommand, ForewordError, type Model } from '@foreword/core';
import inmt from '@foreword/inmt';
import { baselineTrial, evaluateOptions, overlongLine, planTrial, runTrial, type Trial } from '@foreword/inmt/evaluate';
import { z } from 'zod';
import { formatOption, reportLines } from '../report/format.ts';
import { timeCorrections } from './latency.ts';
import { htmlReport, type Section, textReport } from './report.ts';
import { type System, sectionsOf } from './tables.ts';

const models = z.array(z.string().min(1)).min(1);
const way = evaluateOptions.shape.tagging.unwrap();

const compareOptions = evaluateOptions
  .pick({ beam: true, precision: true, tagWidth: true, keystrokes: true, sample: true })
  .extend({
    models: models.describe('The tagged model, or one for each test set'),
    baselines: models.describe('The plain model, or one for each test set'),
    ways: z
      .array(way)
      .min(1)
      .optional()
      .describe(`Some of ${way.options.join(', ')} (default: all that apply to the model)`),
    tagFiles: evaluateOptions.shape.tagFiles.describe('Each reference file is followed by a file of its tags'),
    timed: z.int().min(0).default(20).describe('Sentences of each test set on which corrections are timed'),
    format: formatOption,
  });
type Context = CommandContext<z.output<typeof compareOptions>>;

interface Experiment {
  files: Corpus[];
  /** The baseline's, and then one for each way. */
  trials: Trial[];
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
    const { tags, tagger, tagMode } = model.info.settings;
    if (!tags) throw new ForewordError(`${name} has no tags. Name the plain model with --baselines.`);
    if (baseline.info.settings.tags) throw new ForewordError(`The baseline ${baselineName} has tags.`);
    if (!tagger && !options.tagFiles) {
      throw new ForewordError(`${name} has no tagger, so give the references' tags with --tag-files.`);
    }
    const files = corpora.slice(i * size, (i + 1) * size);
    const tagged: Trial[] = [];
    const usable = tagMode === 'heads' ? [undefined, 'tagger' as const] : way.options;
    for (const tagging of options.ways ?? usable.filter((own) => own !== 'tagger' || tagger)) {
      // As in the paper, a line is one sentence.
      tagged.push(await planTrial(model, files, { ...options, split: false, verbatim: true, simulate: true, tagging }));
    }
    const plain = baselineTrial(tagged[0]!, baseline);
    const long = overlongLine(tagged[0]!) ?? overlongLine(plain);
    if (long) {
      throw new ForewordError(
        `Line ${long.number} of ${files[0]!.name}, or its reference, is too long for the model. Leave it out.`,
      );
    }
    experiments.push({ files, trials: [plain, ...tagged] });
  }
  return experiments;
}

/** `undefined` for an oracle, which no translator could use. */
async function timeTrial(context: Context, { model, lines, options }: Trial): Promise<number | undefined> {
  const usable = inmt.options!.load!.safeParse(options).data;
  if (!usable) return undefined;
  const length = Math.min(context.options.timed, lines.length);
  const timed = Array.from({ length }, (_, i) => lines[Math.floor(((i + 0.5) * lines.length) / length)]!);
  const predictor = await inmt.load({ ...context, model, options: usable });
  return timeCorrections(predictor, timed, context.signal).finally(() => predictor.dispose());
}

function nameOf({ model, options: { tagging } }: Trial): string {
  return model.info.settings.tagMode === 'heads' && tagging !== 'tagger' ? 'heads' : (tagging ?? 'baseline');
}

async function* results(context: Context): AsyncGenerator<Section[]> {
  for (const { files, trials } of await plan(context)) {
    const systems: System[] = [];
    for (const trial of trials) {
      const name = nameOf(trial);
      const outcomes = await runTrial(context, trial, `${files[0]!.name}: ${name}`);
      systems.push({ name, outcomes, milliseconds: await timeTrial(context, trial) });
    }
    const { languages, settings } = trials[1]!.model.info;
    yield sectionsOf(systems, {
      testSet: `${languages.join('-')}, ${files[0]!.name}`,
      adapter: context.gpu.adapter.name,
      origin: context.options.tagFiles ? `from ${files[2]!.name}` : `model-labelled by ${settings.tagger}`,
    });
  }
}

export const compareSupertags = defineCommand({
  description: 'Compare translators with and without tags on test sets, each a source file and a reference file',
  options: compareOptions,
  run: (context) =>
    reportLines(context, results(context), {
      event: 'tables',
      text: textReport,
      html: (parts) => htmlReport(parts.flat()),
      json: (parts) => ({ sections: parts.flat() }),
    }),
});
