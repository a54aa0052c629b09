// What completion asks of a network about one source, in terms of subwords alone.

import type { Hypothesis, Prediction } from '@foreword/core';
import { type PredictRequest, predict, type SearchRequest, type Source, search, type Task } from './workspace.ts';

export type Path = Pick<Hypothesis, 'tokens' | 'logProbabilities' | 'ended'>;

export interface Scorer {
  readonly source: Source;
  predict(requests: PredictRequest[], top: number): Task<Prediction[][]>;
  /** What follows each prefix greedily. */
  continue(requests: SearchRequest[]): Task<Path[]>;
  /** By beam search, best first. */
  translations(maxTokens: number, width: number, count: number): Task<Path[]>;
  /** The tag of each subword but the end, if the model has tags. */
  tagsOf?(tokens: readonly number[]): Task<string[]>;
}

export function plainScorer(source: Source): Scorer {
  return {
    source,
    predict: (requests, top) => predict(source, requests, { top }),
    *continue(requests) {
      return (yield* search(source, requests, { width: 1, count: 1 })).flat();
    },
    *translations(maxTokens, width, count) {
      return (yield* search(source, [{ prefix: [], maxTokens }], { width, count })).flat();
    },
  };
}
