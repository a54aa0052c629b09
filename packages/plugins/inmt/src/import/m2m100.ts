// Imports M2M100 and NLLB, which are one network with two tokenisers. The model serves every pair of their languages.

import { type Importer, ModelError, type Pretrained, readPretrainedJson } from '@foreword/core';
import { languageTag, withoutUsualScript } from '@foreword/text';
import { z } from 'zod';
import { layerSettings, layersSchema, naming } from './bart-family.ts';
import {
  activationName,
  askedPair,
  assembleModel,
  defaultPair,
  importOptions,
  readNumberedSubwords,
  vocabularySize,
} from './common.ts';
import { type MultilingualVocabulary, PIECES_FILE, readNllbVocabulary } from './nllb-vocabulary.ts';
import { convertWeights } from './weights.ts';

/** The defaults are M2M100Config's. */
const configSchema = layersSchema.safeExtend({
  vocab_size: vocabularySize.default(128_112),
  activation_function: activationName.default('relu'),
  scale_embedding: z.boolean().default(true),
  decoder_start_token_id: z.int().default(2),
  eos_token_id: z.int().default(2),
  // Positions are counted from the id after it.
  pad_token_id: z.literal(1).optional(),
});

/** Their ids follow those of vocab.json in this order, which no file of a checkpoint need state. */
const LANGUAGES = {
  m2m100:
    'af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi hr ht hu hy ' +
    'id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns oc or pa pl ps pt ro ru ' +
    'sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu',
  wmt21: 'en ha is ja cs ru zh de',
};
const tokenizerSchema = z.object({ language_codes: z.enum(['m2m100', 'wmt21']).default('m2m100') });

/** Meta's terms for NLLB, for a copy that has no model card. */
const NLLB_LICENCE = 'cc-by-nc-4.0';

const optionsSchema = importOptions.pick({ language: true });

export const m2m100Importer: Importer<typeof optionsSchema> = {
  options: optionsSchema,
  async run({ pretrained, options }) {
    const config = await readPretrainedJson(pretrained, 'config.json', configSchema);
    const size = config.vocab_size;
    const isNllb = !pretrained.files.includes('vocab.json');
    const { subwords, codes } = await (isNllb ? readNllbVocabulary : readVocabulary)(pretrained, size);
    if ([...codes.values()].some((id) => id >= size)) {
      throw new ModelError(`config.json allows only ${size} ids, which leaves none for some of its languages.`);
    }
    const ids = Object.fromEntries(Array.from(codes, ([code, id]) => [withoutUsualScript(languageTag(code)), [id]]));
    const pairs = { sources: Object.keys(ids), targets: Object.keys(ids) };
    const served = {
      pairs,
      languages: defaultPair(pairs, askedPair(options)),
      languageIds: { source: ids, target: ids },
    };

    const sizes = { sourceVocabulary: size, targetVocabulary: size };
    const { network, weightStream } = await convertWeights(
      pretrained,
      { ...layerSettings(config), ...sizes, positions: 'fairseq', outputBias: false },
      naming({ source: true, output: config.tie_word_embeddings }),
    );
    const { name } = pretrained;
    const model = assembleModel({ name, ...served, network, weightStream, source: subwords, target: subwords });
    return isNllb ? { ...model, info: { ...model.info, licence: pretrained.licence ?? NLLB_LICENCE } } : model;
  },
};

async function readVocabulary(pretrained: Pretrained, size: number): Promise<MultilingualVocabulary> {
  const tokenizer = await readPretrainedJson(pretrained, 'tokenizer_config.json', tokenizerSchema, { optional: true });
  const subwords = await readNumberedSubwords(pretrained, PIECES_FILE, 'vocab.json', size);
  const first = subwords.model.vocabulary!.filter((spelling) => spelling !== '').length;
  return {
    subwords,
    codes: new Map(LANGUAGES[tokenizer.language_codes].split(' ').map((code, at) => [code, first + at])),
  };
}
