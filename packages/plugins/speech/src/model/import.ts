// Maps a Whisper checkpoint of Transformers onto core's Transformer.

import {
  BART_MODULES,
  type CheckpointTensor,
  checkModelData,
  type Importer,
  ModelError,
  openPretrainedWeights,
  type Pretrained,
  readPretrainedJson,
  streamTensors,
  transformerSettings,
  transformerShapes,
} from '@foreword/core';
import { z } from 'zod';
import { ARCHITECTURE, convolutionShapes, FRAME, HOP, modelSettings, RATE, VOCABULARY } from './settings.ts';

const layerCount = transformerSettings.shape.encoderLayers;
const ids = z.array(z.int()).nullish();

const configSchema = z
  .object({
    vocab_size: z.int(),
    num_mel_bins: z.int().default(80),
    d_model: z.int(),
    encoder_layers: layerCount,
    decoder_layers: layerCount,
    encoder_attention_heads: z.int(),
    decoder_attention_heads: z.int().min(1).max(256),
    encoder_ffn_dim: z.int(),
    decoder_ffn_dim: z.int(),
    max_source_positions: z.int().default(1500),
    max_target_positions: z.int().default(448),
    activation_function: z.literal('gelu').optional(),
    scale_embedding: z.literal(false).optional(),
    tie_word_embeddings: z.literal(true).optional(),
    suppress_tokens: ids,
    begin_suppress_tokens: ids,
  })
  .refine(
    (c) => c.encoder_attention_heads === c.decoder_attention_heads && c.encoder_ffn_dim === c.decoder_ffn_dim,
    'The encoder and the decoder must have the same number of heads and the same feed-forward size',
  );

const generationSchema = z.object({
  suppress_tokens: ids,
  begin_suppress_tokens: ids,
  is_multilingual: z.boolean().optional(),
  alignment_heads: z.array(z.tuple([z.int(), z.int()])).nullish(),
});

const featuresSchema = z.object({
  sampling_rate: z.literal(RATE).optional(),
  n_fft: z.literal(FRAME).optional(),
  hop_length: z.literal(HOP).optional(),
});

const idsByToken = z.record(z.string(), z.int().min(0).max(transformerSettings.shape.targetVocabulary.maxValue!));
const tokenizerSchema = z.object({
  model: z.object({ vocab: idsByToken }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
});

/** The models for English alone have a smaller vocabulary. Old checkpoints say so in no other way. */
const MULTILINGUAL_TOKENS = 51_865;

/** A fine-tuned checkpoint often has only the files of the slow tokeniser. */
async function readTokens(pretrained: Pretrained): Promise<Map<string, number>> {
  if (pretrained.files.includes('tokenizer.json')) {
    const { model, added_tokens } = await readPretrainedJson(pretrained, 'tokenizer.json', tokenizerSchema);
    return new Map([...Object.entries(model.vocab), ...added_tokens.map(({ content, id }) => [content, id] as const)]);
  }
  const read = async (file: string) => Object.entries(await readPretrainedJson(pretrained, file, idsByToken));
  return new Map([...(await read('vocab.json')), ...(await read('added_tokens.json'))]);
}

function sourcesOf(name: string): string[] {
  if (name === 'embedding.weight') return ['model.decoder.embed_tokens.weight'];
  const [stack, layer, block, part] = name.split('.');
  const suffix = name.endsWith('.bias') ? 'bias' : 'weight';
  if (stack === 'convolution') return [`model.encoder.conv${Number(layer) + 1}.${suffix}`];
  if (layer === 'positions') return [`model.${stack}.embed_positions.weight`];
  if (layer === 'norm') return [`model.${stack}.layer_norm.${suffix}`];
  return BART_MODULES[`${block}.${part}`]!.map((module) => `model.${stack}.layers.${layer}.${module}.${suffix}`);
}

/** Gives the keys the bias of zeros that they lack, and makes each convolution a matrix. */
function asTransformers(tensors: ReadonlyMap<string, CheckpointTensor>): Map<string, CheckpointTensor> {
  const flat = ([rows = 0, inputs = 0, frames = 0]: readonly number[]) => [rows, inputs * frames];
  const all = new Map(tensors);
  for (const [name, { shape, read }] of tensors) {
    if (name.endsWith('.k_proj.weight')) {
      const zeros = { shape: shape.slice(0, 1), values: () => new Float32Array(shape[0]!) };
      all.set(name.replace(/weight$/, 'bias'), { shape: zeros.shape, read: async () => zeros });
    } else if (shape.length === 3) {
      const readFlat: typeof read = (rows) => read(rows).then((part) => ({ ...part, shape: flat(part.shape) }));
      all.set(name, { shape: flat(shape), read: readFlat });
    }
  }
  return all;
}

export const whisperImporter: Importer = {
  async run({ pretrained }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const optional = { optional: true };
    const generation = await readPretrainedJson(pretrained, 'generation_config.json', generationSchema, optional);
    await readPretrainedJson(pretrained, 'preprocessor_config.json', featuresSchema, optional);
    const tokens = await readTokens(pretrained);
    const idOf = (...names: string[]) => {
      const id = names.map((name) => tokens.get(`<|${name}|>`)).find((own) => own !== undefined);
      if (id === undefined) throw new ModelError(`its tokeniser has no <|${names[0]}|>.`);
      return id;
    };
    const endId = idOf('endoftext');
    const spellings = new Array<string>(Math.min(endId, tokens.size)).fill('');
    for (const [token, id] of tokens) if (id < spellings.length) spellings[id] = token;

    const multilingual = generation.is_multilingual ?? config.vocab_size >= MULTILINGUAL_TOKENS;
    const named = [...tokens].flatMap(([token, id]) =>
      /^<\|[a-z]{2,3}\|>$/.test(token) ? [[token.slice(2, -2), id]] : [],
    );
    const [layers, heads] = [config.decoder_layers, config.decoder_attention_heads];
    // Where the checkpoint names no heads, OpenAI's code takes all those of the later half of the layers.
    const allHeads = Array.from({ length: layers * heads }, (_, at) => [Math.floor(at / heads), at % heads]);
    const settings = checkModelData(
      modelSettings,
      {
        network: {
          ...{ sourceVocabulary: config.vocab_size, targetVocabulary: config.vocab_size },
          ...{ startId: idOf('startoftranscript'), endId },
          ...{ sourcePositions: config.max_source_positions, maxPositions: config.max_target_positions },
          ...{ width: config.d_model, heads, headSize: config.d_model / heads, feedForward: config.encoder_ffn_dim },
          ...{ encoderLayers: config.encoder_layers, decoderLayers: layers },
          ...{ activation: 'gelu', positions: 'learned', scaleEmbeddings: false, outputBias: false },
        },
        melBins: config.num_mel_bins,
        languageIds: multilingual ? Object.fromEntries(named) : {},
        ...(multilingual && { taskIds: { transcribe: idOf('transcribe'), translate: idOf('translate') } }),
        noSpeechId: idOf('nospeech', 'nocaptions'),
        noTimestampsId: idOf('notimestamps'),
        suppressed: (generation.suppress_tokens ?? config.suppress_tokens ?? []).filter((id) => id < endId),
        suppressedFirst: generation.begin_suppress_tokens ?? config.begin_suppress_tokens ?? [],
        // A distilled model may keep its teacher's list.
        alignmentHeads: generation.alignment_heads?.every(([layer]) => layer < layers)
          ? generation.alignment_heads
          : allHeads.slice(Math.floor(layers / 2) * heads),
      },
      'config.json',
    );

    const shapes = [...convolutionShapes(settings), ...transformerShapes(settings.network)];
    const stackings = new Map(shapes.map(([name, shape]) => [name, { shape, sources: sourcesOf(name) }]));
    return {
      info: {
        plugin: 'speech',
        architecture: ARCHITECTURE,
        description: `Imported from ${pretrained.name}`,
        input: 'audio',
        languages: multilingual ? Object.keys(settings.languageIds) : ['en'],
        settings,
        storage: 'f32',
      },
      weights: new Map(),
      weightStream: streamTensors(asTransformers(await openPretrainedWeights(pretrained)), stackings),
      files: new Map([[VOCABULARY, new TextEncoder().encode(spellings.join('\n'))]]),
    };
  },
};
