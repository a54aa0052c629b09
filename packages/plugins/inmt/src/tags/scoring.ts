// How a model with tags is scored, in the way of tagging a prefix that the user chose.

import type { Context, Model } from '@foreword/core';
import type { Scoring } from '../decode/scoring.ts';
import type { Specification } from '../settings.ts';
import { scoringByHeads, scoringByTagger } from './heads/scoring.ts';
import { byPrefix } from './interleaved/by-prefix.ts';
import { Lattice } from './interleaved/lattice.ts';
import { onTheFly } from './interleaved/on-the-fly.ts';
import { oracle } from './interleaved/oracle.ts';
import { TaggedScorer } from './interleaved/tagged-scorer.ts';
import { loadTagger } from './labels.ts';
import { checkTagging, DEFAULT_WAY, isOracle, type TagScoringOptions } from './options.ts';

/** `undefined` for a model without tags. `banned` are the ids that spell nothing, but for the end. */
export async function openTaggedScoring(
  context: Context,
  model: Model,
  specification: Specification,
  options: TagScoringOptions,
  banned: readonly number[],
): Promise<Scoring | undefined> {
  checkTagging(specification, options);
  const { target: subwords, tags, tagMode, languages, network } = specification;
  if (!tags) return undefined;
  const { tagging: way = DEFAULT_WAY } = options;
  const tagger = way === 'tagger' ? await loadTagger(context, specification.tagger!) : undefined;
  if (tagMode === 'heads') {
    return tagger ? scoringByTagger(tagger, specification) : scoringByHeads(context.gpu, model, specification);
  }
  const { endId } = network;
  const ids = Array.from({ length: network.targetVocabulary }, (_, id) => id);
  const notTags = ids.filter((id) => id !== endId && tags.nameOf(id) === '');
  const vocabulary = { endId, tagIds: tags.ids, notSubwords: [endId, ...banned], notTags };
  const posterior = way === 'posterior' || (way === 'tagger' && tagMode === 'prefix');
  const width = posterior ? options.tagWidth : 1;
  return {
    scorerFor: (source) => new TaggedScorer(new Lattice(source, vocabulary), { subwords, tags, posterior, width }),
    rescorerFor(completer, translation) {
      const translated = { completer, scorer: completer.scorer as TaggedScorer, translation, subwords, tags };
      if (tagger) return (tagMode === 'prefix' ? byPrefix : onTheFly)(translated, tagger);
      return isOracle(options) ? oracle(translated, languages[1], way === 'oracle-next') : undefined;
    },
    dispose: () => tagger?.dispose(),
  };
}
