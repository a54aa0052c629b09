// What decides a parser's shape, and the options for loading, training and scoring one.

import { corpusOption, type Model, readSettings, trainingSettings, withDefault } from '@foreword/core';
import { findEndsOption } from '@foreword/segmenter';
import { z } from 'zod';

export const ARCHITECTURES = { gru: 'parser-bigru.v1', bert: 'parser-bert.v1' };

/** Decoding is cubic in this, and the network's work is quadratic. */
export const MAX_CHUNKS = 200;
export const MAX_SENTENCE_LENGTH = 4000;

const size = z.int().min(4).max(4096).multipleOf(4);
const rate = z.number().min(0).lt(1);

const bertSettings = z.object({
  vocabulary: z.int().min(1).max(2_000_000),
  positions: z.int().min(8).max(65_536),
  width: size,
  innerSize: z.int().min(1).max(65_536),
  heads: z.int().min(1),
  layers: z.int().min(1).max(256),
  epsilon: z.number().positive(),
  /** What cuts text into words before WordPiece: BERT's own rules, or MeCab's analysis with IPADIC. */
  words: z.enum(['basic', 'ipadic']),
  lowerCase: z.boolean(),
  stripAccents: z.boolean(),
  splitKanji: z.boolean(),
});
export type BertSettings = z.output<typeof bertSettings>;

const sizes = z.object({
  embeddingSize: size.default(64).describe("Width of the embeddings of a chunk's features"),
  hiddenSize: size.default(64).describe('Units in each direction of the GRU over the chunks'),
  layers: z.int().min(1).max(8).default(2).describe('GRU layers'),
  pairSize: size.default(48).describe('Width of the layer that scores an arc'),
  wordSize: size.default(48).describe('Width of the embeddings of head words'),
});

/** Stored in `model.json`. With `bert`, the first three sizes are not used. */
export const modelSettings = sizes.extend({ bert: bertSettings.optional() });
export type ModelSettings = z.output<typeof modelSettings>;

export function architectureOf({ bert }: ModelSettings): string {
  return bert ? ARCHITECTURES.bert : ARCHITECTURES.gru;
}

export function storedSettings(model: Model): ModelSettings {
  return readSettings(model, Object.values(ARCHITECTURES), modelSettings);
}

const confidence = z
  .number()
  .min(0)
  .max(1)
  .default(0.25)
  .describe('Least probability at which a head word is offered as a response');

export const loadOptions = z.object({ confidence, findEnds: findEndsOption });

export const evaluateOptions = z.object({
  responses: z.boolean().default(false).describe('The files hold prefix<TAB>response, not trees'),
  continuations: corpusOption(
    "Another system's continuations of those prefixes: a line for each, best first, between tabs",
  ),
  confidence,
});
export type EvaluateOptions = z.output<typeof evaluateOptions>;

/** The defaults that depend on the encoder. BERT's batch is about the paper's four sentences, each with a prefix. */
export const SCHEDULES = {
  gru: { epochs: 10, batchTokens: 448, learningRate: 0.01, weightDecay: 0.1, dropout: 0.15, lambda: 0.2 },
  bert: { epochs: 10, batchTokens: 48, learningRate: 5e-5, weightDecay: 0.01, dropout: 0.1, lambda: 0.6 },
};

function byEncoder(name: keyof typeof SCHEDULES.gru, schema: z.ZodNumber, description: string) {
  return schema.optional().describe(`${description} (default: ${SCHEDULES.gru[name]}; BERT ${SCHEDULES.bert[name]})`);
}

const { epochs, batchTokens, learningRate, weightDecay, decayFraction, patience } = trainingSettings.shape;

export const trainOptions = trainingSettings.extend({
  ...sizes.shape,
  epochs: byEncoder('epochs', epochs.unwrap(), 'Passes over the training data'),
  batchTokens: byEncoder('batchTokens', batchTokens.unwrap(), "Most chunks in a batch's whole sentences"),
  learningRate: byEncoder('learningRate', learningRate.unwrap(), 'Peak learning rate'),
  weightDecay: byEncoder('weightDecay', weightDecay.unwrap(), 'AdamW weight decay, for matrices only'),
  dropout: byEncoder('dropout', rate, 'Dropout round each layer'),
  lambda: byEncoder('lambda', z.number().min(0).max(1), 'Weight of the word loss; the arcs get the rest'),
  decayFraction: withDefault(decayFraction, 0.8),
  patience: withDefault(patience, 20),
  prefixes: z
    .number()
    .positive()
    .max(16)
    .default(0.7)
    .describe('Prefixes drawn from a sentence in each epoch, on average'),
  featureDropout: z
    .number()
    .min(0)
    .default(6)
    .describe('A feature seen n times is hidden with probability this / (this + n)'),
  features: z.int().min(1).default(8000).describe('Most features of chunks to embed'),
  headWords: z.int().min(2).default(2048).describe('Most head words for the network to tell apart'),
  associations: z
    .int()
    .min(0)
    .default(1_000_000)
    .describe('Most pairs of a dependent and a head word to keep for re-ranking'),
  raw: corpusOption('Raw text for the trained parser to label, for more such pairs'),
  keepNetwork: z.boolean().default(false).describe('With --init: only count such pairs, and tune the re-ranker again'),
  frozenLayers: z
    .int()
    .min(0)
    .default(0)
    .describe("BERT's lowest layers to leave as they are, whose outputs are then computed only once"),
  bertLayers: z.int().min(1).optional().describe("Keep only this many of BERT's layers, the lowest"),
});
export type TrainOptions = z.output<typeof trainOptions>;
