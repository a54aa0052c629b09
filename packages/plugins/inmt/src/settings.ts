// What a translation model stores besides its weights, whether it was trained here or imported.

import {
  checkModelData,
  type Model,
  ModelError,
  messageOf,
  modelFile,
  readSettings,
  transformerSettings,
} from '@foreword/core';
import { Subwords } from '@foreword/text';
import { CODE_STAND_INS } from '@foreword/translation';
import { z } from 'zod';
import { forPair, languageIdsSchema } from './languages.ts';
import { TagSet } from './tags/tag-set.ts';
import { KNOWN_WORDS_BYTES } from './text/known-words.ts';

export const ARCHITECTURE = 'transformer.v1';
export const SOURCE_SUBWORDS = 'source-subwords.json';
/** Left out if both sides use the source's. */
export const TARGET_SUBWORDS = 'target-subwords.json';

/** Only a model that was trained here has it. */
export const KNOWN_WORDS = 'known-words.bin';

export const MOST_TAGS = 4096;

/**
 * How a model gives its tags: by heads beside its output layer, or as tokens of its own before each subword. With
 * `prefix`, those are the tags that words have when nothing follows them yet.
 */
export const TAG_MODES = ['heads', 'interleaved', 'prefix'] as const;
export type TagMode = (typeof TAG_MODES)[number];

/** Stored in `model.json`. */
export const modelSettings = z.strictObject({
  network: transformerSettings,
  /** Put before every source: T5's task, or a multilingual Marian model's target language. */
  sourcePrefixIds: z.array(z.int().min(0)).default([]),
  languageIds: languageIdsSchema.optional(),
  /** What the model sees in place of text that has to be carried over unchanged. */
  standIns: z.array(z.string().min(1)).min(1).default(CODE_STAND_INS),
  /** The decoder's layers whose cross-attention aligns words, each at the step that predicts a subword or reads it. */
  alignment: z
    .array(z.strictObject({ layer: z.int().min(0), step: z.enum(['predicts', 'reads']) }))
    .min(1)
    .max(2)
    .optional(),
  /** The model predicts one of these for each subword. */
  tags: z.array(z.string().min(1)).min(1).max(MOST_TAGS).optional(),
  /** The starter model that gave the tags in training. */
  tagger: z.string().optional(),
  /** `interleaved` if left out. */
  tagMode: z.enum(TAG_MODES).optional(),
});
export type ModelSettings = z.output<typeof modelSettings>;

export type LanguagePair = readonly [source: string, target: string];

/** All of a model but its weights. */
export interface Specification extends Omit<ModelSettings, 'tags'> {
  tags?: TagSet;
  /** The most subwords in a target, with its end. Interleaved tags take half of the network's positions. */
  targetPositions: number;
  languages: LanguagePair;
  source: Subwords;
  target: Subwords;
  knownWords?: Uint8Array;
}

export function readSpecification(model: Model): Specification {
  const { info, files } = model;
  const stored = readSettings(model, [ARCHITECTURE], modelSettings);
  const languages = checkModelData(z.tuple([z.string(), z.string()]), info.languages, 'The list of languages');
  const settings = forPair(stored, languages);
  const source = readSubwords(files, SOURCE_SUBWORDS);
  const target = files.has(TARGET_SUBWORDS) ? readSubwords(files, TARGET_SUBWORDS) : source;
  const { sourceVocabulary, targetVocabulary, targetPrefix = [] } = settings.network;
  const maxPositions = settings.network.maxPositions - targetPrefix.length;
  const tagMode = settings.tags && (settings.tagMode ?? 'interleaved');
  const tagTokens = tagMode === 'heads' ? 0 : (settings.tags?.length ?? 0);
  const prefixFits = settings.sourcePrefixIds.every((id) => id < sourceVocabulary);
  if (source.size > sourceVocabulary || target.size + tagTokens > targetVocabulary || !prefixFits) {
    throw new ModelError('The model has subwords that its network has no embeddings for.');
  }
  if (settings.alignment?.some(({ layer }) => layer >= settings.network.decoderLayers)) {
    throw new ModelError('The model aligns words by a layer that its decoder does not have.');
  }
  const knownWords = files.get(KNOWN_WORDS);
  if (knownWords && knownWords.length !== KNOWN_WORDS_BYTES)
    throw new ModelError(`${KNOWN_WORDS} must have ${KNOWN_WORDS_BYTES} bytes.`);
  const tags = settings.tags && new TagSet(settings.tags, tagTokens > 0 ? targetVocabulary - tagTokens : 0);
  const targetPositions = tagTokens > 0 ? Math.floor(maxPositions / 2) : maxPositions;
  return { ...settings, tags, tagMode, targetPositions, languages, source, target, knownWords };
}

/** Each pair of a multilingual model is loaded from the same bytes, and its 250,000 pieces are read once. */
const subwordsOfFile = new WeakMap<Uint8Array, Subwords>();

function readSubwords(files: Model['files'], name: string): Subwords {
  const bytes = modelFile({ files }, name);
  try {
    if (!subwordsOfFile.has(bytes)) subwordsOfFile.set(bytes, Subwords.fromBytes(bytes));
    return subwordsOfFile.get(bytes)!;
  } catch (cause) {
    throw new ModelError(`${name}: ${messageOf(cause)}`, { cause });
  }
}

/** What the encoder reads for a sentence. */
export function sourceIds({ source, sourcePrefixIds }: Specification, text: string): number[] {
  return [...sourcePrefixIds, ...source.encode(text), source.endId];
}

/** Marian has no `<pad>`. Transformers adds one to start the decoder from, which must stay out of the softmax. */
export function absentTokens({ network, target }: Specification): number[] {
  const isMarian = network.normPlacement === 'post' && target.idOf('<pad>') === network.startId;
  return isMarian ? [network.startId] : [];
}
