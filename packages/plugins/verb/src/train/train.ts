// Trains a verb model, new or from an earlier one, then calibrates it, fits its stopping rule and scores it as stored.

import {
  asStored,
  ForewordError,
  type Model,
  Parameters,
  Random,
  type TrainContext,
  train,
  type Weights,
} from '@foreword/core';
import { baseLanguage } from '@foreword/text';
import { verbNetwork } from '../model/network.ts';
import { networkScore, openClassifier, readSpecification, type Specification } from '../model/open.ts';
import { cutFor, DEFAULT_THRESHOLD, STOPPING_FILE, stoppingBytes } from '../model/stopping.ts';
import {
  architectureOf,
  type GivenOptions,
  isNetwork,
  type ModelSettings,
  modelSettings,
  resolveOptions,
  type TrainOptions,
} from '../settings.ts';
import { SHARES_SEEN } from '../shares.ts';
import { readSynonyms } from '../text/synonyms.ts';
import { loadTokenizer } from '../text/tokens.ts';
import { trainBaseline } from './baseline.ts';
import { calibrated, fitCalibration, withNextOdds } from './calibration.ts';
import { type Job, TrainingData } from './data.ts';
import { type EncodedSentence, everyPrefixLoss, isForLossOnly, wholeSequenceLoss } from './losses.ts';
import { stemsOf, withoutStems } from './stems.ts';
import { fitStoppingRule, type LabelledPreverb, observeChances } from './stopping.ts';
import { observe, validationOf } from './validation.ts';

/** Every class's probability for every dev prefix is held at once, so a larger dev set is thinned evenly. */
const MAX_DEV_SENTENCES = 5000;
/** Few sentences have a commitment, so the stopping rule takes more. */
const MAX_STOPPING_SENTENCES = 10_000;

/** Leaves out what the weights' names and the data show, since a checkpoint of format 1 was made without it. */
function chosenSettings({ ngramSize, twoHeads, particles, ...others }: ModelSettings) {
  return others;
}

async function trainNetwork(context: TrainContext<TrainOptions>, job: Job): Promise<Weights> {
  const { gpu, options, init, seed } = context;
  const { specification, data, dev, synonymSets } = job;
  const { settings, lexicon } = specification;
  const parameters = new Parameters(gpu, new Random(seed));
  try {
    const stems = options.shareStems && !init ? stemsOf(specification) : undefined;
    const network = verbNetwork(parameters, { ...settings, ...lexicon.sizes, ngrams: lexicon.ngrams, stems });
    if (init) parameters.write(init.weights);
    const leftToRight = settings.encoder === 'gru';
    const { embeddingDropout, dropout, endWeight, clauseWeight, nextTokenWeight, positionShare } = options;
    const lossOptions = {
      embeddingDropout,
      dropout,
      endWeight,
      clauseWeight,
      nextTokenWeight,
      positionShare,
      synonymSets,
    };
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => options.optimiser === 'muon' && /^(gru\d|\w+Head|shortcut)\./.test(name),
        examples: () => (leftToRight ? data.sentences('train', specification) : data.prefixes('train', specification)),
        length: ({ ids }) => ids.length,
        loss: (leftToRight ? everyPrefixLoss : wholeSequenceLoss)(network, { ...options, synonymSets }),
        validate: async () => validationOf(await observe(networkScore(network), dev), synonymSets),
        identity: {
          settings: chosenSettings(settings),
          dev,
          lossOptions,
          ...(options.optimiser === 'muon' && { muon: true }),
        },
      },
      options,
      context,
    );
    return new Map([...(stems ? withoutStems(weights, stems) : weights)].filter(([name]) => !isForLossOnly(name)));
  } finally {
    parameters.dispose();
  }
}

async function prepare(context: TrainContext<TrainOptions>, initial: Specification | undefined): Promise<Job> {
  const { options, language } = context;
  const settings = modelSettings.parse(options);
  const data = new TrainingData(context, await loadTokenizer(settings, language));
  const specification = initial ?? { settings, language, lexicon: await data.countLexicon() };
  const prefixes: EncodedSentence[] = [];
  for await (const prefix of data.prefixes('dev', specification)) prefixes.push(prefix);
  if (prefixes.length === 0)
    throw new ForewordError('There is no usable sentence to validate on. Give some with --dev.');
  const stride = Math.ceil(prefixes.length / SHARES_SEEN.length / MAX_DEV_SENTENCES);
  const dev = prefixes.filter((_, index) => Math.floor(index / SHARES_SEEN.length) % stride === 0);
  const synonymSets = options.synonyms && (await readSynonyms(options.synonyms, specification.lexicon.verbs, language));
  return { specification, data, dev, synonymSets };
}

/** A model keeps its shape and its way of reading, so an option that asks for another cannot be met. */
function checkFineTuning({ settings, language }: Specification, wanted: string, options: GivenOptions): void {
  if (language !== wanted) throw new ForewordError(`The model to fine-tune is for "${language}", not "${wanted}".`);
  for (const [name, stored] of Object.entries(settings)) {
    const given = options[name as keyof typeof settings] ?? stored;
    if (given !== stored) {
      throw new ForewordError(`The model to fine-tune has ${name} ${stored}, which cannot be changed to ${given}.`);
    }
  }
}

async function withStoppingRule(context: TrainContext<TrainOptions>, job: Job, model: Model): Promise<Model> {
  const { gpu, signal, log, progress } = context;
  const { specification, data } = job;
  progress({ stage: 'Fitting the stopping rule', done: 0 });
  const all: LabelledPreverb[] = [];
  for await (const sentence of data.devPreverbs(specification.lexicon)) all.push(sentence);
  const stride = Math.ceil(all.length / MAX_STOPPING_SENTENCES);
  const sentences = all.filter((_, index) => index % stride === 0);
  const classifier = openClassifier(gpu, specification, model.weights);
  const chances = await observeChances(classifier, specification, sentences, signal).finally(classifier.dispose);
  const rule = fitStoppingRule(chances);
  const highestThreshold = rule.cuts.length / 100;
  const message =
    `Fitted the stopping rule to ${sentences.length} dev sentences. They support thresholds up to ${highestThreshold}` +
    (Number.isFinite(cutFor(rule, DEFAULT_THRESHOLD)) ? '.' : ', so by default the model never commits.');
  log({ event: 'stopping', message, highestThreshold });
  return { ...model, files: new Map(model.files).set(STOPPING_FILE, stoppingBytes(rule)) };
}

export async function trainVerbModel(given: TrainContext<GivenOptions>): Promise<Model> {
  const { gpu, init, log } = given;
  const language = baseLanguage(given.language);
  const initial = init && readSpecification(init);
  if (initial) checkFineTuning(initial, language, given.options);
  const options = resolveOptions({ ...given.options, ...initial?.settings }, language);
  if (options.epochs === 0 && !init)
    throw new ForewordError('--epochs 0 only calibrates a model. Name it with --init.');
  const context = { ...given, options, language };
  const job = await prepare(context, initial);
  const { settings, lexicon } = job.specification;
  const fit = isNetwork(settings.encoder) ? trainNetwork : trainBaseline;

  const info = {
    plugin: 'verb',
    architecture: architectureOf(settings.encoder),
    settings,
    languages: [given.language],
  };
  const store = (weights: Weights) =>
    asStored({ info: { ...info, storage: 'int8' }, weights, files: lexicon.toFiles() });
  async function observeDev({ weights }: Model) {
    const classifier = openClassifier(gpu, job.specification, weights);
    return observe(classifier.score, job.dev).finally(classifier.dispose);
  }

  const weights = init && options.epochs === 0 ? init.weights : await fit(context, job);
  let model = store(options.nextOdds ? withNextOdds(weights, options.nextOdds) : weights);
  if (options.calibrate) {
    const calibration = fitCalibration(await observeDev(model));
    const message = `Calibrated on the dev data, with a temperature of ${(1 / calibration.scale).toFixed(3)}.`;
    log({ event: 'calibration', message, ...calibration });
    model = store(calibrated(model.weights, calibration));
  }
  const { metrics } = validationOf(await observeDev(model), job.synonymSets);
  return withStoppingRule(context, job, { ...model, info: { ...model.info, scores: metrics } });
}
