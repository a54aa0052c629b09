// Trains a tagger, new or from an earlier one, with core's training loop.

import { asStored, ForewordError, type Model, Parameters, Random, type TrainContext, train } from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { scoreTagger } from './evaluate.ts';
import { lexiconFiles, readLexicon } from './lexicon.ts';
import { taggerLoss } from './loss.ts';
import { taggerNetwork } from './network.ts';
import { ARCHITECTURE, modelSettings, storedSettings, type TrainOptions } from './settings.ts';
import { TrainingData } from './training-data.ts';

export async function trainTagger(context: TrainContext<TrainOptions>): Promise<Model> {
  const { gpu, options, language, init, seed } = context;
  if (init && baseLanguage(init.info.languages[0] ?? '') !== baseLanguage(language)) {
    throw new ForewordError(`The model to fine-tune is for "${init.info.languages[0]}", not "${language}".`);
  }
  const settings = init ? storedSettings(init) : modelSettings.parse(options);
  settings.column = options.column ?? settings.column;
  const known = init && readLexicon(init);
  const data = await TrainingData.open(context, settings.column, known);
  const dev = await data.dev();
  const lexicon = await data.countLexicon(known);

  const parameters = new Parameters(gpu, new Random(seed));
  try {
    const network = taggerNetwork(parameters, settings, lexicon);
    if (init) await parameters.writeLeadingRows(init.weights);
    async function validate() {
      const metrics = await scoreTagger(network, dev);
      const shown = Object.entries(metrics).filter(([name]) => /^(lemma_|features_)?accuracy$/.test(name));
      return {
        score: metrics.accuracy!,
        metrics: Object.fromEntries(shown.map(([name, value]) => [`dev_${name}`, value])),
      };
    }
    const { dropout, wordDropout, lowerCaseRate, sideWeight, optimiser } = options;
    const lossOptions = { dropout, wordDropout, lowerCaseRate, sideWeight };
    const files = lexiconFiles(lexicon);
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => optimiser === 'muon' && name.startsWith('sentence.'),
        examples: () => data.examples(options.repeatLast),
        length: ({ words }) => words.length,
        loss: taggerLoss(network, data.wordCounts, lossOptions),
        validate,
        identity: { settings, dev, files, lossOptions, optimiser },
      },
      options,
      context,
    );

    const model = asStored({
      info: { plugin: 'tagger', architecture: ARCHITECTURE, settings, languages: [language], storage: 'int8' },
      weights: new Map([...weights].filter(([name]) => !name.startsWith('secondTags.'))),
      files,
    });
    await parameters.writeLeadingRows(model.weights);
    return { ...model, info: { ...model.info, scores: (await validate()).metrics } };
  } finally {
    parameters.dispose();
  }
}
