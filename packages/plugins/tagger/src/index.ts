// The tagger plugin: gives each word a tag from any tag set, and optionally its lemma and features.

import { API_VERSION, definePlugin, type LoadContext, Parameters } from '@foreword/core';
import { readAll, scoreTagger } from './evaluate.ts';
import { formats } from './formats.ts';
import { readLexicon } from './lexicon.ts';
import { type TaggerNetwork, taggerNetwork } from './network.ts';
import { loadSegmenter, taggerPredictor } from './predictor.ts';
import { evaluateOptions, loadOptions, storedSettings, trainOptions } from './settings.ts';
import { trainTagger } from './train.ts';

export type { TaggedWord } from './analyse.ts';
export { asTagger, loadSegmenter, type TaggedToken, type Tagger, type TaggerResult } from './predictor.ts';
export { type TagSet, toCoarse } from './tag-sets.ts';

function storedNetwork({ gpu, model }: LoadContext): TaggerNetwork {
  return taggerNetwork(new Parameters(gpu, model.weights), storedSettings(model), readLexicon(model));
}

export default definePlugin({
  name: 'tagger',
  apiVersion: API_VERSION,
  description: 'Tags words with parts of speech or any other tag set',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  async load(context) {
    const segment = await loadSegmenter(context.model.info.languages[0] ?? '', context.options.tokenised);
    return taggerPredictor(storedNetwork(context), segment);
  },
  train: trainTagger,
  async evaluate(context) {
    const { model, corpora, options, signal } = context;
    const gold = readAll(corpora, options.column ?? storedSettings(model).column);
    const network = storedNetwork(context);
    try {
      return await scoreTagger(network, gold, signal);
    } finally {
      network.parameters.dispose();
    }
  },
  formats,
});
