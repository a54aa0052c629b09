// What decides a verb network's shape, and the options for training one.

import { trainingSettings } from '@foreword/core';
import { z } from 'zod';

export const ENCODERS = ['gru', 'bigru'] as const;
export type Encoder = (typeof ENCODERS)[number];

export function architectureOf(encoder: Encoder): string {
  return `verb-${encoder}.v1`;
}

const size = z.int().min(1).max(4096);
const rate = z.number().min(0).lt(1);

/** Stored in `model.json`. */
export const networkSettings = z.object({
  encoder: z
    .enum(ENCODERS)
    .default('gru')
    .describe("gru reads left to right, one step a new token; bigru, the paper's, reads each prefix anew"),
  unit: z.enum(['character', 'word']).default('character').describe('What one input token is'),
  embeddingSize: size.default(64).describe('Width of a token embedding'),
  hiddenSize: size.multipleOf(4).default(256).describe('GRU units in each direction'),
  layers: z.int().min(1).max(8).default(2).describe('GRU layers'),
  views: z.int().min(1).max(16).default(5).describe('Attention vectors, which are averaged'),
  attentionSize: size.default(64).describe("Width of the attention's hidden layer"),
});
export type NetworkSettings = z.output<typeof networkSettings>;

export const trainOptions = trainingSettings.extend({
  ...networkSettings.shape,
  verbs: z.int().min(1).default(1000).describe('Verbs to know by name; rarer ones count as "another verb"'),
  vocabularySize: z.int().min(2).default(50_000).describe('Most input tokens to know'),
  minCount: z.int().min(1).default(2).describe('Input tokens seen less often stay unknown'),
  maxTokens: z.int().min(1).default(200).describe('Longer sentences are left out of training'),
  embeddingDropout: rate.default(0.1).describe('Dropout on the embeddings'),
  dropout: rate.default(0.1).describe('Dropout on the output of each GRU layer'),
  endWeight: rate.default(0.2).describe("gru only: the part of a sentence's loss taken just before its verb"),
  nextTokenWeight: z.number().min(0).default(1).describe('gru only: weight of a side loss for the next token'),
  nextTokenClasses: z.int().min(2).default(1000).describe('gru only: tokens that the side loss tells apart'),
});
export type TrainOptions = z.output<typeof trainOptions>;
