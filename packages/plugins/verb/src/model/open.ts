// A stored verb model, opened for use: a network on the GPU, or a baseline.

import { type Gpu, type Model, ModelError, Parameters, type Weights } from '@foreword/core';
import { baseLanguage, type Token } from '@foreword/text';
import { z } from 'zod';
import { architectureOf, isNetwork, type ModelSettings, modelSettings } from '../settings.ts';
import { Lexicon } from '../text/lexicon.ts';
import { loadTokenizer, type Tokenizer } from '../text/tokens.ts';
import { IncrementalScorer } from './incremental.ts';
import { type VerbNetwork, verbNetwork } from './network.ts';
import { featuresOf, Regression } from './regression.ts';
import { type Scored, scoreSequences } from './scoring.ts';

/** All of a model but its weights. */
export interface Specification {
  settings: ModelSettings;
  lexicon: Lexicon;
  language: string;
}

export type Score = (sequences: readonly ArrayLike<number>[], signal?: AbortSignal) => Promise<Scored[]>;

export interface Classifier {
  /** The ids of a network's tokens, or of a regression's features. */
  encode(tokens: readonly Token[]): number[];
  score: Score;
  /** Only left to right: a new token changes every state of a BiGRU, and a regression has none. */
  incremental?(): IncrementalScorer;
  dispose(): void;
}

export interface VerbModel extends Specification {
  classifier: Classifier;
  tokenize: Tokenizer;
}

export function readSpecification(model: Model): Specification {
  const { info } = model;
  const { data: settings, error } = modelSettings.safeParse(info.settings);
  if (error) throw new ModelError(`The model's settings are not valid:\n${z.prettifyError(error)}`);
  if (info.architecture !== architectureOf(settings.encoder)) {
    throw new ModelError(`This version of Foreword cannot run the architecture "${info.architecture}".`);
  }
  return { settings, lexicon: Lexicon.fromModel(model, settings), language: baseLanguage(info.languages[0] ?? '') };
}

export function encodeTokens({ settings, lexicon, language }: Specification, tokens: readonly Token[]): number[] {
  if (isNetwork(settings.encoder)) return lexicon.encode(tokens);
  return featuresOf(tokens, language).map((feature) => lexicon.tokens.id(feature));
}

export function networkScore(network: VerbNetwork): Score {
  return (sequences, signal) => scoreSequences(network, sequences, signal);
}

export function regressionScore(regression: Regression): Score {
  const attentionScores = new Float32Array();
  return async (sequences, signal) => {
    const scored = sequences.map((ids) => ({ logProbabilities: regression.logProbabilities(ids), attentionScores }));
    // Lets a caller who aborts straight after the call be heard.
    await undefined;
    signal?.throwIfAborted();
    return scored;
  };
}

export function openClassifier(gpu: Gpu, specification: Specification, weights: Weights): Classifier {
  const { settings, lexicon } = specification;
  const encode = (tokens: readonly Token[]) => encodeTokens(specification, tokens);
  if (!isNetwork(settings.encoder)) {
    return { encode, score: regressionScore(new Regression(lexicon.sizes, weights)), dispose() {} };
  }
  const network = verbNetwork(new Parameters(gpu, weights), { ...settings, ...lexicon.sizes, ngrams: lexicon.ngrams });
  return {
    encode,
    score: networkScore(network),
    ...(settings.encoder === 'gru' && { incremental: () => new IncrementalScorer(network) }),
    dispose: () => network.parameters.dispose(),
  };
}

/** The caller disposes of `classifier`. */
export async function openVerbModel(gpu: Gpu, specification: Specification, weights: Weights): Promise<VerbModel> {
  const tokenize = await loadTokenizer(specification.settings, specification.language);
  return { ...specification, tokenize, classifier: openClassifier(gpu, specification, weights) };
}
