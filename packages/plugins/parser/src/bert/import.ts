// Stores a Transformers BERT checkpoint as an encoder that `foreword train parser --init` can fine-tune.

import {
  checkModelData,
  type Importer,
  ModelError,
  openPretrainedWeights,
  type Pretrained,
  readPretrainedJson,
  type Stacking,
  stackShapes,
  stackTensors,
  streamTensors,
} from '@foreword/core';
import { z } from 'zod';
import { ARCHITECTURES, type BertSettings, modelSettings } from '../settings.ts';
import { MARKERS } from './encoder.ts';
import { stackOf, storedName, TOKEN_TABLE } from './stack.ts';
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

/** Transformers' modules for the parts of the stack. */
const MODULES: Record<string, string[]> = {
  'self.input': ['attention.self.query', 'attention.self.key', 'attention.self.value'],
  'self.output': ['attention.output.dense'],
  'self.norm': ['attention.output.LayerNorm'],
  'feedForward.input': ['intermediate.dense'],
  'feedForward.output': ['output.dense'],
  'feedForward.norm': ['output.LayerNorm'],
};
const POSITION_TABLE = 'bert.positions.weight';

function sourcesOf(name: string): string[] {
  const [, layer, block, part] = name.split('.');
  const suffix = name.endsWith('.bias') ? 'bias' : 'weight';
  if (layer === 'input') return [`embeddings.LayerNorm.${suffix}`];
  return MODULES[`${block}.${part}`]!.map((module) => `encoder.layer.${layer}.${module}.${suffix}`);
}

async function convertWeights(pretrained: Pretrained, settings: BertSettings, types: number, markers: number[]) {
  const { width } = settings;
  // A checkpoint with a task's head has the prefix, and those converted from TensorFlow keep its names for norms.
  const plain = (name: string) =>
    name
      .replace(/^bert\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
  const tensors = new Map(Array.from(await openPretrainedWeights(pretrained), ([name, own]) => [plain(name), own]));
  const stackings = new Map<string, Stacking>([
    [TOKEN_TABLE, { shape: [settings.vocabulary, width], sources: ['embeddings.word_embeddings.weight'] }],
  ]);
  for (const [name, shape] of stackShapes(stackOf(settings))) {
    if (name !== POSITION_TABLE) stackings.set(storedName(name), { shape, sources: sourcesOf(name) });
  }
  const weightStream = streamTensors(tensors, stackings);

  async function readTable(kind: string, rows: number): Promise<Float32Array> {
    const name = `embeddings.${kind}_embeddings.weight`;
    const tensor = await tensors.get(name)?.read();
    return stackTensors(new Map(tensor && [[name, tensor]]), [name], [rows, width]);
  }
  // Every token is of the first type, so its embedding is added to the positions' once and for all.
  const [positions, firstType] = [
    await readTable('position', settings.positions),
    await readTable('token_type', types),
  ];
  const data = positions.map((value, index) => value + firstType[index % width]!);
  const markerRows = new Float32Array(markers.length * width);
  for (const [row, first] of markers.entries()) {
    const stored = await tensors.get(stackings.get(TOKEN_TABLE)!.sources[0]!)!.read({ first, count: 1 });
    markerRows.set(stored.values(), row * width);
  }
  const weights = new Map([
    [POSITION_TABLE, { shape: [settings.positions, width], data }],
    [`${MARKERS}.weight`, { shape: [markers.length, width], data: markerRows }],
  ]);
  return { weights, weightStream };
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
    stackOf(bert);
    const vocabulary = await pretrained.read(VOCABULARY);
    const { mask, last } = readWordPiece(vocabulary, bert);
    // [UND] starts as [MASK], and [ROOT] as [SEP], which frozen layers know.
    const markers = [mask, last];
    return {
      info: {
        plugin: 'parser',
        architecture: ARCHITECTURES.bert,
        description: `Imported from ${pretrained.name}, to be fine-tuned as a parser`,
        languages: ['ja'],
        settings,
        storage: 'f32',
      },
      ...(await convertWeights(pretrained, bert, config.type_vocab_size, markers)),
      files: new Map([[VOCABULARY, vocabulary]]),
    };
  },
};
