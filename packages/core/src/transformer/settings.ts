// What decides a Transformer's structure, and the names and shapes of its weights.

import { ACTIVATIONS } from '@foreword/kernels';
import { z } from 'zod';

const positive = z.int().min(1);
/** Packed weights are read sixteen at a time. */
const featureCount = positive.multipleOf(16).max(2 ** 17);
/** The limits keep damaged settings from exhausting memory before the weights contradict them. */
const vocabularySize = positive.max(2_000_000);
const layerCount = positive.max(256);

export const transformerSettings = z
  .strictObject({
    sourceVocabulary: vocabularySize,
    targetVocabulary: vocabularySize,
    /** The decoder's first input, and the token that ends its output. */
    startId: z.int().min(0),
    endId: z.int().min(0),
    /** The most tokens in a source, and in a target with its end. */
    maxPositions: positive.max(8192).default(512),
    width: featureCount,
    heads: positive,
    /** Usually `width / heads`. */
    headSize: positive.multipleOf(4).max(256),
    feedForward: featureCount,
    encoderLayers: layerCount,
    decoderLayers: layerCount,
    activation: z.enum(ACTIVATIONS).default('relu'),
    /** The feed-forward layer is `output(activation(gate(x)) * input(x))`. */
    gated: z.boolean().default(false),
    /** With `pre`, each stack also ends in a norm. */
    normPlacement: z.enum(['pre', 'post']).default('pre'),
    /** `rms` subtracts no mean and has no bias. */
    norm: z.enum(['layer', 'rms']).default('layer'),
    epsilon: z.number().positive().default(1e-5),
    /** Whether the projections inside the layers have biases. */
    bias: z.boolean().default(true),
    /** Marian's waves (all sines, then all cosines), or T5's bias by bucketed distance. */
    positions: z.enum(['sinusoidal', 'relative']).default('sinusoidal'),
    relativeBuckets: z.int().min(4).default(32),
    relativeDistance: positive.default(128),
    /** Multiply embeddings by √width, attention scores by 1/√headSize, and the decoder's last states by 1/√width. */
    scaleEmbeddings: z.boolean().default(true),
    scaleAttention: z.boolean().default(true),
    scaleOutput: z.boolean().default(false),
    /** The source is embedded by the target's table. */
    sharedEmbeddings: z.boolean().default(true),
    /** The output projection is the target's table. */
    tiedOutput: z.boolean().default(true),
    outputBias: z.boolean().default(true),
  })
  .refine((s) => (s.heads * s.headSize) % 16 === 0, 'heads times headSize must be a multiple of 16')
  .refine((s) => Math.max(s.startId, s.endId) < s.targetVocabulary, 'startId and endId must be target tokens')
  .refine((s) => s.relativeDistance > s.relativeBuckets / 2, 'relativeDistance must exceed half of relativeBuckets')
  .refine(
    (s) => !s.sharedEmbeddings || s.sourceVocabulary === s.targetVocabulary,
    'Shared embeddings need vocabularies of one size',
  );

export type TransformerSettings = z.output<typeof transformerSettings>;
export type Stack = 'encoder' | 'decoder';

export function embeddingName(settings: TransformerSettings, stack: Stack): string {
  return stack === 'encoder' && !settings.sharedEmbeddings ? 'sourceEmbedding.weight' : 'embedding.weight';
}

export function outputName(settings: TransformerSettings): string {
  return settings.tiedOutput ? 'embedding.weight' : 'output.weight';
}

/** Every weight's shape, by name. Projections are [out, in], as in PyTorch. */
export function transformerShapes(settings: TransformerSettings): Map<string, number[]> {
  const { width, feedForward, heads, targetVocabulary } = settings;
  const inner = heads * settings.headSize;
  const shapes = new Map<string, number[]>();
  const projection = (name: string, output: number, input: number) => {
    shapes.set(`${name}.weight`, [output, input]);
    if (settings.bias) shapes.set(`${name}.bias`, [output]);
  };
  const norm = (name: string) => {
    shapes.set(`${name}.gain`, [width]);
    if (settings.norm === 'layer') shapes.set(`${name}.bias`, [width]);
  };

  shapes.set(embeddingName(settings, 'encoder'), [settings.sourceVocabulary, width]);
  shapes.set(embeddingName(settings, 'decoder'), [targetVocabulary, width]);
  shapes.set(outputName(settings), [targetVocabulary, width]);
  if (settings.outputBias) shapes.set('output.bias', [targetVocabulary]);
  for (const stack of ['encoder', 'decoder'] as const) {
    // [buckets, heads], flat so that it is never quantised.
    if (settings.positions === 'relative') shapes.set(`${stack}.positionBias`, [settings.relativeBuckets * heads]);
    for (let index = 0; index < settings[`${stack}Layers`]; index++) {
      const layer = `${stack}.${index}`;
      // Queries, keys and values, stacked in that order.
      projection(`${layer}.self.input`, 3 * inner, width);
      projection(`${layer}.self.output`, width, inner);
      norm(`${layer}.self.norm`);
      if (stack === 'decoder') {
        projection(`${layer}.cross.query`, inner, width);
        // Keys, then values.
        projection(`${layer}.cross.memory`, 2 * inner, width);
        projection(`${layer}.cross.output`, width, inner);
        norm(`${layer}.cross.norm`);
      }
      if (settings.gated) projection(`${layer}.feedForward.gate`, feedForward, width);
      projection(`${layer}.feedForward.input`, feedForward, width);
      projection(`${layer}.feedForward.output`, width, feedForward);
      norm(`${layer}.feedForward.norm`);
    }
    if (settings.normPlacement === 'pre') norm(`${stack}.norm`);
  }
  return shapes;
}
