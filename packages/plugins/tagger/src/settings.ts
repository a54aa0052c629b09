// What decides a tagger's shape, and the options for loading, training and scoring one.

import { type Model, readSettings, trainingSettings, withDefault } from '@foreword/core';
import { z } from 'zod';

export const ARCHITECTURE = 'tagger-bigru.v1';

const size = z.int().min(4).max(2048).multipleOf(4);
const rate = z.number().min(0).lt(1);
const column = z
  .string()
  .min(1)
  .optional()
  .describe("The tag's column: a name (upos, xpos, deprel, supertag, semtag…), a number, feats:Key or misc:Key");

/** Stored in `model.json`. */
export const modelSettings = z.object({
  column,
  embeddingSize: size.default(24).describe('Width of the embeddings of words, affixes and characters'),
  spellingSize: size.default(32).describe("Units in each direction of the GRU over a word's characters"),
  hiddenSize: size.default(64).describe('Units in each direction of the GRU over a sentence'),
  layers: z.int().min(1).max(8).default(1).describe('GRU layers over a sentence'),
});
export type ModelSettings = z.output<typeof modelSettings>;

export function storedSettings(model: Model): ModelSettings {
  return readSettings(model, [ARCHITECTURE], modelSettings);
}

export const loadOptions = z.object({
  tokenised: z.boolean().default(false).describe('Each input is one sentence, with spaces between its words'),
});

export const evaluateOptions = z.object({ column });
export type EvaluateOptions = z.output<typeof evaluateOptions>;

const { epochs, batchTokens, learningRate, decayFraction, weightDecay, patience } = trainingSettings.shape;

export const trainOptions = trainingSettings.extend({
  ...modelSettings.shape,
  epochs: withDefault(epochs, 20),
  batchTokens: withDefault(batchTokens, 768),
  learningRate: withDefault(learningRate, 0.008),
  decayFraction: withDefault(decayFraction, 0.6),
  weightDecay: withDefault(weightDecay, 0.05),
  patience: withDefault(patience, 20),
  optimiser: z.enum(['adamw', 'muon']).default('adamw').describe('For the matrices of the GRUs over a sentence'),
  morphology: z.boolean().default(true).describe('Also learn lemmas and features, where the files have them'),
  words: z.int().min(1).default(6000).describe('Most words to know by name; the rest are read by their spelling'),
  affixes: z.int().min(1).default(2500).describe('Most beginnings, endings and shapes of words to know'),
  lemmaRules: z.int().min(1).default(250).describe('Most rules that turn a word into its lemma'),
  lemmaExceptions: z.int().min(0).default(1000).describe('Most words whose lemma is listed because no rule gives it'),
  featureSets: z.int().min(1).default(250).describe('Most combinations of features to tell apart'),
  dropout: rate.default(0.25).describe('Dropout before and after each GRU layer over a sentence'),
  wordDropout: z
    .number()
    .min(0)
    .default(1)
    .describe('A word seen n times is hidden with probability this / (this + n)'),
  lowerCaseRate: rate.default(0.05).describe('Share of sentences shown in lower case'),
  sideWeight: z.number().min(0).default(0.5).describe('Weight of the losses for lemmas, features and the second tag'),
  followLast: z.boolean().default(false).describe('Where training files are annotated differently, follow the last'),
  repeatLast: z.int().min(1).default(1).describe('Times that the last training file is read in an epoch'),
});
export type TrainOptions = z.output<typeof trainOptions>;
