// What Transformers' Marian and M2M100 share: the fields of config.json, and the names of the tensors.

import { BART_MODULES } from '@foreword/core';
import { z } from 'zod';
import { ACTIVATIONS, type activationName, layerCount } from './common.ts';
import type { Naming } from './weights.ts';

/** The defaults are those that both configurations have. */
export const layersSchema = z
  .object({
    tie_word_embeddings: z.boolean().default(true),
    d_model: z.int().default(1024),
    encoder_layers: layerCount.default(12),
    decoder_layers: layerCount.default(12),
    encoder_attention_heads: z.int().default(16),
    decoder_attention_heads: z.int().default(16),
    encoder_ffn_dim: z.int().default(4096),
    decoder_ffn_dim: z.int().default(4096),
    max_position_embeddings: z.int().default(1024),
  })
  .refine(
    (c) => c.encoder_attention_heads === c.decoder_attention_heads && c.encoder_ffn_dim === c.decoder_ffn_dim,
    'The encoder and the decoder must have the same number of heads and the same feed-forward size',
  );

interface Config extends z.output<typeof layersSchema> {
  activation_function: z.output<typeof activationName>;
  scale_embedding: boolean;
  decoder_start_token_id: number;
  eos_token_id: number;
}

export function layerSettings(config: Config) {
  return {
    startId: config.decoder_start_token_id,
    endId: config.eos_token_id,
    maxPositions: config.max_position_embeddings,
    width: config.d_model,
    heads: config.encoder_attention_heads,
    headSize: config.d_model / config.encoder_attention_heads,
    feedForward: config.encoder_ffn_dim,
    encoderLayers: config.encoder_layers,
    decoderLayers: config.decoder_layers,
    activation: ACTIVATIONS[config.activation_function],
    scaleEmbeddings: config.scale_embedding,
  };
}

export function naming(ties: Naming['ties']): Naming {
  return {
    ties,
    tables: {
      shared: 'model.shared.weight',
      source: 'model.encoder.embed_tokens.weight',
      target: 'model.decoder.embed_tokens.weight',
      output: 'lm_head.weight',
    },
    sourcesOf(name) {
      if (name === 'output.bias') return ['final_logits_bias'];
      const [stack, layer, block, part] = name.split('.');
      const suffix = name.endsWith('.bias') ? 'bias' : 'weight';
      if (layer === 'norm') return [`model.${stack}.layer_norm.${suffix}`];
      return BART_MODULES[`${block}.${part}`]!.map((module) => `model.${stack}.layers.${layer}.${module}.${suffix}`);
    },
  };
}
