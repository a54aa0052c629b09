// What completion asks of a network about one source, in terms of subwords alone.

import type { Hypothesis, Prediction, Token } from '@foreword/core';
import {
  attention,
  type PredictRequest,
  predict,
  type SearchRequest,
  type Source,
  search,
  type Task,
} from './workspace.ts';

export type Path = Pick<Hypothesis, 'tokens' | 'logProbabilities' | 'ended'>;

/** A layer's attention over the source for each subword: at the step that predicts it, and at the next, which reads it. */
export type Attention = Record<'predicts' | 'reads', Float32Array[]>;

export interface Scorer {
  readonly source: Source;
  /** Whether a beam of width 1 takes the subword that `predict` ranks first, at every step. */
  readonly beamIsGreedy: boolean;
  predict(requests: PredictRequest[], top: number): Task<Prediction[][]>;
  /** What follows each prefix greedily. */
  continue(requests: SearchRequest[]): Task<Path[]>;
  /** By beam search, best first. */
  translations(maxTokens: number, width: number, count: number): Task<Path[]>;
  /** For each of the workspace's attention layers. `tokens` are without the end. */
  attention(tokens: readonly number[]): Task<Attention[]>;
  /** The decoder's inputs for these subwords, if it has others between them. */
  interleaved?(tokens: readonly number[]): Task<number[]>;
  /** For each subword but the end, more fields for the word that starts with it. */
  annotate?(tokens: readonly number[]): Task<Partial<Token>[]>;
}

export function plainScorer(source: Source): Scorer {
  return {
    source,
    beamIsGreedy: true,
    predict: (requests, top) => predict(source, requests, { top }),
    *continue(requests) {
      return (yield* search(source, requests, { width: 1, count: 1 })).flat();
    },
    *translations(maxTokens, width, count) {
      return (yield* search(source, [{ prefix: [], maxTokens }], { width, count })).flat();
    },
    *attention(tokens) {
      return (yield* attention(source, tokens)).map((rows) => ({ predicts: rows.slice(0, -1), reads: rows.slice(1) }));
    },
  };
}
