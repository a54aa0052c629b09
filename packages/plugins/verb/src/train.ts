// Trains a verb model, new or from an earlier one, with core's training loop.

import {
  asStored,
  ForewordError,
  type Model,
  Parameters,
  Random,
  type TrainContext,
  train,
  type Validation,
} from '@foreword/core';
import { SHARES_SEEN } from './evaluate.ts';
import { Lexicon } from './lexicon.ts';
import { type EncodedSentence, everyPrefixLoss, NEXT_TOKEN_LAYER, paperPrefixes, wholeSequenceLoss } from './losses.ts';
import { type VerbNetwork, verbNetwork } from './network.ts';
import { bestIndices, scoreSequences } from './scoring.ts';
import { architectureOf, networkSettings, type TrainOptions } from './settings.ts';
import { loadTokenizer } from './tokens.ts';
import { TrainingData } from './training-data.ts';
import { storedSettings } from './verb-model.ts';

/** The loss over the paper's five prefixes, and the accuracy just before the verb where the model knows that verb. */
async function validate(network: VerbNetwork, lexicon: Lexicon, dev: EncodedSentence[]): Promise<Validation> {
  const prefixes = dev.flatMap(paperPrefixes);
  const scored = await scoreSequences(
    network,
    prefixes.map(({ ids }) => ids),
  );
  let [loss, known, right] = [0, 0, 0];
  for (const [index, { label }] of prefixes.entries()) {
    const { logProbabilities } = scored[index]!;
    loss -= logProbabilities[label]! / prefixes.length;
    if (SHARES_SEEN[index % SHARES_SEEN.length] !== 100 || label >= lexicon.other) continue;
    known++;
    if (bestIndices(logProbabilities, lexicon.verbs.length, 1)[0] === label) right++;
  }
  return { score: -loss, metrics: { dev_loss: loss, ...(known > 0 && { dev_top1_100: (100 * right) / known }) } };
}

export async function trainVerbModel(context: TrainContext<TrainOptions>): Promise<Model> {
  const { gpu, options, language, init, seed } = context;
  if (init && init.info.languages[0] !== language) {
    throw new ForewordError(`The model to fine-tune is for "${init.info.languages[0]}", not "${language}".`);
  }
  const settings = init ? storedSettings(init) : networkSettings.parse(options);
  const data = new TrainingData(context, await loadTokenizer(settings.unit, language));
  const dev: EncodedSentence[] = [];
  const lexicon = init ? Lexicon.fromModel(init) : await data.countLexicon();
  for await (const sentence of data.encoded('dev', lexicon)) dev.push(sentence);
  if (dev.length === 0) throw new ForewordError('There is no usable sentence to validate on. Give some with --dev.');

  const parameters = new Parameters(gpu, new Random(seed));
  try {
    const network = verbNetwork(parameters, { ...settings, ...lexicon.sizes });
    if (init) parameters.write(init.weights);
    const leftToRight = settings.encoder === 'gru';
    const { embeddingDropout, dropout, endWeight, nextTokenWeight } = options;
    const { weights } = await train(
      {
        parameters,
        async *examples() {
          for await (const sentence of data.encoded('train', lexicon)) {
            yield* leftToRight ? [sentence] : paperPrefixes(sentence);
          }
        },
        length: ({ ids }) => ids.length,
        loss: (leftToRight ? everyPrefixLoss : wholeSequenceLoss)(network, options),
        validate: () => validate(network, lexicon, dev),
        identity: { settings, dev, embeddingDropout, dropout, endWeight, nextTokenWeight },
      },
      options,
      context,
    );

    const model = asStored({
      info: {
        plugin: 'verb',
        architecture: architectureOf(settings.encoder),
        settings,
        languages: [language],
        storage: 'int8',
      },
      weights: new Map([...weights].filter(([name]) => !name.startsWith(`${NEXT_TOKEN_LAYER}.`))),
      files: lexicon.toFiles(),
    });
    parameters.write(new Map([...weights, ...model.weights]));
    const { metrics } = await validate(network, lexicon, dev);
    return { ...model, info: { ...model.info, scores: metrics } };
  } finally {
    parameters.dispose();
  }
}
