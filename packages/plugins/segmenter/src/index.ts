// The segmenter plugin: finds where sentences end in speech that has no punctuation.

import { API_VERSION, definePlugin } from '@foreword/core';
import { readPassages, scoreSegmenter } from './evaluate.ts';
import { openNetwork } from './network.ts';
import { segmenterPredictor } from './predictor.ts';
import { loadOptions, trainOptions } from './settings.ts';
import { trainSegmenter } from './train.ts';

export { findEndsOption, loadSegmenter, withLastSentence } from './hooks.ts';
export type { Segmenter, SegmenterResult } from './predictor.ts';

export default definePlugin({
  name: 'segmenter',
  apiVersion: API_VERSION,
  description: 'Finds where sentences end in speech that has no punctuation',
  options: { load: loadOptions, train: trainOptions, evaluate: loadOptions },
  load: async ({ gpu, model, options }) => segmenterPredictor(openNetwork(gpu, model), options.threshold),
  train: trainSegmenter,
  async evaluate({ gpu, model, corpora, options, signal }) {
    const network = openNetwork(gpu, model);
    try {
      const passages = await readPassages(corpora, network.language, signal);
      return await scoreSegmenter(network, passages, options.threshold, signal);
    } finally {
      network.parameters.dispose();
    }
  },
});
