// The verb plugin: predicts the final verb of an unfinished sentence.

import { API_VERSION, corpusOption, definePlugin, ForewordError } from '@foreword/core';
import { findEndsOption, withLastSentence } from '@foreword/segmenter';
import { z } from 'zod';
import { heatMapFormats } from './attention/heat-map.ts';
import { withHistory } from './attention/history.ts';
import { evaluateOptions } from './evaluate/evaluate.ts';
import { evaluateVerbModel } from './evaluate/stored.ts';
import { extractVerbs } from './examples/command.ts';
import { openVerbModel, readSpecification } from './model/open.ts';
import { readStop, thresholdOption } from './model/stopping.ts';
import { verbPredictor } from './predictor.ts';
import { trainOptions } from './settings.ts';
import { readSynonyms } from './text/synonyms.ts';
import { trainVerbModel } from './train/train.ts';

export type { Moment, ResultWithHistory } from './attention/history.ts';
export type { EvaluateOptions } from './evaluate/evaluate.ts';
export { formatExample } from './examples/extracted.ts';
export { loadVerbFinder, readExamples, type VerbExample, type VerbFinder } from './examples/read.ts';
export { type NetworkShape, verbNetwork } from './model/network.ts';
export { type GivenOptions, labelSchema, networkSettings, resolveOptions } from './settings.ts';
export { SHARES_SEEN } from './shares.ts';
export { hasCaseMarkers } from './text/case-markers.ts';

const loadOptions = z.object({
  synonyms: corpusOption('Group synonyms by this list, and sum their probabilities'),
  history: z.boolean().optional().describe('Add the best verb and the attention after each token, for a heat map'),
  threshold: thresholdOption,
  findEnds: findEndsOption,
});

export default definePlugin({
  name: 'verb',
  apiVersion: API_VERSION,
  description: 'Predicts the final verb of an unfinished sentence',
  options: { load: loadOptions, train: trainOptions, evaluate: evaluateOptions },
  async load(context) {
    const { gpu, model } = context;
    const { synonyms, history, threshold } = context.options;
    const specification = readSpecification(model);
    const stop = readStop(model, specification, threshold);
    if (!stop && threshold !== undefined) {
      throw new ForewordError('A threshold needs a stopping rule. Fit one by training with --init and --epochs 0.');
    }
    const synonymSets = synonyms && (await readSynonyms(synonyms, specification.lexicon.verbs, specification.language));
    const predictor = verbPredictor(await openVerbModel(gpu, specification, model.weights), stop, synonymSets);
    return withLastSentence(history ? withHistory(predictor) : predictor, context, specification.language);
  },
  train: trainVerbModel,
  evaluate: evaluateVerbModel,
  formats: heatMapFormats,
  commands: { 'extract-verbs': extractVerbs },
});
