// Trains a translation model, new or from an earlier or imported one, with core's training loop.

import {
  asStored,
  crossEntropy,
  ForewordError,
  type Gpu,
  type Model,
  Parameters,
  Random,
  type TrainContext,
  Transformer,
  topK,
  train,
  type Validation,
} from '@foreword/core';
import { learnSubwords, type SentencePair } from '@foreword/text';
import { ARCHITECTURE, KNOWN_WORDS, readSpecification, SOURCE_SUBWORDS, type Specification } from '../settings.ts';
import { addKnownWords, KNOWN_WORDS_BYTES } from '../text/known-words.ts';
import { Variations } from './copying.ts';
import { type Example, encodePair, examplesOf, pairsOf, parseLanguagePair } from './data.ts';
import { learningRateOf, planNetwork, refuseShapeOptions, type TrainOptions } from './options.ts';

type Context = TrainContext<TrainOptions>;

const STAND_INS = [...'①②③④⑤⑥'];
/** The share of other pairs that are roughened, as a part of the copy rate. */
const ROUGH_SHARE = 0.15;
const VALIDATION_PAIRS = 64;

export async function trainTranslator(context: Context): Promise<Model> {
  const { gpu, options, init, seed } = context;
  const start = init ? checkedForFineTuning(context, init) : await newModel(context);
  const specification = readSpecification(start);
  const dev: Example[] = [];
  for await (const example of examplesOf(context, specification, 'dev')) dev.push(example);
  if (dev.length === 0) throw new ForewordError('There is no usable pair to validate on. Give some with --dev.');

  const files = new Map(start.files);
  if (specification.knownWords) {
    const knownWords = Uint8Array.from(specification.knownWords);
    for await (const [source] of pairsOf(context, 'train', 'Listing words')) addKnownWords(knownWords, source);
    files.set(KNOWN_WORDS, knownWords);
  }

  const parameters = new Parameters(gpu, init?.weights ?? new Random(seed));
  try {
    const network = new Transformer(parameters, specification.network);
    const { dropout, labelSmoothing: smoothing, copyRate, optimiser = init ? 'adamw' : 'muon' } = options;
    const vary = varier(specification, copyRate);
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => optimiser === 'muon' && /^(en|de)coder\.\d/.test(name),
        examples: () => examplesOf(context, specification, 'train'),
        length: ({ source, target }) => source.length + target.length,
        loss: (batch, random) =>
          network.loss(
            batch.map((example) => vary(example, random)),
            { dropout, smoothing, random },
          ),
        validate: () => validate(gpu, network, dev),
        identity: { settings: start.info.settings, dev, dropout, smoothing, copyRate, optimiser },
      },
      { ...options, learningRate: learningRateOf(options, init !== undefined) },
      context,
    );
    const model = asStored({
      ...start,
      info: { ...start.info, storage: options.storage ?? start.info.storage },
      weights,
      files,
    });
    parameters.write(model.weights);
    const { metrics } = await validate(gpu, network, dev);
    return { ...model, info: { ...model.info, scores: metrics } };
  } finally {
    parameters.dispose();
  }
}

function checkedForFineTuning({ options, language }: Context, init: Model): Model {
  refuseShapeOptions(options);
  const base = (tag: string) => tag.toLowerCase().split('_')[0];
  if (parseLanguagePair(language).map(base).join() !== init.info.languages.map(base).join()) {
    throw new ForewordError(`The model to fine-tune is for ${init.info.languages.join('-')}, not ${language}.`);
  }
  return init;
}

/** A model with learnt subwords and no weights yet. */
async function newModel(context: Context): Promise<Model> {
  const languages = [...parseLanguagePair(context.language)];
  const plan = planNetwork(context.options);
  async function* bothSides() {
    for await (const pair of pairsOf(context, 'train', 'Learning subwords')) yield* pair;
  }
  const subwords = await learnSubwords(bothSides(), {
    size: plan.subwords,
    symbols: STAND_INS,
    signal: context.signal,
  });
  const settings = { network: plan.network(subwords), standIns: STAND_INS };
  return {
    info: { plugin: 'inmt', architecture: ARCHITECTURE, settings, languages, storage: 'int8' },
    weights: new Map(),
    files: new Map([
      [SOURCE_SUBWORDS, subwords.toBytes()],
      [KNOWN_WORDS, new Uint8Array(KNOWN_WORDS_BYTES)],
    ]),
  };
}

/** Varies examples anew at every step, so that made-up names cannot be learnt by heart. */
function varier(specification: Specification, copyRate: number) {
  const { source, target, sourcePrefixIds, network } = specification;
  const variations = new Variations(specification);
  return (example: Example, random: Random) => {
    if (random.float() >= copyRate * (example.copies ? 1 : ROUGH_SHARE)) return example;
    const pair: SentencePair = [
      source.decode(example.source.slice(sourcePrefixIds.length)),
      target.decode(example.target),
    ];
    const varied = encodePair(specification, variations[example.copies ? 'swapShared' : 'roughen'](pair, random));
    return Math.max(varied.source.length, varied.target.length) > network.maxPositions ? example : varied;
  };
}

/** The loss and the accuracy for each target subword, given the ones before it. */
async function validate(gpu: Gpu, network: Transformer, dev: readonly Example[]): Promise<Validation> {
  let [loss, right, count] = [0, 0, 0];
  for (let start = 0; start < dev.length; start += VALIDATION_PAIRS) {
    const batch = dev.slice(start, start + VALIDATION_PAIRS);
    const targets = Uint32Array.from(batch.flatMap(({ target }) => target));
    const [losses, best] = await gpu.scope(() => {
      const logits = network.logits(batch);
      return Promise.all([crossEntropy(logits, targets).read(), topK(logits, 1).indices.read()]);
    });
    for (const [i, id] of targets.entries()) {
      loss += losses[i]!;
      if (best[i] === id) right++;
    }
    count += targets.length;
  }
  return { score: -loss / count, metrics: { dev_loss: loss / count, dev_subword_accuracy: (100 * right) / count } };
}
