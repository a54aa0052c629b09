// Stores a Transformers BERT checkpoint as an encoder that `foreword train parser --init` can fine-tune.

import {
  checkModelData,
  type Importer,
  ModelError,
  type Pretrained,
  type PretrainedTensor,
  readPretrainedJson,
  readPretrainedWeights,
  stackTensors,
  type Weights,
} from '@foreword/core';
import { z } from 'zod';
import { ARCHITECTURES, type BertSettings, modelSettings } from '../settings.ts';
import { readWordPiece, VOCABULARY } from './tokens.ts';

const configSchema = z.object({
  vocab_size: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  max_position_embeddings: z.int().default(512),
  type_vocab_size: z.int().min(1).default(2),
  layer_norm_eps: z.number().default(1e-12),
  hidden_act: z.literal('gelu').optional(),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: z.literal(false).optional(),
  tokenizer_class: z.string().nullish(),
});

const tokeniserSchema = z.object({
  tokenizer_class: z.string().nullish(),
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().default(true),
  word_tokenizer_type: z.enum(['basic', 'mecab']).default('basic'),
  subword_tokenizer_type: z.literal('wordpiece').optional(),
  mecab_kwargs: z.object({ mecab_dic: z.string().nullish() }).nullish(),
});

async function readTokenising(pretrained: Pretrained, classInConfig: string | null | undefined) {
  const config = await readPretrainedJson(pretrained, 'tokenizer_config.json', tokeniserSchema, { optional: true });
  // Checkpoints that name no dictionary are from when IPADIC was the only one.
  const dictionary = config.mecab_kwargs?.mecab_dic ?? 'ipadic';
  const usesMecab = config.word_tokenizer_type === 'mecab';
  if (usesMecab && dictionary !== 'ipadic') {
    throw new ModelError(`its words are MeCab's with ${dictionary}, and Foreword has only IPADIC.`);
  }
  const isJapanese = usesMecab || (config.tokenizer_class ?? classInConfig) === 'BertJapaneseTokenizer';
  const lowerCase = config.do_lower_case ?? !isJapanese;
  return {
    words: usesMecab ? 'ipadic' : 'basic',
    lowerCase,
    stripAccents: config.strip_accents ?? lowerCase,
    splitKanji: config.tokenize_chinese_chars && !isJapanese,
  };
}

function convertWeights(stored: ReadonlyMap<string, PretrainedTensor>, settings: BertSettings, types: number): Weights {
  const { width, innerSize } = settings;
  // A checkpoint with a task's head has the prefix, and those converted from TensorFlow keep its names for norms.
  const plain = (name: string) =>
    name
      .replace(/^bert\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
  const tensors = new Map([...stored].map(([name, tensor]) => [plain(name), tensor]));
  const weights: Weights = new Map();
  /** Several sources are stacked by rows. */
  function copy(name: string, sources: string[], [rows = 0, ...rest]: number[]): void {
    const shape = [rows * sources.length, ...rest];
    weights.set(`bert.${name}`, { shape, data: stackTensors(tensors, sources, shape) });
  }
  function copyLinear(name: string, sources: string[], output: number, input: number): void {
    copy(
      `${name}.weight`,
      sources.map((source) => `${source}.weight`),
      [output, input],
    );
    copy(
      `${name}.bias`,
      sources.map((source) => `${source}.bias`),
      [output],
    );
  }
  function copyNorm(name: string, source: string): void {
    copy(`${name}.gain`, [`${source}.LayerNorm.weight`], [width]);
    copy(`${name}.bias`, [`${source}.LayerNorm.bias`], [width]);
  }

  copy('tokens.weight', ['embeddings.word_embeddings.weight'], [settings.vocabulary, width]);
  copy('positions.weight', ['embeddings.position_embeddings.weight'], [settings.positions, width]);
  // Every token is of the first type, so its embedding is added to the positions' once and for all.
  const firstType = stackTensors(tensors, ['embeddings.token_type_embeddings.weight'], [types, width]);
  const { data: positions } = weights.get('bert.positions.weight')!;
  for (let index = 0; index < positions.length; index++) positions[index]! += firstType[index % width]!;
  copyNorm('norm', 'embeddings');
  for (let layer = 0; layer < settings.layers; layer++) {
    const source = `encoder.layer.${layer}`;
    const parts = ['query', 'key', 'value'].map((part) => `${source}.attention.self.${part}`);
    copyLinear(`${layer}.joined`, parts, width, width);
    copyLinear(`${layer}.attended`, [`${source}.attention.output.dense`], width, width);
    copyNorm(`${layer}.attentionNorm`, `${source}.attention.output`);
    copyLinear(`${layer}.inner`, [`${source}.intermediate.dense`], innerSize, width);
    copyLinear(`${layer}.outer`, [`${source}.output.dense`], width, innerSize);
    copyNorm(`${layer}.outerNorm`, `${source}.output`);
  }
  return weights;
}

export const importBert: Importer = {
  async run({ pretrained }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const described = {
      vocabulary: config.vocab_size,
      positions: config.max_position_embeddings,
      width: config.hidden_size,
      innerSize: config.intermediate_size,
      heads: config.num_attention_heads,
      layers: config.num_hidden_layers,
      epsilon: config.layer_norm_eps,
      ...(await readTokenising(pretrained, config.tokenizer_class)),
    };
    const settings = checkModelData(modelSettings, { bert: described, pairSize: 256, wordSize: 256 }, 'config.json');
    const bert = settings.bert!;
    if ((bert.width / bert.heads) % 4 !== 0) throw new ModelError('the size of its heads is not a multiple of 4.');
    const vocabulary = await pretrained.read(VOCABULARY);
    readWordPiece(vocabulary, bert);
    return {
      info: {
        plugin: 'parser',
        architecture: ARCHITECTURES.bert,
        description: `Imported from ${pretrained.name}, to be fine-tuned as a parser`,
        languages: ['ja'],
        settings,
        storage: 'f32',
      },
      weights: convertWeights(await readPretrainedWeights(pretrained), bert, config.type_vocab_size),
      files: new Map([[VOCABULARY, vocabulary]]),
    };
  },
};
