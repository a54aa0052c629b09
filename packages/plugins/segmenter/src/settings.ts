// What decides a segmenter's shape, and the options for loading and training one.

import { trainingSettings, withDefault } from '@foreword/core';
import { z } from 'zod';

export const ARCHITECTURE = 'segmenter-gru.v1';
export const KEYS_FILE = 'keys.json';

const size = z.int().min(4).max(1024).multipleOf(4);

/** Stored in `model.json`. */
export const modelSettings = z.object({
  embeddingSize: size.default(32).describe('Width of the embeddings'),
  hiddenSize: size.default(96).describe('Units in each GRU layer'),
  layers: z.int().min(1).max(8).default(2).describe('GRU layers'),
  lookahead: z.int().min(1).max(8).default(4).describe('The most words, or characters, heard before an end is decided'),
});
export type ModelSettings = z.output<typeof modelSettings>;

export const loadOptions = z.object({
  threshold: z.number().gt(0).lt(1).default(0.6).describe('The probability that an end needs'),
});

const { epochs, batchTokens, learningRate, decayFraction, weightDecay } = trainingSettings.shape;

export const trainOptions = trainingSettings.extend({
  ...modelSettings.shape,
  epochs: withDefault(epochs, 3),
  batchTokens: withDefault(batchTokens, 4096),
  learningRate: withDefault(learningRate, 0.006),
  decayFraction: withDefault(decayFraction, 0.7),
  weightDecay: withDefault(weightDecay, 0.05),
  keys: z.int().min(2).default(6000).describe('Most words, endings and characters to know'),
});
export type TrainOptions = z.output<typeof trainOptions>;
