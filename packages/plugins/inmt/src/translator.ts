// A stored model, opened on a GPU, and the options that change how it translates.

import {
  type Context,
  ForewordError,
  type Gpu,
  InferenceTransformer,
  type LoadContext,
  type Model,
  WEIGHT_STORAGES,
} from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { z } from 'zod';
import { type Alignment, chooseAlignment } from './align.ts';
import { absentTokens, readSpecification, type Specification } from './settings.ts';
import { loadTagger } from './tags/labels.ts';
import { LISTED_TAGS, type TaggedVocabulary } from './tags/lattice.ts';

/** The ways to tag a typed prefix. Only evaluation has the reference that the oracles need. */
export const HONEST_WAYS = ['inherit', 'tagger', 'posterior'] as const;
export const WAYS = [...HONEST_WAYS, 'oracle', 'oracle-next'] as const;
export type Way = (typeof WAYS)[number];
export const DEFAULT_WAY: Way = 'posterior';
export const TAGGING_HELP = `How a model with tags gets those of the typed words (default: ${DEFAULT_WAY})`;

export const MOST_CANDIDATES = 16;

export const loadOptions = z.object({
  beam: z.int().min(1).max(MOST_CANDIDATES).default(4).describe('Width of the beam search; 1 is greedy'),
  split: z.boolean().default(true).describe('Translate each sentence of a line by itself; --no-split turns it off'),
  verbatim: z
    .boolean()
    .default(true)
    .describe('See to tags, placeholders, numbers and case; with --no-verbatim the model gets the text as it is'),
  precision: z.enum(WEIGHT_STORAGES).optional().describe('How the weights are kept on the GPU (default: as stored)'),
  tagging: z.enum(HONEST_WAYS).optional().describe(TAGGING_HELP),
  tagWidth: z.int().min(1).max(LISTED_TAGS).default(4).describe('Most tags that the posterior way sums over'),
});
export type TranslatorOptions = Omit<z.output<typeof loadOptions>, 'tagging'> & { tagging?: Way };

export interface Translator extends Specification {
  /** The caller disposes of it. */
  transformer: InferenceTransformer;
  options: TranslatorOptions;
  alignment: Alignment;
  /** Only with tags. `tagger` is there if the way needs it, and is the caller's. */
  tagging?: { way: Way; vocabulary: TaggedVocabulary; tagger?: Tagger };
}

/** A model that does not say which layers to align words by has them chosen now. */
export async function openTranslator(
  gpu: Gpu,
  model: Model,
  options: TranslatorOptions,
  tagger?: Tagger,
): Promise<Translator> {
  const specification = readSpecification(model);
  const { network, target, tags } = specification;
  const { endId } = network;
  const ids = Array.from({ length: network.targetVocabulary }, (_, id) => id);
  const banned = ids.filter((id) => id !== endId && target.surface(id) === '');
  const absent = absentTokens(specification);
  const storage = options.precision ?? model.info.storage;
  const vocabulary = tags && {
    endId,
    tagIds: tags.ids,
    notSubwords: [endId, ...banned],
    notTags: ids.filter((id) => id !== endId && tags.nameOf(id) === ''),
  };
  const opened = {
    ...specification,
    options,
    tagging: vocabulary && { way: options.tagging ?? DEFAULT_WAY, vocabulary, tagger },
    transformer: await InferenceTransformer.load(gpu, network, model, { storage, banned, absent }),
  };
  try {
    return { ...opened, alignment: specification.alignment ?? (await chooseAlignment(opened)) };
  } catch (error) {
    opened.transformer.dispose();
    throw error;
  }
}

export function checkWay({ tags, tagger }: Specification, way: Way | undefined): void {
  if (way && !tags) throw new ForewordError('This model has no tags, so leave out --tagging.');
  if (way === 'tagger' && !tagger) {
    throw new ForewordError('This model learnt its tags from files, so it has no tagger to tag a prefix with.');
  }
}

/** The tagger that the model was trained with, if any. The caller disposes of it. */
export async function taggerOf(context: Context, { tagger }: Specification): Promise<Tagger | undefined> {
  return tagger === undefined ? undefined : loadTagger(context, tagger);
}

/** The model's settings, with the layers to align words by chosen for its present weights. */
export async function withAlignment({
  gpu,
  model,
}: Pick<LoadContext, 'gpu' | 'model'>): Promise<Model['info']['settings']> {
  const { alignment: _, ...settings } = model.info.settings;
  const unaligned = { ...model, info: { ...model.info, settings } };
  const { alignment, transformer } = await openTranslator(gpu, unaligned, loadOptions.parse({ precision: 'int8' }));
  transformer.dispose();
  return { ...settings, alignment };
}
