// An encoder-decoder: two stacks, the tables of its tokens, and the names and shapes of its weights.

import { z } from 'zod';
import { type StackSettings, stackSettings, stackShapes } from './stack.ts';

const ofStack = stackSettings.shape;
/** Packed weights are read sixteen at a time. */
const featureCount = ofStack.width.multipleOf(16);
const vocabularySize = z.int().min(1).max(2_000_000);
const positionCount = z.int().min(1).max(8192);
const tokenId = z.int().min(0);

/** Checkpoints hold a fingerprint of these, so keep their order, and give a new one no default. */
export const transformerSettings = z
  .strictObject({
    sourceVocabulary: vocabularySize,
    targetVocabulary: vocabularySize,
    /** The decoder's first input, and the token that ends its output. */
    startId: tokenId,
    endId: tokenId,
    /** The most tokens in a source, and in a target with its end. */
    maxPositions: positionCount.default(512),
    width: featureCount,
    heads: ofStack.heads,
    headSize: ofStack.headSize,
    feedForward: featureCount,
    encoderLayers: ofStack.layers,
    decoderLayers: ofStack.layers,
    activation: ofStack.activation,
    gated: ofStack.gated,
    normPlacement: ofStack.normPlacement,
    norm: ofStack.norm,
    epsilon: ofStack.epsilon,
    bias: ofStack.bias,
    positions: ofStack.positions.unwrap().exclude(['none']).default('sinusoidal'),
    relativeBuckets: ofStack.relativeBuckets,
    relativeDistance: ofStack.relativeDistance,
    /** Both stacks' `scaleInput` and `scaleAttention`, and the decoder's `scaleOutput`. */
    scaleEmbeddings: z.boolean().default(true),
    scaleAttention: ofStack.scaleAttention,
    scaleOutput: ofStack.scaleOutput,
    /** The source is embedded by the target's table. */
    sharedEmbeddings: z.boolean().default(true),
    /** The output projection is the target's table. */
    tiedOutput: z.boolean().default(true),
    outputBias: z.boolean().default(true),
    /** In place of `maxPositions` for the encoder: a recording has more frames than its text has tokens. */
    sourcePositions: positionCount.optional(),
    /** Given to the decoder after its start token, such as the target's language. Targets do not include it. */
    targetPrefix: z.array(tokenId).max(16).optional(),
  })
  .refine((s) => (s.heads * s.headSize) % 16 === 0, 'heads times headSize must be a multiple of 16')
  .refine(
    (s) => Math.max(s.startId, s.endId, ...(s.targetPrefix ?? [])) < s.targetVocabulary,
    'startId, endId and targetPrefix must be target tokens',
  )
  .refine((s) => s.relativeDistance > s.relativeBuckets / 2, 'relativeDistance must exceed half of relativeBuckets')
  .refine(
    (s) => !s.sharedEmbeddings || s.sourceVocabulary === s.targetVocabulary,
    'Shared embeddings need vocabularies of one size',
  );

export type TransformerSettings = z.output<typeof transformerSettings>;
export type Side = 'encoder' | 'decoder';

export function stackOf(settings: TransformerSettings, side: Side): StackSettings {
  const isDecoder = side === 'decoder';
  const { width, heads, headSize, feedForward, activation, gated, bias, scaleAttention } = settings;
  const { positions, relativeBuckets, relativeDistance, normPlacement, norm, epsilon } = settings;
  return {
    ...{ width, heads, headSize, feedForward, activation, gated, bias, scaleAttention },
    ...{ positions, relativeBuckets, relativeDistance, normPlacement, norm, epsilon },
    name: side,
    layers: settings[`${side}Layers`],
    maxPositions: mostPositions(settings, side),
    inputNorm: false,
    scaleInput: settings.scaleEmbeddings,
    scaleOutput: isDecoder && settings.scaleOutput,
    causal: isDecoder,
    crossAttention: isDecoder,
  };
}

export function mostPositions({ maxPositions, sourcePositions = maxPositions }: TransformerSettings, side: Side) {
  return side === 'encoder' ? sourcePositions : maxPositions;
}

/** The decoder's inputs before the first token of a target. */
export function startTokens({ startId, targetPrefix = [] }: TransformerSettings): number[] {
  return [startId, ...targetPrefix];
}

export function embeddingName(settings: TransformerSettings, side: Side): string {
  return side === 'encoder' && !settings.sharedEmbeddings ? 'sourceEmbedding.weight' : 'embedding.weight';
}

export function outputName(settings: TransformerSettings): string {
  return settings.tiedOutput ? 'embedding.weight' : 'output.weight';
}

/** The shapes of the weights outside the stacks, by name. */
export function tableShapes(settings: TransformerSettings): Map<string, number[]> {
  const { width, targetVocabulary } = settings;
  const shapes = new Map([
    [embeddingName(settings, 'encoder'), [settings.sourceVocabulary, width]],
    [embeddingName(settings, 'decoder'), [targetVocabulary, width]],
    [outputName(settings), [targetVocabulary, width]],
  ]);
  return settings.outputBias ? shapes.set('output.bias', [targetVocabulary]) : shapes;
}

/** Every weight's shape, by name. */
export function transformerShapes(settings: TransformerSettings): Map<string, number[]> {
  const [encoder, decoder] = [stackOf(settings, 'encoder'), stackOf(settings, 'decoder')];
  return new Map([...tableShapes(settings), ...stackShapes(encoder), ...stackShapes(decoder)]);
}
