// Imports Marian checkpoints, such as OPUS-MT's, in the form that Transformers gives them.

import {
  type CheckpointTensor,
  type Importer,
  ModelError,
  type Pretrained,
  readPretrainedJson,
  sinusoids,
  type TransformerSettings,
} from '@foreword/core';
import { closestLanguage, languageTag, type Subwords } from '@foreword/text';
import { z } from 'zod';
import type { LanguagePair } from '../settings.ts';
import {
  ACTIVATIONS,
  activationName,
  askedPair,
  assembleModel,
  type ImportOptions,
  importOptions,
  layerCount,
  readSubwords,
  requireCoverage,
  vocabularySize,
} from './common.ts';
import { convertWeights, type Naming } from './weights.ts';

/** The defaults are MarianConfig's. */
const configSchema = z
  .object({
    vocab_size: vocabularySize,
    decoder_vocab_size: vocabularySize.nullish(),
    share_encoder_decoder_embeddings: z.boolean().default(true),
    tie_word_embeddings: z.boolean().default(true),
    d_model: z.int().default(1024),
    encoder_layers: layerCount.default(12),
    decoder_layers: layerCount.default(12),
    encoder_attention_heads: z.int().default(16),
    decoder_attention_heads: z.int().default(16),
    encoder_ffn_dim: z.int().default(4096),
    decoder_ffn_dim: z.int().default(4096),
    max_position_embeddings: z.int().default(1024),
    activation_function: activationName.default('gelu'),
    scale_embedding: z.boolean().default(false),
    decoder_start_token_id: z.int().default(58100),
    eos_token_id: z.int().default(0),
  })
  .refine(
    (c) => c.encoder_attention_heads === c.decoder_attention_heads && c.encoder_ffn_dim === c.decoder_ffn_dim,
    'The encoder and the decoder must have the same number of heads and the same feed-forward size',
  );

const tokenizerSchema = z.object({
  source_lang: z.string().nullish(),
  target_lang: z.string().nullish(),
  separate_vocabs: z.boolean().default(false),
});

const PARTS: Record<string, string[]> = {
  'self.input': ['self_attn.q_proj', 'self_attn.k_proj', 'self_attn.v_proj'],
  'self.output': ['self_attn.out_proj'],
  'self.norm': ['self_attn_layer_norm'],
  'cross.query': ['encoder_attn.q_proj'],
  'cross.memory': ['encoder_attn.k_proj', 'encoder_attn.v_proj'],
  'cross.output': ['encoder_attn.out_proj'],
  'cross.norm': ['encoder_attn_layer_norm'],
  'feedForward.input': ['fc1'],
  'feedForward.output': ['fc2'],
  'feedForward.norm': ['final_layer_norm'],
};

const NAMING: Omit<Naming, 'ties'> = {
  tables: {
    shared: 'model.shared.weight',
    source: 'model.encoder.embed_tokens.weight',
    target: 'model.decoder.embed_tokens.weight',
    output: 'lm_head.weight',
  },
  sourcesOf(name) {
    if (name === 'output.bias') return ['final_logits_bias'];
    const [stack, layer, block, part, kind] = name.split('.');
    const suffix = kind === 'bias' ? 'bias' : 'weight';
    return PARTS[`${block}.${part}`]!.map((module) => `model.${stack}.layers.${layer}.${module}.${suffix}`);
  },
};

export const marianImporter: Importer<typeof importOptions> = {
  options: importOptions,
  async run({ pretrained, options }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const tokenizer = await readPretrainedJson(pretrained, 'tokenizer_config.json', tokenizerSchema, {
      optional: true,
    });
    const sourceVocabulary = config.vocab_size;
    const targetVocabulary =
      (!config.share_encoder_decoder_embeddings && config.decoder_vocab_size) || sourceVocabulary;
    const targetIds = tokenizer.separate_vocabs ? 'target_vocab.json' : 'vocab.json';
    const source = await readSide(pretrained, 'source.spm', 'vocab.json', sourceVocabulary);
    const target = await readSide(pretrained, 'target.spm', targetIds, targetVocabulary);
    const pair = askedPair(options) ?? statedPair(pretrained.name, tokenizer);
    const { languages, sourcePrefixIds } = chooseTarget(source, pair, options);

    const { network, weightStream, tensors } = await convertWeights(
      pretrained,
      {
        sourceVocabulary,
        targetVocabulary,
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
        normPlacement: 'post',
        scaleEmbeddings: config.scale_embedding,
      },
      { ...NAMING, ties: { source: config.share_encoder_decoder_embeddings, output: config.tie_word_embeddings } },
    );
    for (const stack of ['encoder', 'decoder'])
      await checkPositions(network, tensors.get(`model.${stack}.embed_positions.weight`));
    return assembleModel({ name: pretrained.name, languages, network, weightStream, source, target, sourcePrefixIds });
  },
};

async function readSide(pretrained: Pretrained, piecesFile: string, idsFile: string, size: number): Promise<Subwords> {
  const id = z.int().min(0);
  const schema = z
    .record(z.string(), id)
    .refine((ids) => Object.values(ids).every((own) => own < size), `config.json allows only ${size} ids`);
  const subwords = await readSubwords(pretrained, piecesFile, {
    ids: await readPretrainedJson(pretrained, idsFile, schema),
    size,
  });
  requireCoverage(subwords, piecesFile, idsFile);
  return subwords;
}

function statedPair(name: string, { source_lang, target_lang }: z.output<typeof tokenizerSchema>): LanguagePair {
  const named = /opus-(?:mt|tatoeba)-(?:\w+-)*(\w+)-(\w+)$/.exec(name);
  const [source, target] = [source_lang || named?.[1], target_lang || named?.[2]];
  if (!source || !target) throw new ModelError('it does not name its languages. Give them, as in --language fr-en.');
  return [languageTag(source), languageTag(target)];
}

/** A model with several target languages is told which one by a first token, such as `>>fra<<`. */
function chooseTarget(source: Subwords, pair: LanguagePair, { sourcePrefix }: ImportOptions) {
  const codes = source.model.vocabulary!.filter((spelling) => /^>>\S+<<$/.test(spelling));
  const tags = codes.map((code) => languageTag(code.slice(2, -2)));
  if (sourcePrefix !== undefined) {
    const words = sourcePrefix.split(' ');
    const sourcePrefixIds = words.flatMap((word) => {
      if (codes.includes(word)) return source.idOf(word)!;
      if (word.startsWith('>>'))
        throw new ModelError(`it has no code ${word}. Its codes: ${codes.join(' ') || 'none'}`);
      return source.encode(word);
    });
    const named = tags[codes.findIndex((code) => words.includes(code))];
    const target = named === undefined || closestLanguage(pair[1], [named]) ? pair[1] : named;
    return { languages: [pair[0], target] as const, sourcePrefixIds };
  }
  if (codes.length < 2) return { languages: pair, sourcePrefixIds: codes.map((code) => source.idOf(code)!) };
  const target = closestLanguage(pair[1], tags);
  if (target === undefined) {
    throw new ModelError(
      `it translates into several languages. Name a pair with --language; the targets are ${tags.join(', ')}.`,
    );
  }
  return { languages: [pair[0], target] as const, sourcePrefixIds: [source.idOf(codes[tags.indexOf(target)]!)!] };
}

/** Older checkpoints store the waves, which Foreword computes. The tolerance allows for 16-bit copies. */
async function checkPositions(network: TransformerSettings, stored: CheckpointTensor | undefined): Promise<void> {
  if (!stored) return;
  const waves = sinusoids(network);
  if ((await stored.read()).values().some((value, i) => Math.abs(value - waves[i]!) > 0.01)) {
    throw new ModelError("its position embeddings are not Marian's fixed waves.");
  }
}
