// Builds a parser's network with either encoder, for running or for training, and owns its weights.

import { type Gpu, type Model, Parameters, type Random, type Weights } from '@foreword/core';
import type { JapaneseTokenizer } from '@foreword/text';
import { bertEncoder } from '../bert/encoder.ts';
import { type Bert, canPack, packedBert, trainableBert, weightNames } from '../bert/stack.ts';
import { bertTokeniser } from '../bert/tokens.ts';
import type { Lexicon } from '../lexicon.ts';
import type { ModelSettings } from '../settings.ts';
import { gruEncoder } from './gru-encoder.ts';
import { type Network, parserNetwork } from './network.ts';

export interface NetworkSpecification {
  settings: ModelSettings;
  lexicon: Pick<Lexicon, 'features' | 'headWords'>;
  tokenize: JapaneseTokenizer;
  /** The model to run or to fine-tune. */
  model?: Model;
}

export interface BuiltNetwork {
  settings: ModelSettings;
  network: Network;
  trained: Parameters;
  /** All weights, trained or frozen. */
  read(): Promise<Weights>;
  dispose(): void;
}

/** Without `training`, every weight is the model's. */
export function buildNetwork(
  gpu: Gpu,
  blueprint: NetworkSpecification,
  training?: { random: Random; frozenLayers: number },
): BuiltNetwork {
  const { settings, lexicon, tokenize, model } = blueprint;
  const stored: Weights = model?.weights ?? new Map();
  const [trained, frozen] = [new Parameters(gpu, training?.random ?? stored), new Parameters(gpu, stored)];
  let stack: Bert | undefined;
  function dispose(): void {
    stack?.dispose?.();
    trained.dispose();
    frozen.dispose();
  }
  try {
    const { bert } = settings;
    const owners = { trained, frozen, frozenLayers: training?.frozenLayers ?? 0 };
    stack = bert && (!training && canPack(bert) ? packedBert(gpu, model!, bert) : trainableBert(owners, model!, bert));
    const encoder = bert
      ? bertEncoder(stack!, trained, bert, bertTokeniser(model!, bert, tokenize))
      : gruEncoder(trained, settings, lexicon.features);
    const ofBert = new Set(bert && weightNames(bert));
    return {
      settings,
      network: parserNetwork(trained, encoder, settings, lexicon.headWords.size),
      trained,
      read: async () => new Map([...[...stored].filter(([name]) => ofBert.has(name)), ...(await trained.read())]),
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}
