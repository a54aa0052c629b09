// A stored model, opened on a GPU, and the options that change how it translates.

import { type Gpu, InferenceTransformer, type Model, WEIGHT_STORAGES } from '@foreword/core';
import { z } from 'zod';
import { readSpecification, type Specification } from './settings.ts';

export const MOST_CANDIDATES = 16;

export const loadOptions = z.object({
  beam: z.int().min(1).max(MOST_CANDIDATES).default(4).describe('Width of the beam search; 1 is greedy'),
  split: z.boolean().default(true).describe('Translate each sentence of a line by itself; --no-split turns it off'),
  verbatim: z
    .boolean()
    .default(true)
    .describe('Carry over numbers, URLs, placeholders and unknown characters; --no-verbatim turns it off'),
  precision: z.enum(WEIGHT_STORAGES).optional().describe('How the weights are kept on the GPU (default: as stored)'),
});
export type LoadOptions = z.output<typeof loadOptions>;

export interface Translator extends Specification {
  /** The caller disposes of it. */
  transformer: InferenceTransformer;
  options: LoadOptions;
}

export function openTranslator(gpu: Gpu, model: Model, options: LoadOptions): Translator {
  const specification = readSpecification(model);
  const { network, target } = specification;
  const ids = Array.from({ length: network.targetVocabulary }, (_, id) => id);
  const banned = ids.filter((id) => id !== network.endId && target.surface(id) === '');
  const storage = options.precision ?? model.info.storage;
  return {
    ...specification,
    options,
    transformer: new InferenceTransformer(gpu, network, model.weights, { storage, banned }),
  };
}
