// Imports T5 and FLAN-T5 checkpoints as translators.

import { type Importer, readPretrainedJson, UnnamedLanguagesError } from '@foreword/core';
import { type Subwords, servingPair } from '@foreword/text';
import { z } from 'zod';
import {
  ACTIVATIONS,
  activationName,
  askedPair,
  assembleModel,
  type ImportOptions,
  importOptions,
  layerCount,
  readSubwords,
  type Served,
  vocabularySize,
} from './common.ts';
import { convertWeights, type Naming } from './weights.ts';

/** T5's `gated-gelu` means the tanh form. */
const feedForwardSchema = z
  .string()
  .transform((name) => ({
    gated: name.startsWith('gated-'),
    activation: name === 'gated-gelu' ? 'gelu_new' : name.replace(/^gated-/, ''),
  }))
  .pipe(z.object({ gated: z.boolean(), activation: activationName }));

/** The defaults are T5Config's. */
const configSchema = z.object({
  vocab_size: vocabularySize.default(32128),
  d_model: z.int().default(512),
  d_kv: z.int().default(64),
  d_ff: z.int().default(2048),
  num_heads: z.int().default(8),
  num_layers: layerCount.default(6),
  num_decoder_layers: layerCount.nullish(),
  n_positions: z.int().default(512),
  relative_attention_num_buckets: z.int().default(32),
  relative_attention_max_distance: z.int().default(128),
  layer_norm_epsilon: z.number().default(1e-6),
  feed_forward_proj: feedForwardSchema.prefault('relu'),
  tie_word_embeddings: z.boolean().default(true),
  scale_decoder_outputs: z.boolean().optional(),
  decoder_start_token_id: z.int().default(0),
  eos_token_id: z.int().default(1),
  task_specific_params: z.record(z.string(), z.object({ prefix: z.string().optional() })).nullish(),
});
type Config = z.output<typeof configSchema>;

const PARTS: Record<string, string[]> = {
  'self.input': ['SelfAttention.q', 'SelfAttention.k', 'SelfAttention.v'],
  'self.output': ['SelfAttention.o'],
  'cross.query': ['EncDecAttention.q'],
  'cross.memory': ['EncDecAttention.k', 'EncDecAttention.v'],
  'cross.output': ['EncDecAttention.o'],
  'feedForward.gate': ['DenseReluDense.wi_0'],
  'feedForward.output': ['DenseReluDense.wo'],
};

function naming(gated: boolean, tiedOutput: boolean): Naming {
  const parts: typeof PARTS = { ...PARTS, 'feedForward.input': [gated ? 'DenseReluDense.wi_1' : 'DenseReluDense.wi'] };
  return {
    tables: {
      shared: 'shared.weight',
      source: 'encoder.embed_tokens.weight',
      target: 'decoder.embed_tokens.weight',
      output: 'lm_head.weight',
    },
    ties: { source: true, output: tiedOutput },
    sourcesOf(name) {
      const [stack, layer, block = '', part] = name.split('.');
      if (layer === 'norm') return [`${stack}.final_layer_norm.weight`];
      if (layer === 'positionBias') return [`${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`];
      const place = (stack === 'encoder' ? ['self', 'feedForward'] : ['self', 'cross', 'feedForward']).indexOf(block);
      const modules = part === 'norm' ? ['layer_norm'] : parts[`${block}.${part}`]!;
      return modules.map((module) => `${stack}.block.${layer}.layer.${place}.${module}.weight`);
    },
  };
}

export const t5Importer: Importer<typeof importOptions> = {
  options: importOptions,
  async run({ pretrained, options }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const source = await readSubwords(pretrained, 'spiece.model', { size: config.vocab_size });
    const served = servedPairs(config, source, options);
    const { gated, activation } = config.feed_forward_proj;
    // Transformers 5 calls every T5 tied, and marks those that are not by this flag alone.
    const scaleOutput = config.scale_decoder_outputs ?? config.tie_word_embeddings;
    const { network, weightStream } = await convertWeights(
      pretrained,
      {
        sourceVocabulary: config.vocab_size,
        targetVocabulary: config.vocab_size,
        startId: config.decoder_start_token_id,
        endId: config.eos_token_id,
        maxPositions: config.n_positions,
        width: config.d_model,
        heads: config.num_heads,
        headSize: config.d_kv,
        feedForward: config.d_ff,
        encoderLayers: config.num_layers,
        decoderLayers: config.num_decoder_layers ?? config.num_layers,
        activation: ACTIVATIONS[activation],
        gated,
        norm: 'rms',
        epsilon: config.layer_norm_epsilon,
        bias: false,
        outputBias: false,
        positions: 'relative',
        relativeBuckets: config.relative_attention_num_buckets,
        relativeDistance: config.relative_attention_max_distance,
        scaleEmbeddings: false,
        scaleAttention: false,
        scaleOutput,
      },
      naming(gated, scaleOutput && config.tie_word_embeddings),
    );
    return assembleModel({ name: pretrained.name, ...served, network, weightStream, source, target: source });
  },
};

/** T5 is told what to do by words before the source, which config.json lists for each task. */
function servedPairs({ task_specific_params }: Config, subwords: Subwords, options: ImportOptions): Served {
  const tasks = Object.entries(task_specific_params ?? {}).flatMap(([task, { prefix = '' }]) => {
    const pair = /^translation_(\w+)_to_(\w+)$/.exec(task);
    return pair ? { languages: [pair[1]!, pair[2]!] as const, ids: subwords.encode(prefix) } : [];
  });
  const languages = askedPair(options) ?? (tasks.length === 1 ? tasks[0]!.languages : undefined);
  const { sourcePrefix } = options;
  if (languages && sourcePrefix !== undefined) return { languages, sourcePrefixIds: subwords.encode(sourcePrefix) };

  const chosen = languages && servingPair(tasks, languages)[0];
  const source = (languages ? chosen : tasks[0])?.languages[0];
  const served = tasks.filter((task) => task.languages[0] === source);
  if (source === undefined || sourcePrefix !== undefined || (!languages && served.length < tasks.length)) {
    const listed = tasks.map((task) => task.languages.join('-')).join(', ') || 'no pair';
    throw new UnnamedLanguagesError(
      `it lists ${listed}. Choose with --language, and add --source-prefix for any other pair.`,
    );
  }
  if (served.length === 1) return { languages, sourcePrefixIds: served[0]!.ids };
  const task = Object.fromEntries(served.map(({ languages: [, target], ids }) => [target, ids]));
  return {
    languages: chosen?.languages,
    pairs: { sources: [source], targets: Object.keys(task) },
    languageIds: { task },
  };
}
