// What decides how a verb model reads and what shape it has, and the options for training one.

import { corpusOption, ForewordError, trainingSettings } from '@foreword/core';
import { z } from 'zod';
import { MAX_NGRAMS } from './text/ngrams.ts';

export const ENCODERS = ['gru', 'bigru', 'regression', 'majority'] as const;
export type Encoder = (typeof ENCODERS)[number];

export function architectureOf(encoder: Encoder): string {
  return `verb-${encoder}.v1`;
}

export function isNetwork(encoder: Encoder): boolean {
  return encoder === 'gru' || encoder === 'bigru';
}

const size = z.int().min(1).max(4096);
const rate = z.number().min(0).lt(1);

export const networkSettings = z.object({
  encoder: z
    .enum(ENCODERS)
    .default('gru')
    .describe("gru reads left to right, one step a new token; bigru is the paper's; the others are its baselines"),
  embeddingSize: size.default(64).describe('Width of a token embedding'),
  hiddenSize: size.multipleOf(4).default(256).describe('GRU units in each direction'),
  layers: z.int().min(1).max(8).default(2).describe('GRU layers'),
  residual: z.boolean().default(false).describe("Add each GRU layer's input to its output, where their widths agree"),
  views: z.int().min(0).max(16).default(5).describe('Attention vectors, which are averaged; 0 for no attention'),
  attentionSize: size.default(64).describe("Width of the attention's hidden layer"),
  ngramSize: size.default(32).describe("Width of an n-gram's embedding"),
  twoHeads: z
    .boolean()
    .default(false)
    .describe('gru only: predict a verb that comes next and one that comes later apart, and mix the two'),
});
export type NetworkSettings = z.output<typeof networkSettings>;

export const labelSchema = z.enum(['lemma', 'form']);
export type Label = z.output<typeof labelSchema>;

const readingSettings = z.object({
  unit: z.enum(['character', 'word']).default('character').describe('What one input token is'),
  lowerCase: z.boolean().default(false).describe('Read all text as lower case'),
  endings: z.int().min(0).default(0).describe('Word endings to know, for reading unknown words; 0 for none'),
  label: labelSchema.default('lemma').describe('Name verbs in German text and CoNLL-U by lemma, or as inflected'),
  particles: z.boolean().default(false).describe("German only: predict a separable verb's final particle too"),
});
export type ReadingSettings = z.output<typeof readingSettings>;
/** What counts as a sentence's verb, and how it is named. */
export type Labelling = Partial<Pick<ReadingSettings, 'label' | 'particles'>>;

/** Stored in `model.json`. */
export const modelSettings = networkSettings.extend(readingSettings.shape);
export type ModelSettings = z.output<typeof modelSettings>;

const resolvedOptions = trainingSettings.extend({
  ...modelSettings.shape,
  epochs: z.int().min(0).default(10).describe('Passes over the training data; 0 only calibrates the --init model'),
  verbs: z.int().min(1).default(1000).describe('Verbs to know by name; rarer ones count as "another verb"'),
  knownVerbsOnly: z
    .boolean()
    .default(false)
    .describe('As in the paper, train only on sentences that end in those verbs'),
  vocabularySize: z.int().min(2).default(50_000).describe('Most input tokens, or features of a regression, to know'),
  ngrams: z
    .int()
    .min(0)
    .max(MAX_NGRAMS)
    .default(0)
    .describe('Networks only: runs of 2 to 4 tokens to have embeddings for; not with --init'),
  minCount: z.int().min(1).default(2).describe('Input tokens seen less often stay unknown'),
  maxTokens: z.int().min(1).default(200).describe('Longer sentences are left out of training'),
  unpunctuated: rate.default(0).describe('The part of the sentences that is trained on without punctuation'),
  embeddingDropout: rate.default(0.1).describe('Dropout on the embeddings'),
  dropout: rate.default(0.1).describe('Dropout on the output of each GRU layer'),
  endWeight: rate.default(0.2).describe("gru only: the part of a sentence's loss taken just before its verb"),
  positionShare: z.number().gt(0).max(1).default(1).describe('gru only: the part of the other tokens that is scored'),
  clauseWeight: z
    .number()
    .min(0)
    .default(4)
    .describe("gru only: weight of an earlier clause's verb, in tokens. Japanese needs --two-heads for it"),
  nextTokenWeight: z.number().min(0).default(1).describe('gru only: weight of a side loss for the next token'),
  nextTokenClasses: z.int().min(2).default(1000).describe('gru only: tokens that the side loss tells apart'),
  shareStems: z
    .boolean()
    .default(false)
    .describe('Networks only: related verbs learn a part of their weights together; not with --init'),
  optimiser: z.enum(['adamw', 'muon']).default('adamw').describe("For the hidden layers' matrices"),
  nextOdds: z
    .number()
    .positive()
    .optional()
    .describe('With --two-heads: multiplies the odds that the verb comes next (default: 1, or as in --init)'),
  calibrate: z.boolean().default(true).describe('Fit the probabilities to the dev data at the end'),
  synonyms: corpusOption('Networks only: train towards the likeliest synonym of each verb, by this list'),
});
export type TrainOptions = z.output<typeof resolvedOptions>;
type Choices = Partial<TrainOptions>;

const AS_IN_PAPER: Choices = { verbs: 100, knownVerbsOnly: true, unpunctuated: 0, endings: 0 };
const PAPER_NETWORK: Choices = {
  ...AS_IN_PAPER,
  ...{ encoder: 'bigru', layers: 2, views: 5, embeddingDropout: 0.6, dropout: 0.2, learningRate: 1e-4 },
};

const PRESETS = {
  'paper-character': { ...PAPER_NETWORK, unit: 'character', embeddingSize: 64, hiddenSize: 256 },
  'paper-word': { ...PAPER_NETWORK, unit: 'word', embeddingSize: 300, hiddenSize: 512, vocabularySize: 50_000 },
  'paper-regression': { ...AS_IN_PAPER, encoder: 'regression', vocabularySize: 200_000 },
  tiny: {
    ...AS_IN_PAPER,
    ...{ embeddingSize: 32, hiddenSize: 32, layers: 1, residual: true, attentionSize: 16, vocabularySize: 5000 },
    ...{ nextTokenWeight: 0, clauseWeight: 0, positionShare: 0.25, endWeight: 0.3 },
    ...{ epochs: 3, batchTokens: 2048, learningRate: 0.01 },
  },
} satisfies Record<string, Choices>;

const BY_LANGUAGE = new Map<string, Choices>([
  ['de', { unit: 'word', lowerCase: true, endings: 500, label: 'form', unpunctuated: 0.3 }],
]);
const BY_ENCODER: Partial<Record<Encoder, Choices>> = {
  regression: { unit: 'word', endings: 0, learningRate: 0.1, patience: 1 },
  majority: { unit: 'character', endings: 0 },
};

/** Leaves a field undefined unless it is given, so that a preset or the language can fill it. */
function withoutDefault(field: z.ZodType): z.ZodType {
  if (!(field instanceof z.ZodDefault)) return field;
  const help = `${field.description} (default: ${JSON.stringify(field.parse(undefined))})`;
  return z.optional(field.unwrap()).describe(help);
}

const presetSchema = z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]).optional();

export const trainOptions = z.object({
  preset: presetSchema.describe('Changes the defaults below, as German and the baselines also do'),
  ...Object.fromEntries(Object.entries(resolvedOptions.shape).map(([name, field]) => [name, withoutDefault(field)])),
});
export type GivenOptions = Choices & { preset?: keyof typeof PRESETS };

/** What is given wins over the preset, that over the encoder's defaults, and those over the language's. */
export function resolveOptions({ preset, ...given }: GivenOptions, language: string): TrainOptions {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const chosen: Choices = { ...(preset && PRESETS[preset]), ...Object.fromEntries(defined) };
  const options = resolvedOptions.parse({
    ...BY_LANGUAGE.get(language),
    ...BY_ENCODER[chosen.encoder ?? 'gru'],
    ...chosen,
  });
  if (options.twoHeads && options.encoder !== 'gru') throw new ForewordError('--two-heads is for --encoder gru only.');
  if (options.particles && language !== 'de') throw new ForewordError('--particles is for German only.');
  if (options.nextOdds && !options.twoHeads) throw new ForewordError('--next-odds needs a model with --two-heads.');
  return options;
}
