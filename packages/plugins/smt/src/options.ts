// The options of training, translating and evaluating.

import { corpusOption } from '@foreword/core';
import { z } from 'zod';
import { alignmentOptions } from './align/bitext.ts';
import { FEATURES } from './features.ts';
import { VERB_CLASSES } from './linguistic/generalise.ts';
import { reductionsSchema } from './linguistic/reduce.ts';
import { MAX_ORDER } from './lm/ngrams.ts';
import { MAX_NGRAMS } from './lm/stored.ts';
import { ATTACHMENTS } from './tuples/attach.ts';

/** Training stores these in the model, and `predict` and `eval` may replace them. */
export const searchSettings = z.object({
  search: z.enum(['monotone', 'patterns', 'reordered']).describe('The orders in which the source may be read'),
  distortionLimit: z.int().min(0).max(16).describe('Reordered search: how many words a tuple may skip (m)'),
  jumpLimit: z.int().min(0).max(15).describe('Reordered search: the most skips in a sentence (j)'),
  beam: z.int().min(1).max(1000).describe('Hypotheses kept for each number of source words'),
  threshold: z.number().positive().max(1e6).describe('Drop hypotheses that score this far below the best'),
  translations: z.int().min(1).max(1000).describe('Tuples tried for each stretch of the source'),
});
export type SearchSettings = z.output<typeof searchSettings>;

export const loadOptions = searchSettings.partial().extend({
  wordGraph: z.boolean().default(false).describe('Add the word graph to each jsonl result'),
});
export type LoadOptions = z.output<typeof loadOptions>;

export const evaluateOptions = searchSettings.partial().extend({
  reduce: reductionsSchema
    .optional()
    .describe('Score with this morphology reduced in output and references: D, A, N, P, V, VMT or full'),
});

const { shape } = searchSettings;
const order = (fallback: number, what: string) =>
  z.int().min(1).max(MAX_ORDER).default(fallback).describe(`The length of the n-grams of ${what}`);
const withDefault = (field: z.ZodNumber, fallback: number) => field.default(fallback).describe(field.description!);

export const trainOptions = alignmentOptions.extend({
  tokenised: z.boolean().default(false).describe('The text has spaces between its words, and so will translations'),
  alignments: corpusOption('Word alignments of the training data, in Pharaoh format; needs --tokenised'),
  search: shape.search
    .optional()
    .describe(`${shape.search.description} (default: patterns, but reordered for ja or with no tagger)`),
  tuples: z
    .enum(['regular', 'unfolded', 'patterns'])
    .optional()
    .describe('Unfold no crossing links, all, or those that a pattern covers (default: as suits the search)'),
  attach: z.enum(ATTACHMENTS).default('next').describe('The tuple that takes a target word with no source word'),
  minTupleCount: z.int().min(1).default(1).describe('Drop tuples seen less often'),
  keepTranslations: z.int().min(1).default(50).describe('The most tuples with one source side'),
  patternCount: z.int().min(1).optional().describe('Drop patterns seen less often (default: once in 1,200 pairs)'),
  patternProbability: z.number().min(0).max(1).default(0.2).describe('Drop patterns that apply less often than this'),
  tupleOrder: order(4, 'tuples'),
  targetOrder: order(5, 'target words'),
  posOrder: order(5, 'target tags'),
  maxNgrams: z.int().min(1).max(MAX_NGRAMS).default(MAX_NGRAMS).describe('Prune each language model to this size'),
  tupleLm: corpusOption('An ARPA model of tuples, in place of training one'),
  targetLm: corpusOption('An ARPA model of target words, in place of training one'),
  posLm: corpusOption('An ARPA model of target tags, in place of training one'),
  without: z.array(z.enum(FEATURES)).default([]).describe('Features to leave out, such as posLm'),
  verbClasses: z
    .enum(VERB_CLASSES)
    .default('none')
    .describe('es and en: model verb forms as classes; plain and extended also generalise over person and number'),
  reduce: reductionsSchema.default([]).describe("Reduce the target's morphology: D, A, N, P, V, VMT or full"),
  reduceSource: reductionsSchema.default([]).describe("Reduce the source's morphology"),
  metric: z.enum(['bleu', 'nist']).default('bleu').describe('What the weights are tuned for'),
  tuningRounds: z.int().min(0).default(5).describe('Rounds of translating the dev data and refitting the weights'),
  tuningPairs: z.int().min(1).default(2000).describe('The most dev pairs to tune on, evenly spaced'),
  distortionLimit: withDefault(shape.distortionLimit, 5),
  jumpLimit: withDefault(shape.jumpLimit, 3),
  beam: withDefault(shape.beam, 30),
  threshold: withDefault(shape.threshold, 6),
  translations: withDefault(shape.translations, 20),
});
export type TrainOptions = z.output<typeof trainOptions>;
