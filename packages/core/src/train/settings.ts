// The settings of the training loop. A plugin extends the schema with its own, and may change the defaults.

import { z } from 'zod';

const count = z.number().int().positive();
const momentum = z.number().min(0).lt(1);

export const trainingSettings = z.object({
  epochs: count.default(10).describe('Passes over the training data'),
  batchTokens: count.default(4096).describe('Most tokens in a batch, counting padding'),
  learningRate: z.number().positive().default(0.002).describe('Peak learning rate'),
  warmupSteps: z.number().int().min(0).default(100).describe('Steps over which the learning rate rises'),
  decayFraction: z
    .number()
    .min(0)
    .max(1)
    .default(0.4)
    .describe('Last part of the run, over which the learning rate falls to zero'),
  weightDecay: z.number().min(0).default(0.01).describe('AdamW weight decay, for matrices only'),
  beta1: momentum.default(0.9).describe("Decay of AdamW's mean gradient"),
  beta2: momentum.default(0.98).describe("Decay of AdamW's mean squared gradient"),
  clipNorm: z.number().positive().default(1).describe('Largest norm of all gradients together'),
  validationsPerEpoch: count.default(1).describe('Times in each epoch that the dev data is scored'),
  patience: count.default(5).describe('Stop after this many validations without a better score'),
  shuffleTokens: count.default(50_000_000).describe('Tokens held in memory and shuffled together'),
  checkpointMinutes: z.number().min(0).default(5).describe('Time between checkpoints'),
});

export type TrainingSettings = z.output<typeof trainingSettings>;

/** A setting with another default, and the same help. */
export function withDefault(setting: z.ZodDefault<z.ZodNumber>, value: number) {
  return setting
    .unwrap()
    .default(value)
    .describe(setting.description ?? '');
}
