// Gives a model room for the tags that it is to learn: in its heads, or in its target vocabulary.

import { ForewordError, type Model, Random, transformerShapes, type Weight } from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { MOST_TAGS, readSpecification, type TagMode } from '../settings.ts';

export interface TagSource {
  names: readonly string[];
  /** Left out if the tags come from files. */
  model?: { name: string; tagger: Tagger };
}

export function tooManyTags(): ForewordError {
  return new ForewordError(`There are more than ${MOST_TAGS} different tags. The files go source, target, tags.`);
}

/** Adds the tags that the model lacks after those that it has. Its weights keep their values. */
export function withTags(model: Model, { names, model: tagger }: TagSource, tagMode: TagMode, seed: number): Model {
  const { network: before, tags: known } = readSpecification(model);
  const tags = [...new Set([...(known?.names ?? []), ...names])];
  if (tags.length > MOST_TAGS) throw tooManyTags();
  const added = tagMode === 'heads' ? 0 : tags.length - (known?.names.length ?? 0);
  const targetVocabulary = before.targetVocabulary + added;
  const sourceVocabulary = before.sharedEmbeddings ? targetVocabulary : before.sourceVocabulary;
  const network = { ...before, sourceVocabulary, targetVocabulary };
  const shapes = transformerShapes(network);
  const tagSet = tagger?.tagger.traits?.tagSet;
  const random = new Random(seed);
  const { tagger: _earlierTagger, tagMode: _earlierMode, ...settings } = model.info.settings;
  // The first release had only this mode, and its checkpoints' settings do not name it.
  const mode = tagMode === 'interleaved' ? {} : { tagMode };
  return {
    ...model,
    info: {
      ...model.info,
      settings: { ...settings, network, tags, ...(tagger && { tagger: tagger.name }), ...mode },
      dependencies: tagger && { [tagger.name]: tagSet === undefined ? {} : { tagSet } },
    },
    weights: new Map([...model.weights].map(([name, weight]) => [name, grown(weight, shapes.get(name)!, random)])),
  };
}

/** Each new value is copied from the same column of a random old row, so new rows have the old ones' scale. */
function grown(weight: Weight, shape: number[], random: Random): Weight {
  const [[oldRows = 0], [rows = 0, columns = 1]] = [weight.shape, shape];
  if (rows === oldRows) return weight;
  const data = new Float32Array(rows * columns);
  data.set(weight.data);
  for (let at = weight.data.length; at < data.length; at++) {
    data[at] = weight.data[random.integer(oldRows) * columns + (at % columns)]!;
  }
  return { shape, data };
}
