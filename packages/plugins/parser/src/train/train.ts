// Trains a parser: new, from an earlier one, or from an imported BERT.

import {
  asStored,
  ForewordError,
  type Metrics,
  type Model,
  Random,
  type TrainContext,
  train,
  type WeightStorage,
} from '@foreword/core';
import { loadJapaneseTokenizer } from '@foreword/text';
import { Scoreboard } from '../evaluate/scoreboard.ts';
import { parseTrials, scoreTrial, type Trial, trialOf } from '../evaluate/trees.ts';
import { chunkerWeights, hasLexicon, lexiconFiles, readLexicon } from '../lexicon.ts';
import { type BuiltNetwork, buildNetwork } from '../network/build.ts';
import { type Parse, Parser } from '../parser.ts';
import { architectureOf, SCHEDULES, type TrainOptions } from '../settings.ts';
import type { Tree } from '../text/treebank.ts';
import { tuneReranker } from '../words/rerank.ts';
import { type RerankerWeights, UNTUNED } from '../words/shortlist.ts';
import { TrainingData } from './data.ts';
import { parserLoss } from './loss.ts';
import { labelRawText, tuningExamples } from './reranking.ts';
import { rateFactors, settingsFor } from './start.ts';

/** The most dev prefixes that each validation parses, and that the re-ranker is tuned on. */
const DEV_PREFIXES = { validation: 600, tuning: 8000 };
const DEV_SEED = 4;

/** All dev sentences that the parser takes, with a sample of their prefixes. */
function devTrials(parser: Parser, dev: readonly Tree[], prefixes: number): Trial[] {
  const random = new Random(DEV_SEED);
  const share = prefixes / dev.reduce((sum, { heads }) => sum + heads.length - 1, 0);
  return dev
    .map((tree) => trialOf(parser, tree, () => random.float() < share))
    .filter(({ whole, prefixes }) => ![whole, ...prefixes].some((utterance) => parser.refusal(utterance)));
}

function devMetrics(trials: readonly Trial[], parses: readonly Parse[][], reranker: RerankerWeights): Metrics {
  const board = new Scoreboard();
  for (const [index, trial] of trials.entries()) scoreTrial(board, trial, parses[index]!, reranker);
  const all = board.metrics();
  const shown = ['head_accuracy', 'seen_f1', 'unseen_f1', 'word_f1_top1', 'word_f1_top5'];
  return Object.fromEntries(shown.map((name) => [`dev_${name}`, all[name]!]));
}

async function fitNetwork(
  context: TrainContext<TrainOptions>,
  parser: Parser,
  built: BuiltNetwork,
  data: TrainingData,
) {
  const { options, seed, signal } = context;
  const { bert } = built.settings;
  const { features, headWords } = parser.lexicon;
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const schedule = { ...SCHEDULES[bert ? 'bert' : 'gru'], ...Object.fromEntries(given) };
  const { lambda, dropout } = schedule;
  const { prefixes, featureDropout, frozenLayers } = options;
  const counts = ['', ...features.keys].map((feature) => data.featureCounts.get(feature) ?? 1);
  const hidingRates = Float32Array.from(counts, (count) => featureDropout / (featureDropout + count));
  const lossOptions = { lambda, dropout, prefixes, hidingRates };
  const trials = devTrials(parser, data.dev, DEV_PREFIXES.validation);
  const isUsable = (tree: Tree) =>
    tree.heads.length > 1 && !parser.refusal({ phrases: data.phrasesOf(tree), complete: true });
  await train(
    {
      parameters: built.trained,
      rateFactor: rateFactors(built.settings, schedule.learningRate, frozenLayers),
      examples: () => data.trees.filter(isUsable),
      length: ({ heads }) => heads.length,
      loss: parserLoss(built.network, data, headWords, lossOptions, bert && frozenLayers > 0 ? seed : undefined),
      async validate() {
        const metrics = devMetrics(trials, await parseTrials(parser, trials, signal), UNTUNED);
        const figures = Object.values(metrics);
        return { score: figures.reduce((sum, figure) => sum + figure) / figures.length, metrics };
      },
      identity: { settings: built.settings, dev: data.dev, lossOptions, frozenLayers },
    },
    schedule,
    context,
  );
}

export async function trainParser(context: TrainContext<TrainOptions>): Promise<Model> {
  const { gpu, options, language, init, seed, signal, log } = context;
  if (language !== 'ja') throw new ForewordError(`The parser is for Japanese (--language ja), not "${language}".`);
  const settings = settingsFor(init, options);
  const known = init && hasLexicon(init) ? await readLexicon(init) : undefined;
  if (options.keepNetwork && !known) throw new ForewordError('--keep-network needs a trained parser as --init.');
  const tokenize = await loadJapaneseTokenizer();
  const data = await TrainingData.read(context, tokenize, known);
  const lexicon = options.keepNetwork ? known! : data.countLexicon(options, known);

  const built = buildNetwork(
    gpu,
    { settings, lexicon, tokenize, model: init },
    { random: new Random(seed), ...options },
  );
  try {
    const parser = new Parser(gpu, built.network, lexicon, tokenize);
    if (init) await built.trained.writeLeadingRows(init.weights);
    if (!options.keepNetwork) {
      await fitNetwork(context, parser, built, data);
      for (const tree of data.trees) lexicon.associations.add(data.phrasesOf(tree), tree.heads);
    }
    const storage: WeightStorage = settings.bert ? (init?.info.storage ?? 'f32') : 'int8';
    const info = { plugin: 'parser', architecture: architectureOf(settings), settings, languages: [language], storage };
    const unrounded = new Map([...(await built.read()), ...chunkerWeights(lexicon.chunker)]);
    const { weights } = asStored({ info, weights: unrounded, files: new Map() });
    await built.trained.writeLeadingRows(weights);

    if (options.raw) await labelRawText(parser, options.raw, context);
    lexicon.associations.prune(options.associations);
    const trials = devTrials(parser, data.dev, DEV_PREFIXES.tuning);
    const parses = await parseTrials(parser, trials, signal);
    lexicon.reranker = tuneReranker(trials.flatMap((trial, index) => tuningExamples(trial, parses[index]!)));
    const [before, scores] = [devMetrics(trials, parses, UNTUNED), devMetrics(trials, parses, lexicon.reranker)];
    const change = (name: string) => `${name} from ${before[name]!.toFixed(1)} to ${scores[name]!.toFixed(1)}`;
    const message = `Re-ranking takes ${change('dev_word_f1_top1')}, and ${change('dev_word_f1_top5')}.`;
    log({ event: 'reranker', message, weights: lexicon.reranker, before, after: scores });
    const files = new Map([...(init?.files ?? []), ...(await lexiconFiles(lexicon))]);
    return { info: { ...info, scores }, weights, files };
  } finally {
    built.dispose();
  }
}
