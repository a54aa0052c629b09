// A stored model, opened on a GPU, and the options that change how it translates.

import { type Context, InferenceTransformer, type LoadContext, type Model, WEIGHT_STORAGES } from '@foreword/core';
import { z } from 'zod';
import { type Alignment, chooseAlignment } from './align.ts';
import { Datastores } from './decode/datastores.ts';
import { plainScoring, type Scoring } from './decode/scoring.ts';
import { absentTokens, readSpecification, type Specification } from './settings.ts';
import { type TagScoringOptions, tagLoadOptions } from './tags/options.ts';
import { openTaggedScoring } from './tags/scoring.ts';

export const MOST_CANDIDATES = 16;

export const loadOptions = z.object({
  beam: z.int().min(1).max(MOST_CANDIDATES).default(4).describe('Width of the beam search; 1 is greedy'),
  split: z.boolean().default(true).describe('Translate each sentence of a line by itself; --no-split turns it off'),
  verbatim: z
    .boolean()
    .default(true)
    .describe('See to tags, placeholders, numbers and case; with --no-verbatim the model gets the text as it is'),
  precision: z.enum(WEIGHT_STORAGES).optional().describe('How the weights are kept on the GPU (default: as stored)'),
  ...tagLoadOptions.shape,
});
export type TranslatorOptions = Omit<z.output<typeof loadOptions>, keyof TagScoringOptions> & TagScoringOptions;

export interface Translator extends Specification {
  transformer: InferenceTransformer;
  scoring: Scoring;
  options: TranslatorOptions;
  alignment: Alignment;
  datastores: Datastores;
  dispose(): void;
}

/** A model that does not say which layers to align words by has them chosen now. */
export async function openTranslator(context: Context, model: Model, options: TranslatorOptions): Promise<Translator> {
  const specification = readSpecification(model);
  const { network, target } = specification;
  const ids = Array.from({ length: network.targetVocabulary }, (_, id) => id);
  const banned = ids.filter((id) => id !== network.endId && target.surface(id) === '');
  const absent = absentTokens(specification);
  const storage = options.precision ?? model.info.storage;
  const scoring = (await openTaggedScoring(context, model, specification, options, banned)) ?? plainScoring;
  let transformer: InferenceTransformer | undefined;
  const dispose = () => {
    transformer?.dispose();
    scoring.dispose?.();
  };
  try {
    transformer = await InferenceTransformer.load(context.gpu, network, model, { storage, banned, absent });
    const alignment = specification.alignment ?? (await chooseAlignment(specification, transformer, scoring));
    const datastores = new Datastores(transformer, scoring, network.endId);
    return { ...specification, transformer, scoring, options, alignment, datastores, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** The model's settings, with the layers to align words by chosen for its present weights. */
export async function withAlignment(context: LoadContext): Promise<Model['info']['settings']> {
  const { model } = context;
  const { alignment: _, ...settings } = model.info.settings;
  const unaligned = { ...model, info: { ...model.info, settings } };
  const { alignment, dispose } = await openTranslator(context, unaligned, loadOptions.parse({ precision: 'int8' }));
  dispose();
  return { ...settings, alignment };
}
