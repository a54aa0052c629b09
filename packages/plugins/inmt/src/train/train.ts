// Trains a translation model, new or from an earlier or imported one, with core's training loop.

import {
  asStored,
  crossEntropy,
  ForewordError,
  type Gpu,
  type Model,
  Parameters,
  Random,
  type TokenPair,
  type TrainContext,
  Transformer,
  topK,
  train,
  type Validation,
} from '@foreword/core';
import type { Tagger } from '@foreword/tagger';
import { closestPair, languagePair, learnSubwords, type SentencePair } from '@foreword/text';
import { ARCHITECTURE, KNOWN_WORDS, readSpecification, SOURCE_SUBWORDS, type Specification } from '../settings.ts';
import { spellOut } from '../tags/labels.ts';
import { interleave } from '../tags/tag-set.ts';
import { addKnownWords, KNOWN_WORDS_BYTES } from '../text/known-words.ts';
import { withAlignment } from '../translator.ts';
import { Variations } from './copying.ts';
import { type Example, encodePair, examplesOf, fits, rowsOf } from './data.ts';
import { learningRateOf, planNetwork, refuseShapeOptions, type TrainOptions } from './options.ts';
import { openTagSource, withTags } from './tagging.ts';

type Context = TrainContext<TrainOptions>;

const STAND_INS = [...'①②③④⑤⑥'];
/** The share of other pairs that are roughened, as a part of the copy rate. */
const ROUGH_SHARE = 0.15;
const VALIDATION_PAIRS = 64;

export async function trainTranslator(context: Context): Promise<Model> {
  const { init, seed } = context;
  const tags = await openTagSource(context);
  const tagger = tags?.model?.tagger;
  try {
    const start = init ? checkedForFineTuning(context, init) : await newModel(context);
    return await trainFrom(context, tags ? withTags(start, tags, seed) : start, tagger);
  } finally {
    tagger?.dispose();
  }
}

async function trainFrom(context: Context, start: Model, tagger?: Tagger): Promise<Model> {
  const { gpu, options, init, seed } = context;
  const specification = readSpecification(start);
  const dev: Example[] = [];
  for await (const example of examplesOf(context, specification, 'dev', tagger)) dev.push(example);
  if (dev.length === 0)
    throw new ForewordError(
      'There is no usable pair to validate on. Give some with --dev, or at least 50 pairs to train on.',
    );

  const files = new Map(start.files);
  if (specification.knownWords) {
    const knownWords = Uint8Array.from(specification.knownWords);
    for await (const { pair } of rowsOf(context, 'train', 'Listing words')) addKnownWords(knownWords, pair[0]);
    files.set(KNOWN_WORDS, knownWords);
  }

  const parameters = new Parameters(gpu, init ? start.weights : new Random(seed));
  try {
    const network = new Transformer(parameters, specification.network);
    const { dropout, labelSmoothing: smoothing, copyRate, optimiser = init ? 'adamw' : 'muon' } = options;
    const vary = varier(specification, copyRate);
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => optimiser === 'muon' && /^(en|de)coder\.\d/.test(name),
        examples: () => examplesOf(context, specification, 'train', tagger),
        // Tags are not counted, so a tagged model gets the same batches as a plain one.
        length: ({ source, target }) => source.length + target.length,
        loss: (batch, random) =>
          network.loss(
            batch.map((example) => asPair(vary(example, random))),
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
    return { ...model, info: { ...model.info, settings: await withAlignment({ gpu, model }), scores: metrics } };
  } finally {
    parameters.dispose();
  }
}

function checkedForFineTuning({ options, language }: Context, init: Model): Model {
  refuseShapeOptions(options);
  if (!closestPair(init.info, languagePair(language))) {
    throw new ForewordError(`The model to fine-tune is for ${init.info.languages.join('-')}, not ${language}.`);
  }
  return init;
}

/** A model with learnt subwords and no weights yet. */
async function newModel(context: Context): Promise<Model> {
  const languages = [...languagePair(context.language)];
  const plan = planNetwork(context.options);
  async function* bothSides() {
    for await (const { pair } of rowsOf(context, 'train', 'Learning subwords')) yield* pair;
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
  const { source, target, sourcePrefixIds, tags } = specification;
  const variations = new Variations(specification);
  return (example: Example, random: Random) => {
    if (random.float() >= copyRate * (example.copies ? 1 : ROUGH_SHARE)) return example;
    const pair: SentencePair = [
      source.decode(example.source.slice(sourcePrefixIds.length)),
      target.decode(example.target),
    ];
    const names = example.tags?.map((id) => tags!.nameOf(id));
    const varied = encodePair(specification, {
      pair: variations[example.copies ? 'swapShared' : 'roughen'](pair, random),
      labelled: names && spellOut(target, example.target.slice(0, -1), names),
    });
    return fits(specification, varied) ? varied : example;
  };
}

function asPair({ source, target, tags }: Omit<Example, 'copies'>): TokenPair & { target: number[] } {
  return { source, target: tags ? interleave(target, tags) : target };
}

/** The loss and the accuracy for each target subword and tag, given all before it. */
async function validate(gpu: Gpu, network: Transformer, dev: readonly Example[]): Promise<Validation> {
  const [subwords, tags] = [
    { right: 0, count: 0 },
    { right: 0, count: 0 },
  ];
  let loss = 0;
  for (let start = 0; start < dev.length; start += VALIDATION_PAIRS) {
    const examples = dev.slice(start, start + VALIDATION_PAIRS);
    const batch = examples.map(asPair);
    const targets = Uint32Array.from(batch.flatMap(({ target }) => target));
    const tallies = examples.flatMap((example) => [
      ...example.target.slice(1).flatMap(() => (example.tags ? [tags, subwords] : subwords)),
      subwords,
    ]);
    const [losses, best] = await gpu.scope(() => {
      const logits = network.logits(batch);
      return Promise.all([crossEntropy(logits, targets).read(), topK(logits, 1).indices.read()]);
    });
    for (const [i, tally] of tallies.entries()) {
      loss += losses[i]!;
      tally.count++;
      if (best[i] === targets[i]) tally.right++;
    }
  }
  const mean = loss / (subwords.count + tags.count);
  const metrics = { dev_loss: mean, dev_subword_accuracy: (100 * subwords.right) / subwords.count };
  const tagMetrics = tags.count > 0 && { dev_tag_accuracy: (100 * tags.right) / tags.count };
  return { score: -mean, metrics: { ...metrics, ...tagMetrics } };
}
