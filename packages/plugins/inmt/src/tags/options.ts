// The options that concern tags: for loading, evaluating and training.

import { ForewordError } from '@foreword/core';
import { z } from 'zod';
import { type Specification, TAG_MODES } from '../settings.ts';
import { LISTED_TAGS } from './interleaved/lattice.ts';

/** The ways to tag a typed prefix. Only evaluation has the reference that the oracles need. */
const WAYS = ['inherit', 'tagger', 'posterior'] as const;
const ORACLES = ['oracle', 'oracle-next'] as const;
export const DEFAULT_WAY = 'posterior';
const TAGGING_HELP = `How interleaved tags are found for typed words (default: ${DEFAULT_WAY}). With tagger, a model with heads has its tagger do their work`;

const tagFiles = z.boolean().default(false);

export const tagLoadOptions = z.object({
  tagging: z.enum(WAYS).optional().describe(TAGGING_HELP),
  tagWidth: z.int().min(1).max(LISTED_TAGS).default(4).describe('Most tags that the posterior way sums over'),
});

export const tagEvaluateOptions = tagLoadOptions.extend({
  tagging: z
    .enum([...WAYS, ...ORACLES])
    .optional()
    .describe(`${TAGGING_HELP}. The oracles imply --no-split`),
  tagFiles: tagFiles.describe("The last file has the first reference's tags"),
});
export type TagEvaluateOptions = z.output<typeof tagEvaluateOptions>;
export type TagScoringOptions = Omit<TagEvaluateOptions, 'tagFiles'>;

export const tagTrainOptions = z.object({
  tagger: z.string().optional().describe("Learn this starter tagger's tags too, such as supertagger-en's"),
  tagFiles: tagFiles.describe('Each target file is followed by a file of its tags, with a line for each of its lines'),
  tagMode: z
    .enum(TAG_MODES)
    .optional()
    .describe(
      'Predict tags by extra heads, or before each subword; prefix does that with the tags that words have when they are typed last (default: heads, or as in --init)',
    ),
  tagWeight: z.number().positive().default(0.3).describe("Weight of each tag head's loss, where the subwords' has 1"),
  tagsOnly: z.boolean().default(false).describe('Train only the tag heads, so that --init translates as it did'),
});

export function isOracle({ tagging }: TagScoringOptions): boolean {
  return ORACLES.some((way) => way === tagging);
}

export function checkTagging({ tags, tagger, tagMode }: Specification, options: TagScoringOptions): void {
  const { tagging } = options;
  if (tagging && !tags) throw new ForewordError('This model has no tags, so leave out --tagging.');
  if (tagMode === 'heads' && isOracle(options)) {
    throw new ForewordError('This model reads no tags, so an oracle can tell it nothing. Leave out --tagging.');
  }
  if (tagging === 'tagger' && !tagger) {
    throw new ForewordError('This model learnt its tags from files, so it has no tagger to tag a prefix with.');
  }
}
