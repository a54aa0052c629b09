// The verb plugin: predicts the final verb of an unfinished sentence.

import { API_VERSION, corpusOption, definePlugin } from '@foreword/core';
import { z } from 'zod';
import { evaluateOptions } from './evaluate.ts';
import { evaluateVerbModel } from './evaluate-model.ts';
import { extractVerbs } from './extract-command.ts';
import { heatMapFormats } from './heat-map.ts';
import { withHistory } from './history.ts';
import { verbPredictor } from './predictor.ts';
import { trainOptions } from './settings.ts';
import { readSynonyms } from './synonyms.ts';
import { trainVerbModel } from './train.ts';
import { openVerbModel, storedDesign } from './verb-model.ts';

export { hasCaseMarkers } from './case-markers.ts';
export type { EvaluateOptions } from './evaluate.ts';
export { readExamples, type VerbExample } from './examples.ts';
export { formatExample } from './extracted.ts';
export type { Moment, ResultWithHistory } from './history.ts';
export { type NetworkShape, verbNetwork } from './network.ts';
export { type GivenOptions, labelSchema, networkSettings, resolveOptions } from './settings.ts';
export { SHARES_SEEN } from './shares.ts';

const loadOptions = z.object({
  synonyms: corpusOption('Group synonyms by this list, and sum their probabilities'),
  history: z.boolean().optional().describe('Add the best verb and the attention after each token, for a heat map'),
});

export default definePlugin({
  name: 'verb',
  apiVersion: API_VERSION,
  description: 'Predicts the final verb of an unfinished sentence',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  async load({ gpu, model, options: { synonyms, history } }) {
    const design = storedDesign(model);
    const synonymSets = synonyms && (await readSynonyms(synonyms, design.lexicon.verbs, design.language));
    const predictor = verbPredictor(await openVerbModel(gpu, design, model.weights), synonymSets);
    return history ? withHistory(predictor) : predictor;
  },
  train: trainVerbModel,
  evaluate: evaluateVerbModel,
  formats: heatMapFormats,
  commands: { 'extract-verbs': extractVerbs },
});
