// The options that concern tags: for loading, evaluating and training.

import { ForewordError } from '@foreword/core';
import { z } from 'zod';
import type { Specification } from '../settings.ts';
import { LISTED_TAGS } from './lattice.ts';

/** The ways to tag a typed prefix. Only evaluation has the reference that the oracles need. */
const WAYS = ['inherit', 'tagger', 'posterior'] as const;
const ORACLES = ['oracle', 'oracle-next'] as const;
export const DEFAULT_WAY = 'posterior';
const TAGGING_HELP = `How a model with tags gets those of the typed words (default: ${DEFAULT_WAY})`;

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
});

export function isOracle({ tagging }: TagScoringOptions): boolean {
  return ORACLES.some((way) => way === tagging);
}

export function checkTagging({ tags, tagger }: Specification, { tagging }: TagScoringOptions): void {
  if (tagging && !tags) throw new ForewordError('This model has no tags, so leave out --tagging.');
  if (tagging === 'tagger' && !tagger) {
    throw new ForewordError('This model learnt its tags from files, so it has no tagger to tag a prefix with.');
  }
}
