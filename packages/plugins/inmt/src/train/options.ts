// The options of `foreword train inmt`, and the network and rates that they lead to.

import {
  ForewordError,
  type TransformerSettings,
  trainingSettings,
  transformerSettings,
  WEIGHT_STORAGES,
} from '@foreword/core';
import type { Subwords } from '@foreword/text';
import { z } from 'zod';
import { tagTrainOptions } from '../tags/options.ts';

/** `subwords` counts characters and control ids too, so the paper's 32,000 merges need a few hundred more. */
export const SIZES = {
  tiny: {
    width: 192,
    heads: 4,
    feedForward: 512,
    encoderLayers: 3,
    decoderLayers: 2,
    subwords: 4500,
    learningRate: 2e-3,
  },
  small: {
    width: 256,
    heads: 4,
    feedForward: 1024,
    encoderLayers: 6,
    decoderLayers: 3,
    subwords: 16_000,
    learningRate: 1e-3,
  },
  paper: {
    width: 512,
    heads: 8,
    feedForward: 2048,
    encoderLayers: 6,
    decoderLayers: 6,
    subwords: 32_512,
    learningRate: 2e-4,
  },
};
const FINE_TUNING_RATE = 1e-4;

const rate = z.number().min(0).lt(1);
const layers = z.int().min(1).max(48);

const shapeOptions = z.object({
  size: z.enum(['tiny', 'small', 'paper']).optional().describe('3, 12 or 61 million weights (default: tiny)'),
  width: z.int().min(16).max(4096).multipleOf(16).optional().describe("Replaces the size's width"),
  heads: z.int().min(1).optional().describe("Replaces the size's attention heads"),
  feedForward: z.int().min(16).max(16_384).multipleOf(16).optional().describe("Replaces the size's feed-forward width"),
  encoderLayers: layers.optional().describe("Replaces the size's encoder layers"),
  decoderLayers: layers.optional().describe("Replaces the size's decoder layers"),
  subwords: z
    .int()
    .min(64)
    .max(131_072)
    .optional()
    .describe("Replaces the size's number of subwords, for both languages together"),
  normPlacement: z.enum(['pre', 'post']).optional().describe('Normalise before or after each sublayer (default: pre)'),
});

export const trainOptions = trainingSettings.extend({
  ...shapeOptions.shape,
  learningRate: z
    .number()
    .positive()
    .optional()
    .describe(`Peak learning rate (default: the size's, or ${FINE_TUNING_RATE} with --init)`),
  warmupSteps: trainingSettings.shape.warmupSteps.default(500).describe('Steps over which the learning rate rises'),
  optimiser: z
    .enum(['muon', 'adamw'])
    .optional()
    .describe("For the layers' matrices (default: muon, or adamw with --init)"),
  dropout: rate.default(0.1).describe('Dropout in every layer'),
  labelSmoothing: rate.default(0.1).describe("Share of a target's probability that is spread over all subwords"),
  copyRate: rate.default(0.3).describe('Share of names and numbers swapped for made-up ones, to teach copying'),
  joinRate: rate.default(0).describe('Share of pairs joined to another by a comma, to teach longer sentences'),
  spokenRate: rate.default(0).describe('Share of sources given as recognisers write them, without case or commas'),
  maxTokens: z.int().min(2).default(256).describe('Pairs with more subwords on one side are left out'),
  ...tagTrainOptions.shape,
  storage: z.enum(WEIGHT_STORAGES).optional().describe('How the weights are stored (default: int8, or as in --init)'),
});
export type TrainOptions = z.output<typeof trainOptions>;

export function learningRateOf({ learningRate, size = 'tiny' }: TrainOptions, fineTuning: boolean): number {
  return learningRate ?? (fineTuning ? FINE_TUNING_RATE : SIZES[size].learningRate);
}

export function refuseShapeOptions(options: TrainOptions): void {
  const given = shapeOptions.keyof().options.filter((name) => options[name] !== undefined);
  if (given.length > 0) {
    throw new ForewordError(`A model that is fine-tuned keeps its shape, so leave out: ${given.join(', ')}.`);
  }
}

/** Checks the shape at once, and gives the settings when the subwords have been learnt. */
export function planNetwork(options: TrainOptions): {
  subwords: number;
  network(subwords: Subwords): TransformerSettings;
} {
  const size = SIZES[options.size ?? 'tiny'];
  const { width = size.width, heads = size.heads, feedForward = size.feedForward, normPlacement } = options;
  const { encoderLayers = size.encoderLayers, decoderLayers = size.decoderLayers, subwords = size.subwords } = options;
  const headSize = width / heads;
  if (headSize % 4 !== 0 || headSize > 256) {
    throw new ForewordError(`The width over the heads must be a multiple of 4, up to 256, not ${width} / ${heads}.`);
  }
  const shape = { width, heads, headSize, feedForward, encoderLayers, decoderLayers, normPlacement };
  return {
    subwords,
    // Id 0 of learnt subwords is a control id that nothing else uses.
    network: ({ size, endId }) =>
      transformerSettings.parse({ ...shape, sourceVocabulary: size, targetVocabulary: size, startId: 0, endId }),
  };
}
