// What the Marian and T5 importers share: options, tokenisers, and the assembly of a model.

import {
  checkModelData,
  type Model,
  ModelError,
  messageOf,
  type Pretrained,
  readPretrainedJson,
  type TransformerSettings,
  transformerSettings,
  type WeightStream,
} from '@foreword/core';
import {
  closestLanguage,
  closestPair,
  type LanguagePairs,
  languagePair,
  languageTag,
  readSentencePiece,
  type SentencePieceOptions,
  type Subwords,
} from '@foreword/text';
import { z } from 'zod';
import type { LanguageIds } from '../languages.ts';
import { ARCHITECTURE, type LanguagePair, modelSettings, SOURCE_SUBWORDS, TARGET_SUBWORDS } from '../settings.ts';

export const importOptions = z.object({
  language: z
    .string()
    .optional()
    .describe(
      'the pair, such as en-fr or en-pt-BR: the default if the checkpoint has several, and needed if it names none',
    ),
  sourcePrefix: z
    .string()
    .optional()
    .describe('what the model expects before every source, if not what its language pair implies'),
});
export type ImportOptions = z.output<typeof importOptions>;

export const { sourceVocabulary: vocabularySize, encoderLayers: layerCount } = transformerSettings.shape;

/** Transformers' names for the activations that the kernels have. */
export const ACTIVATIONS = {
  relu: 'relu',
  gelu: 'gelu',
  gelu_new: 'geluTanh',
  gelu_pytorch_tanh: 'geluTanh',
  silu: 'swish',
  swish: 'swish',
} as const satisfies Record<string, TransformerSettings['activation']>;
export const activationName = z.enum(Object.keys(ACTIVATIONS) as (keyof typeof ACTIVATIONS)[]);

/** A side may also be a group's name, such as `ROMANCE`. */
export function askedPair({ language }: ImportOptions): LanguagePair | undefined {
  if (language === undefined) return undefined;
  const [source, target] = /^\w+-\w+$/.test(language) ? language.split('-') : languagePair(language);
  return [languageTag(source!), languageTag(target!)];
}

export async function readSubwords(pretrained: Pretrained, file: string, options: SentencePieceOptions) {
  const bytes = await pretrained.read(file);
  let subwords: Subwords;
  try {
    subwords = readSentencePiece(bytes, options);
  } catch (cause) {
    throw new ModelError(`${file} cannot be read. ${messageOf(cause)}`, { cause });
  }
  if (subwords.size !== (options.size ?? subwords.size)) {
    throw new ModelError(`${file} has ${subwords.size} pieces, but config.json allows ${options.size}.`);
  }
  return subwords;
}

/** A SentencePiece model whose ids are in a JSON file of their own. */
export async function readNumberedSubwords(pretrained: Pretrained, piecesFile: string, idsFile: string, size: number) {
  const schema = z
    .record(z.string(), z.int().min(0))
    .refine((ids) => Object.values(ids).every((own) => own < size), `config.json allows only ${size} ids`);
  const ids = await readPretrainedJson(pretrained, idsFile, schema);
  const subwords = await readSubwords(pretrained, piecesFile, { ids, size });
  requireCoverage(subwords, piecesFile, idsFile);
  return subwords;
}

/** A sound vocabulary may leave out rare pieces. One that was made for the other language lacks most. */
const MOST_MISSING = 0.25;

/** Refuses a list of ids that lacks many of the commoner half of the pieces. */
function requireCoverage({ model }: Subwords, piecesFile: string, idsFile: string): void {
  const { pieces, scores = [] } = model;
  const numbered = new Set(model.vocabulary);
  const common = [...pieces.keys()].sort((a, b) => scores[b]! - scores[a]!).slice(0, Math.ceil(pieces.length / 2));
  const missing = common.filter((piece) => !numbered.has(pieces[piece]!)).length / common.length;
  if (missing > MOST_MISSING) {
    throw new ModelError(
      `${idsFile} has no id for ${Math.round(100 * missing)}% of the common pieces of ${piecesFile}. ` +
        'The checkpoint was published with the wrong vocabulary, and cannot translate. Choose another.',
    );
  }
}

/** Which pairs a model translates, and how it is told. */
export interface Served {
  /** The default pair, if there is one. */
  languages?: LanguagePair;
  pairs?: LanguagePairs;
  sourcePrefixIds?: number[];
  languageIds?: LanguageIds;
}

/** The model's own tags for the pair that the user asked for, if any. */
export function defaultPair(pairs: LanguagePairs, asked: LanguagePair | undefined): LanguagePair | undefined {
  const pair = asked && closestPair({ languages: [], pairs }, asked);
  if (pair || !asked) return pair;
  const lacksTarget = closestLanguage(asked[0], pairs.sources) !== undefined;
  const listed = lacksTarget ? `targets are ${pairs.targets.join(', ')}` : `sources are ${pairs.sources.join(', ')}`;
  throw new ModelError(`it does not translate ${asked.join('-')}. Its ${listed}.`);
}

export interface Imported extends Served {
  name: string;
  network: TransformerSettings;
  weightStream: WeightStream;
  source: Subwords;
  target: Subwords;
}

export function assembleModel(imported: Imported): Model {
  const { name, languages = [], pairs, network, weightStream, source, target, sourcePrefixIds, languageIds } = imported;
  if (network.endId !== target.endId) {
    throw new ModelError(
      `config.json ends sentences with id ${network.endId}, but the vocabulary with ${target.endId}.`,
    );
  }
  const files = new Map([[SOURCE_SUBWORDS, source.toBytes()]]);
  if (target !== source) files.set(TARGET_SUBWORDS, target.toBytes());
  const info = {
    plugin: 'inmt',
    architecture: ARCHITECTURE,
    description: `Imported from ${name}`,
    languages: [...languages],
    ...(pairs && { pairs }),
    settings: checkModelData(
      modelSettings,
      { network, sourcePrefixIds, ...(languageIds && { languageIds }) },
      'config.json',
    ),
    storage: 'f32' as const,
  };
  return { info, weights: new Map(), weightStream, files };
}
