// Trains a translation model, new or from an earlier or imported one, with core's training loop.

import {
  asStored,
  concatenate,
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
import { closestPair, languagePair, learnSubwords } from '@foreword/text';
import { ARCHITECTURE, KNOWN_WORDS, readSpecification, SOURCE_SUBWORDS } from '../settings.ts';
import { openTaggedObjective } from '../tags/training.ts';
import { addKnownWords, KNOWN_WORDS_BYTES } from '../text/known-words.ts';
import { withAlignment } from '../translator.ts';
import { augmenter, type Rewording } from './augment.ts';
import { examplesOf, rowsOf } from './data.ts';
import { type AttachedHeads, type Encoded, type Example, type Objective, plainObjective } from './objective.ts';
import { learningRateOf, planNetwork, refuseShapeOptions, type TrainOptions } from './options.ts';

type Context = TrainContext<TrainOptions>;

const STAND_INS = [...'①②③④⑤⑥'];
const VALIDATION_PAIRS = 64;

export async function trainTranslator(context: Context, rewording?: Rewording): Promise<Model> {
  const { init, options } = context;
  const objective = (await openTaggedObjective(context)) ?? plainObjective;
  try {
    if (objective !== plainObjective && (rewording || options.joinRate > 0)) {
      throw new ForewordError('Sentences with tags cannot be joined or cut short.');
    }
    const start = init ? checkedForFineTuning(context, init) : await newModel(context, objective, rewording);
    return await trainFrom(context, objective, objective.extend(start), rewording);
  } finally {
    objective.dispose?.();
  }
}

async function trainFrom(context: Context, objective: Objective, start: Model, rewording?: Rewording): Promise<Model> {
  const { gpu, options, init, seed } = context;
  const specification = readSpecification(start);
  const dev: Example[] = [];
  for await (const example of examplesOf(context, objective, specification, 'dev')) dev.push(example);
  if (dev.length === 0)
    throw new ForewordError(
      'There is no usable pair to validate on. Give some with --dev, or at least 50 pairs to train on.',
    );

  const files = new Map(start.files);
  if (specification.knownWords && !options.tagsOnly) {
    const knownWords = Uint8Array.from(specification.knownWords);
    for await (const { pair } of rowsOf(context, objective, 'train', 'Listing words'))
      addKnownWords(knownWords, pair[0]);
    files.set(KNOWN_WORDS, knownWords);
  }

  const startingWeights = init && new Map([...start.weights, ...((await objective.heads?.start(start)) ?? [])]);
  const parameters = new Parameters(gpu, startingWeights ?? new Random(seed));
  // Holds the translator's weights when only the heads learn, so that no gradient is worked out for them.
  const frozen = options.tagsOnly ? new Parameters(gpu, start.weights) : undefined;
  try {
    const network = new Transformer(frozen ?? parameters, specification.network);
    const heads = objective.heads?.attach(parameters, specification);
    const learningRate = learningRateOf(options, init !== undefined);
    const { dropout, labelSmoothing: smoothing, copyRate, optimiser = init ? 'adamw' : 'muon' } = options;
    const augment = augmenter(objective, { ...specification, knownWords: files.get(KNOWN_WORDS) }, options, rewording);
    const { joinRate, spokenRate } = options;
    // Left out unless it is used, so that checkpoints without it still resume.
    const speech = (joinRate + spokenRate > 0 || rewording) && { joinRate, spokenRate, rewording: rewording?.identity };
    const { weights } = await train(
      {
        parameters,
        byMuon: (name) => optimiser === 'muon' && /^((en|de)coder\.\d|tags\.gru)/.test(name),
        rateFactor: (name) => (objective.heads?.rateOf(name, learningRate) ?? learningRate) / learningRate,
        examples: () => examplesOf(context, objective, specification, 'train'),
        // Only subwords count, so the batches are the same whatever the objective.
        length: ({ source, target }) => source.length + target.length,
        loss(batch, random) {
          const examples = augment(batch, random);
          const pairs = examples.map((example) => asPair(objective, example));
          if (frozen) return heads!.loss(network.states(pairs), examples, random);
          const states = network.states(pairs, { dropout, random });
          const loss = network.loss(pairs, { states, smoothing });
          return heads ? concatenate([loss, heads.loss(states, examples, random)]) : loss;
        },
        async validate() {
          const { score, metrics } = await validate(gpu, { network, heads }, objective, dev);
          return { score: frozen ? metrics.dev_tag_accuracy! : score, metrics };
        },
        identity: {
          // The alignment is chosen again at the end, and a starter may have gained one since a checkpoint was made.
          settings: Object.fromEntries(Object.entries(start.info.settings).filter(([name]) => name !== 'alignment')),
          dev,
          dropout,
          smoothing,
          copyRate,
          optimiser,
          ...speech,
          ...objective.heads?.identity,
        },
      },
      { ...options, learningRate },
      context,
    );
    const rounded = asStored({
      ...start,
      info: { ...start.info, storage: options.storage ?? start.info.storage },
      weights: new Map([...start.weights, ...weights]),
      files,
    });
    parameters.write(rounded.weights);
    frozen?.write(rounded.weights);
    const { metrics } = await validate(gpu, { network, heads }, objective, dev);
    const model = objective.heads?.stored(rounded) ?? rounded;
    const settings = frozen ? model.info.settings : await withAlignment({ ...context, model });
    return { ...model, info: { ...model.info, settings, scores: metrics } };
  } finally {
    frozen?.dispose();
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
async function newModel(context: Context, objective: Objective, rewording?: Rewording): Promise<Model> {
  const languages = [...languagePair(context.language)];
  const plan = planNetwork(context.options);
  async function* bothSides() {
    for await (const { pair } of rowsOf(context, objective, 'train', 'Learning subwords')) yield* pair;
  }
  const subwords = await learnSubwords(bothSides(), {
    size: plan.subwords,
    symbols: [...STAND_INS, ...(rewording?.symbols ?? [])],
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

function asPair(objective: Objective, example: Encoded): TokenPair & { target: number[] } {
  return { source: example.source, target: objective.sequence(example) };
}

/** The loss without the heads', and the accuracy for each kind of token, given all before it. */
async function validate(
  gpu: Gpu,
  { network, heads }: { network: Transformer; heads?: AttachedHeads },
  objective: Objective,
  dev: readonly Example[],
): Promise<Validation> {
  const tallies = new Map([['subword', { right: 0, count: 0 }]]);
  let [loss, count] = [0, 0];
  for (let start = 0; start < dev.length; start += VALIDATION_PAIRS) {
    const examples = dev.slice(start, start + VALIDATION_PAIRS);
    const batch = examples.map((example) => asPair(objective, example));
    const targets = Uint32Array.from(batch.flatMap(({ target }) => target));
    const [losses, best, ofHeads = []] = await gpu.scope(() => {
      const states = network.states(batch);
      const logits = network.logits(batch, { states });
      const reads = [crossEntropy(logits, targets).read(), topK(logits, 1).indices.read()] as const;
      return Promise.all([...reads, heads?.judge(states, examples)]);
    });
    const kinds = examples.flatMap((example) => objective.kinds(example));
    for (const { kind, isRight } of [
      ...kinds.map((kind, i) => ({ kind, isRight: best[i] === targets[i] })),
      ...ofHeads,
    ]) {
      const tally = tallies.get(kind) ?? { right: 0, count: 0 };
      tallies.set(kind, { right: tally.right + Number(isRight), count: tally.count + 1 });
    }
    for (const own of losses) loss += own;
    count += losses.length;
  }
  const accuracies = Array.from(tallies, ([kind, tally]) => [
    `dev_${kind}_accuracy`,
    (100 * tally.right) / tally.count,
  ]);
  return { score: -loss / count, metrics: { dev_loss: loss / count, ...Object.fromEntries(accuracies) } };
}
