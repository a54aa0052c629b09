// How a model with tags is scored, in the way of tagging a prefix that the user chose.

import type { Context } from '@foreword/core';
import type { Scoring } from '../decode/scoring.ts';
import type { Specification } from '../settings.ts';
import { loadTagger } from './labels.ts';
import { Lattice } from './lattice.ts';
import { onTheFly } from './on-the-fly.ts';
import { checkTagging, DEFAULT_WAY, isOracle, type TagScoringOptions } from './options.ts';
import { oracle } from './oracle.ts';
import { TaggedScorer } from './tagged-scorer.ts';

/** `undefined` for a model without tags. `banned` are the ids that spell nothing, but for the end. */
export async function openTaggedScoring(
  context: Context,
  specification: Specification,
  options: TagScoringOptions,
  banned: readonly number[],
): Promise<Scoring | undefined> {
  checkTagging(specification, options);
  const { target: subwords, tags, languages, network } = specification;
  if (!tags) return undefined;
  const { endId } = network;
  const ids = Array.from({ length: network.targetVocabulary }, (_, id) => id);
  const notTags = ids.filter((id) => id !== endId && tags.nameOf(id) === '');
  const vocabulary = { endId, tagIds: tags.ids, notSubwords: [endId, ...banned], notTags };
  const { tagging: way = DEFAULT_WAY } = options;
  const posterior = way === 'posterior';
  const width = posterior ? options.tagWidth : 1;
  const tagger = way === 'tagger' ? await loadTagger(context, specification.tagger!) : undefined;
  return {
    scorerFor: (source) => new TaggedScorer(new Lattice(source, vocabulary), { subwords, tags, posterior, width }),
    rescorerFor(completer, translation) {
      const translated = { completer, scorer: completer.scorer as TaggedScorer, translation, subwords, tags };
      if (tagger) return onTheFly(translated, tagger);
      return isOracle(options) ? oracle(translated, languages[1], way === 'oracle-next') : undefined;
    },
    dispose: () => tagger?.dispose(),
  };
}
