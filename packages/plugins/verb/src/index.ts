// The verb plugin: predicts the final verb of an unfinished sentence.

import { API_VERSION, definePlugin } from '@foreword/core';
import { evaluateOptions, evaluateVerbs } from './evaluate.ts';
import { extractVerbs } from './extract-command.ts';
import { verbPredictor } from './predictor.ts';
import { scoreSequences } from './scoring.ts';
import { trainOptions } from './settings.ts';
import { trainVerbModel } from './train.ts';
import { openVerbModel } from './verb-model.ts';

export { type NetworkShape, verbNetwork } from './network.ts';
export { networkSettings } from './settings.ts';

export default definePlugin({
  name: 'verb',
  apiVersion: API_VERSION,
  description: 'Predicts the final verb of an unfinished sentence',
  options: { train: trainOptions, evaluate: evaluateOptions },
  load: async ({ gpu, model }) => verbPredictor(await openVerbModel(gpu, model)),
  train: trainVerbModel,
  async evaluate(context) {
    const { network, lexicon, language, tokenize } = await openVerbModel(context.gpu, context.model);
    async function logProbabilities(prefixes: string[]): Promise<Float32Array[]> {
      const sequences = prefixes.map((prefix) => lexicon.tokens.encode(tokenize(prefix)));
      return (await scoreSequences(network, sequences, context.signal)).map((scored) => scored.logProbabilities);
    }
    try {
      return await evaluateVerbs({ verbs: lexicon.verbs, logProbabilities }, context, language);
    } finally {
      network.parameters.dispose();
    }
  },
  commands: { 'extract-verbs': extractVerbs },
});
