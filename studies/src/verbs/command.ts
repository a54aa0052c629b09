// The `compare-verbs` command: trains small variants on the same sentences, and reports the paper's comparisons.

import {
  type CommandContext,
  type Corpus,
  corpusOption,
  defineCommand,
  ForewordError,
  type Metrics,
  type Model,
} from '@foreword/core';
import { baseLanguage, Counter, lineSource, Vocabulary } from '@foreword/text';
import verbPlugin, {
  type EvaluateOptions,
  formatExample,
  type GivenOptions,
  hasCaseMarkers,
  labelSchema,
  readExamples,
  resolveOptions,
  SHARES_SEEN,
  type VerbExample,
} from '@foreword/verb';
import { z } from 'zod';
import { formatOption, reportLines } from '../report/format.ts';
import { type Figure, htmlReport, type Series, textReport } from './report.ts';

const compareOptions = z.object({
  language: z.string().overwrite(baseLanguage).default('ja').describe('Of the sentences'),
  label: labelSchema.optional().describe('Name verbs by lemma, or as inflected (default: form for de, else lemma)'),
  dev: corpusOption('Held-out sentences, for early stopping (default: a part of the training files)'),
  test: corpusOption('The sentences to score (required)'),
  synonyms: corpusOption('A list of synonyms, for the synonym-aware comparison'),
  verbs: z.array(z.int().min(2)).min(1).default([100, 200, 300]).describe('Numbers of verbs; all else uses the first'),
  sentences: z.int().positive().default(20_000).describe('Most verb-final sentences to train on'),
  variants: z.enum(['gru', 'bigru']).default('gru').describe('The network whose unit, attention and loss are varied'),
  size: z.int().positive().max(4096).multipleOf(4).default(32).describe('Embedding width and GRU units'),
  epochs: z.int().positive().default(3).describe('Of each network'),
  seed: z.uint32().default(1).describe('For all that is random'),
  format: formatOption,
});
type Context = CommandContext<z.output<typeof compareOptions>>;

const ENCODER_NAMES = {
  majority: 'most frequent verb',
  regression: 'regression',
  bigru: 'BiGRU',
  gru: 'left to right',
};
/** Accuracy over fewer sentences says nothing. */
const MIN_CASE_COUNT = 20;
const MAX_MARKERS = 6;

const extracted = (name: string, examples: readonly VerbExample[]) => lineSource(name, examples.map(formatExample));
const accuracies = (metrics: Metrics, prefix = '') => SHARES_SEEN.map((share) => metrics[`${prefix}top1_${share}`]);

/** Labelled once, since every variant reads them several times. */
async function verbFinal({ options, signal }: Context, corpora: Corpus[], limit = Number.POSITIVE_INFINITY) {
  const { language } = options;
  const { label } = resolveOptions({ label: options.label }, language);
  const examples: VerbExample[] = [];
  for await (const example of readExamples(corpora, { language, label, signal })) {
    if (example.verb !== undefined && example.verbStart > 0 && examples.push(example) >= limit) break;
  }
  return examples;
}

/** Trains each variant once, when it is first asked for. */
async function laboratory(context: Context) {
  const { corpora, options, log } = context;
  const { language, seed, size, epochs } = options;
  if (!options.test) throw new ForewordError('Name the sentences to score with --test.');
  const test = extracted(options.test.name, await verbFinal(context, [options.test]));
  const dev = options.dev ? [extracted(options.dev.name, await verbFinal(context, [options.dev]))] : [];
  const examples = await verbFinal(context, corpora, options.sentences);
  const counts = new Counter();
  for (const { verb = '' } of examples) counts.add(verb);
  const ranking = Vocabulary.fromCounts(counts);
  if (counts.size < Math.max(...options.verbs)) {
    throw new ForewordError(`--verbs asks for ${Math.max(...options.verbs)}, but training has only ${counts.size}.`);
  }

  const models = new Map<string, Model>();
  return async function measure(name: string, variant: GivenOptions, scoring: EvaluateOptions = {}) {
    const { verbs = options.verbs[0]!, encoder = options.variants } = variant;
    const defaults: GivenOptions =
      encoder === 'gru' || encoder === 'bigru'
        ? { preset: 'tiny', embeddingSize: size, hiddenSize: size, epochs }
        : { preset: 'paper-regression' };
    const chosen: GivenOptions = resolveOptions(
      { ...defaults, label: options.label, calibrate: false, ...variant, verbs, encoder },
      language,
    );
    const key = JSON.stringify(chosen);
    if (!models.has(key)) {
      log({ event: 'variant', message: `Training: ${name}.` });
      const train = [
        extracted(
          'the training data',
          examples.filter(({ verb = '' }) => ranking.id(verb) <= verbs),
        ),
      ];
      const checkpoints = { read: async () => undefined, write: async () => {} };
      models.set(
        key,
        await verbPlugin.train!({ ...context, options: chosen, language, train, dev, seed, checkpoints, log() {} }),
      );
    }
    return verbPlugin.evaluate!({
      ...context,
      model: models.get(key)!,
      corpora: [test],
      options: { ...scoring, verbs },
    });
  };
}

function byCase(metrics: Metrics): Series[] {
  const markers = Object.keys(metrics).flatMap((name) => /^case_(.+)_count_100$/.exec(name)?.[1] ?? []);
  return markers
    .map((marker) => ({
      name: marker,
      top1: accuracies(metrics, `case_${marker}_`),
      count: metrics[`case_${marker}_count_100`]!,
    }))
    .filter(({ count }) => count >= MIN_CASE_COUNT)
    .slice(0, MAX_MARKERS);
}

async function* figures(context: Context): AsyncGenerator<Figure> {
  const { language, verbs, variants } = context.options;
  let synonyms: Corpus | undefined;
  if (context.options.synonyms) {
    const lines = [];
    for await (const line of context.options.synonyms) lines.push(line);
    synonyms = lineSource(context.options.synonyms.name, lines);
  }
  const measure = await laboratory(context);
  async function figure(title: string, rows: [name: string, variant: GivenOptions, scoring?: EvaluateOptions][]) {
    const series: Series[] = [];
    for (const [name, variant, scoring] of rows) {
      const metrics = await measure(name, variant, scoring);
      series.push({ name, top1: accuracies(metrics), count: metrics.count! });
    }
    return { title, series };
  }

  const network = ENCODER_NAMES[variants];
  const encoders = Object.keys(ENCODER_NAMES) as (keyof typeof ENCODER_NAMES)[];
  yield figure(
    `Models, ${verbs[0]} verbs`,
    encoders.map((encoder) => [ENCODER_NAMES[encoder], { encoder }]),
  );
  yield figure(`Characters against words (${network})`, [
    ['characters', { unit: 'character' }],
    ['words', { unit: 'word' }],
  ]);
  yield figure(`Attention (${network})`, [
    ['with attention', {}],
    ['without attention', { views: 0 }],
  ]);
  if (synonyms) {
    yield figure(`Synonyms (${network})`, [
      ['exact training, exact scoring', {}],
      ['exact training, synonym scoring', {}, { synonyms }],
      ['synonym training, exact scoring', { synonyms }],
      ['synonym training, synonym scoring', { synonyms }, { synonyms }],
    ]);
  }
  if (verbs.length > 1) {
    const sizes = (['regression', variants] as const).flatMap((encoder) => verbs.map((verbs) => ({ encoder, verbs })));
    yield figure(
      'Number of verbs',
      sizes.map((variant) => [`${ENCODER_NAMES[variant.encoder]}, ${variant.verbs} verbs`, variant]),
    );
  }
  const series = hasCaseMarkers(language) ? byCase(await measure(network, {}, { byCase: true })) : [];
  if (series.length > 0) yield { title: `By last case marker (${network})`, series };
}

export const compareVerbs = defineCommand({
  description: 'Train small verb models on the files, and compare them by share of the sentence seen',
  options: compareOptions,
  run: (context) =>
    reportLines(context, figures(context), {
      event: 'figure',
      text: textReport,
      html: htmlReport,
      json: (all) => ({ shares: SHARES_SEEN, figures: all }),
    }),
});
